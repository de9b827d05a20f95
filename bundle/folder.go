package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// The limits of one bundle.
const (
	maxFiles = 50_000
	maxBytes = 1 << 30
)

// file is one file of a bundle. Its content stays on disk.
type file struct {
	// File has the path in the bundle, and the mode 0644 or 0755: git keeps no more.
	stamp.File
	// from is where its content is, relative to the bundle's root.
	from string
	// badShebang is set if its #! line holds a carriage return.
	badShebang bool
	// template is set if the path ends in .tmpl.
	template *template.Template
}

// name is the file's path once it is rendered.
func (f file) name() string { return strings.TrimSuffix(f.Path, templateSuffix) }

// Folder reads the bundle in a folder, and reports all its problems at once.
// It runs nothing.
func Folder(dir string, env Env) (*Bundle, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := subscribed{Subscription: settings.Subscription{Source: dir}, address: dir}
	if err := s.readFolder(env); err != nil {
		return nil, err
	}
	if s.bundle == nil {
		return nil, fmt.Errorf("%s only points to a plugin in %s; name that repository instead", dir, s.listed.URL)
	}
	return s.bundle, nil
}

// newBundle starts on the bundle in the folder sub of root, whose messages name that folder where.
// Links may lead anywhere below root, if the format follows them.
func newBundle(root, sub, where string, f format, env Env) *Bundle {
	dir := filepath.Join(root, sub)
	return &Bundle{FS: os.DirFS(dir), root: root, sub: sub, dir: dir, where: where, format: f, env: env}
}

// read validates a scanned bundle, and reports the problems of the scan together with its own.
func (b *Bundle) read(problems []error) error {
	if i := slices.IndexFunc(problems, func(err error) bool { return errors.Is(err, errTooLarge) }); i >= 0 {
		return problems[i]
	}
	return b.format.read(b, problems)
}

// at names a file of the bundle in a message.
func (b *Bundle) at(rel string) string { return b.where + "/" + rel }

func (b *Bundle) abs(f file) string { return filepath.Join(b.root, f.from) }

func (b *Bundle) digest(covers func(file) bool) string {
	files := make([]stamp.File, 0, len(b.files))
	for _, f := range b.files {
		if covers(f) {
			files = append(files, f.File)
		}
	}
	return stamp.Digest(files)
}

// belongs reports whether a path is part of a bundle, which may share its
// folder with a README, a CI setup and whatever tools leave behind.
//
// This decides what the digest in a lock covers, so it must never change, not
// even for a new frontend: every lock of a repository with such a path would break.
func belongs(rel string) bool {
	switch top(rel) {
	case manifestName, proposalName, proposalName + templateSuffix:
	case hooksDir, checksDir, skillsDir, casesDir:
	case "claude", "omp", "opencode":
	default:
		return false
	}
	return !hasLitter(rel)
}

func hasLitter(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if isLitter(name) {
			return true
		}
	}
	return false
}

func isLitter(name string) bool {
	return strings.EqualFold(name, ".git") || name == ".DS_Store" || name == "__pycache__" || safefs.IsTemp(name) ||
		strings.HasPrefix(name, ".#") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".swp")
}

func top(rel string) string {
	name, _, _ := strings.Cut(rel, "/")
	return name
}

// errTooLarge ends the reading of a bundle.
var errTooLarge = errors.New("a bundle may hold 50,000 files and 1 GiB, and this one is larger; make it smaller")

