package flat

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// maxContent is the size in bytes of the largest content in an event.
	maxContent = 8 << 20
	// maxEvents and maxTotal bound how many files of one call a trigger may
	// match, and the bytes of their contents.
	maxEvents = 1000
	maxTotal  = 64 << 20
)

// content is a file's text, if that can be known. It is read only when asked for.
type content func() (string, bool)

func unknown() (string, bool) { return "", false }

func known(text string) content { return func() (string, bool) { return text, true } }

// field returns the content as an event holds it.
func (c content) field() *string {
	if text, ok := c(); ok && len(text) <= maxContent && utf8.ValidString(text) {
		return &text
	}
	return nil
}

// file is what a call does to one file, step by step.
type file struct {
	// paths has the real path, then the others that led to it.
	paths            []string
	existed          bool
	before, after    content
	written, deleted bool
	// filled is set once a step has put something into the file.
	filled bool
}

// changes simulates the steps of one call, without changing the disk.
type changes struct {
	site
	ctx     context.Context
	trigger hooks.Trigger
	// seen is nil for a live call. For a call from a transcript it replaces the
	// disk: it holds the files that earlier calls have shown to exist.
	seen map[string]bool

	resolver place.Resolver
	bases    map[string]string
	files    map[string]*file
	order    []*file
	// folders holds those that the call makes.
	folders map[string]bool
	walked  int
	err     error
}

func newChanges(ctx context.Context, cwd string, t hooks.Trigger, seen map[string]bool) *changes {
	return &changes{
		site: locate(cwd), ctx: ctx, trigger: t, seen: seen,
		bases: map[string]string{}, files: map[string]*file{}, folders: map[string]bool{},
	}
}

func (c *changes) past() bool { return c.seen != nil }

func (c *changes) failure() error {
	if err := cmp.Or(c.err, c.resolver.Err()); err != nil {
		return fmt.Errorf("%w; change fewer files in one call", err)
	}
	return nil
}

// open returns the record of the file at a path without links, or nil for a
// folder or a device.
func (c *changes) open(resolved, written string) *file {
	f := c.files[resolved]
	if f == nil {
		f = c.look(resolved)
		if f == nil {
			return nil
		}
		c.files[resolved], c.order = f, append(c.order, f)
	}
	written = filepath.Clean(written)
	if !slices.Contains(f.paths, written) {
		f.paths = append(f.paths, written)
	}
	return f
}

func (c *changes) look(path string) *file {
	if safefs.Within("/dev", path) && !safefs.Within("/dev/shm", path) || c.folders[path] {
		return nil
	}
	f := &file{paths: []string{path}, existed: c.seen[path], before: unknown}
	if !c.past() {
		info, err := os.Lstat(path)
		if err == nil && !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0 {
			return nil
		}
		f.existed = !safefs.Absent(err)
		if err == nil && info.Mode().IsRegular() {
			f.before = sync.OnceValues(func() (string, bool) {
				data, err := safefs.ReadFile(path, maxContent)
				return string(data), err == nil
			})
		}
	}
	f.after = f.before
	if !f.existed && !c.past() {
		f.after = known("")
	}
	return f
}

func (c *changes) target(path string) *file { return c.open(c.resolver.Target(path), path) }

// exists reports whether the file is there at this step.
func (f *file) exists() bool { return f.written || f.existed && !f.deleted }

// read returns what a file holds at this step.
func (c *changes) read(path string) content {
	if f := c.target(path); f != nil && f.exists() {
		return f.after
	}
	return unknown
}

// write replaces a file's content. After a second write the content is unknown, since the
// text does not show which one takes effect, as in "a && echo x >f || echo y >f".
func (c *changes) write(path string, text content) {
	if f := c.target(path); f != nil {
		if f.filled {
			text = unknown
		}
		f.after, f.written, f.filled = text, true, true
	}
}

// edit derives a file's content from what it holds. A nil result is never known.
func (c *changes) edit(path string, result func(old string) (string, bool)) {
	f := c.target(path)
	if f == nil {
		return
	}
	old := f.after
	if f.deleted && !f.written {
		old = known("")
	}
	f.existed = f.existed || c.past() && !f.written // what was edited was there
	f.after, f.written, f.filled = derive(old, result), true, true
}

func derive(old content, result func(string) (string, bool)) content {
	return sync.OnceValues(func() (string, bool) {
		if text, ok := old(); ok && result != nil {
			return result(text)
		}
		return unknown()
	})
}

func (c *changes) touch(path string) {
	if f := c.target(path); f != nil && !f.exists() && !c.past() {
		f.after, f.written = known(""), true
	}
}

func (c *changes) remove(path string) {
	if f := c.open(c.resolver.Entry(path), path); f != nil {
		f.deleted, f.existed = true, f.existed || c.past() && !f.written
	}
}

func (c *changes) ofTool(ops []hooks.FileOp) {
	for _, op := range ops {
		text, whole := replaces(op.Result)
		switch {
		case op.Action == hooks.Read && c.past():
			c.seen[c.resolver.Target(op.Path)] = true
		case op.Action == hooks.Read: // changes nothing
		case op.Action == hooks.Delete:
			c.remove(op.Path)
		case whole:
			c.write(op.Path, known(text))
		case op.From != "":
			source := content(unknown)
			if f := c.target(op.From); f != nil {
				source = f.after
			}
			c.write(op.Path, derive(source, op.Result))
		default:
			c.edit(op.Path, op.Result)
		}
	}
}

// replaces returns the result of a write that ignores the old content, which
// may be too large to read. It reports false for any other write.
func replaces(result func(string) (string, bool)) (string, bool) {
	if result == nil {
		return "", false
	}
	text, ok := result("")
	if !ok {
		return "", false
	}
	other, ok := result("\x00")
	return text, ok && other == text
}

// events returns the net effect on each file. One that is both deleted and
// written has an event for each, since either step may be skipped.
func (c *changes) events() (list []Event) {
	total := 0
	for _, f := range c.order {
		if c.past() && (f.written || f.deleted) {
			c.seen[f.paths[0]] = f.written
		}
		for _, kind := range f.kinds() {
			e, ok := c.name(f.paths...)
			if !ok || !slices.Contains(c.trigger.Kinds, kind) {
				continue
			}
			e.Kind, e.OldContent = kind, f.before.field()
			if kind != hooks.PreFileDelete {
				e.NewContent = f.after.field()
			}
			e.ResultKnown = new(kind == hooks.PreFileDelete || e.NewContent != nil)
			total += size(e.OldContent) + size(e.NewContent)
			if total > maxTotal || len(list) == maxEvents {
				c.err = fmt.Errorf("it changes more than %d files or %d MiB that the rule covers",
					maxEvents, maxTotal>>20)
				return list
			}
			list = append(list, e)
		}
	}
	return list
}

func (f *file) kinds() (kinds []string) {
	if f.deleted && f.existed {
		kinds = append(kinds, hooks.PreFileDelete)
	}
	switch {
	case f.written && f.existed:
		return append(kinds, hooks.PreFileUpdate)
	case f.written:
		return append(kinds, hooks.PreFileCreate)
	}
	return kinds
}

func size(text *string) int {
	if text == nil {
		return 0
	}
	return len(*text)
}
