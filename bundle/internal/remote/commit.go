package remote

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/hookharness/harness/bundle/internal/tree"
)

// Commit is the tree of a fetched commit.
type Commit struct {
	// ID is the whole id.
	ID string

	// ctx is used by the methods of tree.Tree, which take no context.
	ctx context.Context
	// dir is the bare repository.
	dir      string
	objects  map[string]object
	children map[string][]tree.Entry
}

// object is a file, a folder, a link or a submodule.
type object struct {
	id string
	// mode is 0644 or 0755 for a file, and else only a type.
	mode fs.FileMode
	size int64
}

// open lists a commit of the bare repository in dir.
func open(ctx context.Context, dir, id string) (*Commit, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	out, err := runGit(ctx, workLimit, dir, "ls-tree", "-r", "-t", "-z", "--long", id)
	if err != nil {
		return nil, err
	}
	c := &Commit{ID: id, ctx: ctx, dir: dir, objects: map[string]object{}, children: map[string][]tree.Entry{}}
	modes := map[string]fs.FileMode{
		"100755": 0o755, "040000": fs.ModeDir, "120000": fs.ModeSymlink, "160000": tree.Submodule,
	}
	for line := range strings.SplitSeq(out, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, type, id, size
		if len(fields) != 4 {
			continue
		}
		if !fs.ValidPath(strings.ToValidUTF8(name, "?")) || name == "." {
			return nil, fmt.Errorf("the path %q escapes the repository; remove it from the repository", name)
		}
		o := object{id: fields[2], mode: 0o644}
		if mode, ok := modes[fields[0]]; ok {
			o.mode = mode
		}
		o.size, _ = strconv.ParseInt(fields[3], 10, 64) // only files and links have one
		c.objects[name] = o
		parent := path.Dir(name)
		c.children[parent] = append(c.children[parent], tree.Entry{Name: path.Base(name), Type: o.mode.Type()})
	}
	return c, nil
}

// List returns the entries of a folder.
func (c *Commit) List(dir string) ([]tree.Entry, error) { return c.children[dir], nil }

// Type returns the type of an entry.
func (c *Commit) Type(name string) (fs.FileMode, error) {
	o, ok := c.objects[name]
	if !ok {
		return 0, fs.ErrNotExist
	}
	return o.mode.Type(), nil
}

// Size returns the size of a file in bytes.
func (c *Commit) Size(name string) int64 { return c.objects[name].size }

// ReadLink returns where a link leads.
func (c *Commit) ReadLink(name string) (string, error) {
	target, err := c.ReadFile(name)
	return string(target), err
}

// ReadFile returns the content of a file.
func (c *Commit) ReadFile(name string) ([]byte, error) {
	o, ok := c.objects[name]
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case o.size > tree.MaxRead:
		return nil, fmt.Errorf("it is larger than %d MiB, the most that harness reads", tree.MaxRead>>20)
	}
	out, err := runGit(c.ctx, workLimit, c.dir, "cat-file", "blob", o.id)
	return []byte(out), err
}