// scan lists and hashes the files, on all cores. It returns their problems.
func (b *Bundle) scan() []error {
	found, problems := b.list(tree.Folder(b.root), b.sub)
	b.files = make([]file, len(found))
	for i, f := range found {
		b.files[i] = file{File: stamp.File{Path: f.Path}, from: f.From}
	}
	slices.SortFunc(b.files, func(x, y file) int { return strings.Compare(x.Path, y.Path) })
	size := &sizeLimit{isOverBySizes: sync.OnceValue(b.isOverBySizes)}
	faults := make([]error, len(b.files))
	parallel.Runs(len(b.files), func(from, to int) {
		var files safefs.Streamer
		defer files.Close()
		for i := from; i < to; i++ {
			faults[i] = b.hash(&files, &b.files[i], size)
		}
	})
	if size.isPassed(0) {
		return []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	return append(problems, slices.DeleteFunc(faults, func(err error) bool { return err == nil })...)
}

// sizeLimit keeps a scan within maxBytes. Asking for the size of every file would
// slow each ordinary bundle, so that waits until a bundle has proved to be a large one.
type sizeLimit struct {
	read          atomic.Int64
	isOverBySizes func() bool
}

// isPassed counts n more bytes as read, and reports whether the bundle is too large.
func (l *sizeLimit) isPassed(n int) bool {
	const ordinary = 8 << 20
	read := l.read.Add(int64(n))
	return read > maxBytes || read > ordinary && l.isOverBySizes()
}

func (b *Bundle) isOverBySizes() bool {
	var total int64
	for _, f := range b.files {
		if info, err := os.Stat(b.abs(f)); err == nil {
			total += min(info.Size(), maxBytes+1)
		}
	}
	return total > maxBytes
}

// list finds the bundle's files in a folder of a tree, and what cannot be part of it.
func (b *Bundle) list(t tree.Tree, dir string) (files []tree.File, problems []error) {
	files, oddities, err := b.format.walk(b, t, dir).Files(t, dir)
	if err != nil {
		return nil, []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	for _, odd := range oddities {
		switch {
		case errors.Is(odd.Err, tree.ErrLeaves):
			err = fmt.Errorf("%s: this symlink leads outside the source; put a real file there, "+
				"or add the folder that holds both, with --path", b.at(odd.Path))
		case odd.Err != nil:
			err = b.unreadable(odd.Path, odd.Err)
		default:
			err = fmt.Errorf("%s: it is %s, and a bundle holds only files and folders; put a real file there",
				b.at(odd.Path), describeType(odd.Type))
		}
		problems = append(problems, err)
	}
	return files, problems
}

func describeType(kind fs.FileMode) string {
	if kind == tree.Submodule {
		return "a submodule"
	}
	return safefs.Describe(kind)
}

func (b *Bundle) unreadable(rel string, err error) error {
	if rel == "." {
		return unreadableFolder(b.where, err)
	}
	return fmt.Errorf("%s: %w; make it readable", b.at(rel), withoutPath(err))
}

func unreadableFolder(where string, err error) error {
	return fmt.Errorf("the bundle folder %s cannot be read (%w); restore it or mend the path, "+
		"or if a config names it, take it out with harness bundle remove", where, withoutPath(err))
}

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// hash fills in a file's mode and sum, and adds its size to the total.
func (b *Bundle) hash(files *safefs.Streamer, f *file, size *sizeLimit) error {
	if size.isPassed(0) {
		return errTooLarge
	}
	h, first := sha256.New(), true
	info, err := files.Stream(b.abs(*f), func(piece []byte) error {
		if size.isPassed(len(piece)) {
			return errTooLarge
		}
		if first {
			f.badShebang, first = hasCRInShebang(piece), false
		}
		_, err := h.Write(piece)
		return err
	})
	if err != nil {
		return b.unreadable(f.Path, err)
	}
	f.Mode, f.SHA256 = stamp.ModeOf(plainMode(info.Mode()&0o100 != 0)), hex.EncodeToString(h.Sum(nil))
	return nil
}

func (b *Bundle) checkShebang(f file) error {
	if f.badShebang {
		return fmt.Errorf("%s:1: the #! line holds a carriage return, so the script would not start; save it with LF line ends", b.at(f.Path))
	}
	return nil
}

func plainMode(executable bool) fs.FileMode {
	if executable {
		return 0o755
	}
	return 0o644
}

func hasCRInShebang(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte("\r"))
}

// lookUp finds a file by its path in the bundle.
func (b *Bundle) lookUp(rel string) (file, bool) {
	i, ok := slices.BinarySearchFunc(b.files, rel, func(f file, rel string) int { return strings.Compare(f.Path, rel) })
	if !ok {
		return file{}, false
	}
	return b.files[i], true
}

// content reads a file that is needed whole, as it was when it was hashed.
func (b *Bundle) content(f file) ([]byte, error) {
	data, err := safefs.ReadFile(b.abs(f), tomlfile.MaxSize)
	if err == nil && stamp.Sum(data) != f.SHA256 {
		err = fmt.Errorf("%s %w; run the command again", b.at(f.Path), stamp.ErrChanged)
	}
	return data, err
}
