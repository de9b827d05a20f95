// Package tree reads the files of a folder and those of a git commit alike,
// and never follows a link out of them.
package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// MaxRead is the size in bytes of the largest file that is read whole.
const MaxRead = 8 << 20

// Submodule is the type of an entry that is a git submodule.
const Submodule = fs.ModeIrregular

// Entry is something in a folder.
type Entry struct {
	Name string
	// Type is 0 for a file, else fs.ModeDir, fs.ModeSymlink and so on.
	Type fs.FileMode
}

// Tree is a folder or a commit. Its paths are as in io/fs, and pass through no link.
type Tree interface {
	List(dir string) ([]Entry, error)
	// Type is that of the entry itself, even if it is a link.
	Type(name string) (fs.FileMode, error)
	ReadLink(name string) (string, error)
	ReadFile(name string) ([]byte, error)
}

// Folder is the tree below an absolute path.
type Folder string

func (f Folder) abs(name string) string { return filepath.Join(string(f), name) }

// List returns the entries of a folder.
func (f Folder) List(dir string) ([]Entry, error) {
	found, err := os.ReadDir(f.abs(dir))
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), entry.Type()}
	}
	return entries, err
}

// Type returns the type of an entry.
func (f Folder) Type(name string) (fs.FileMode, error) {
	info, err := os.Lstat(f.abs(name))
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}

// ReadLink returns where a link leads. An absolute target is made relative, since it may lie inside.
func (f Folder) ReadLink(name string) (string, error) {
	target, err := os.Readlink(f.abs(name))
	if err != nil || !filepath.IsAbs(target) {
		return target, err
	}
	return filepath.Rel(safefs.Resolve(filepath.Dir(f.abs(name))), safefs.Resolve(target))
}

// ReadFile returns the content of a file.
func (f Folder) ReadFile(name string) ([]byte, error) { return safefs.ReadFile(f.abs(name), MaxRead) }

// The ways in which a path cannot be resolved, besides fs.ErrNotExist.
var (
	ErrOutside = errors.New("it leads out of the source")
	ErrLoop    = errors.New("it is a loop of symlinks")
)

// Resolve follows the links in a path, and returns what it leads to.
func Resolve(t Tree, name string) (resolved string, kind fs.FileMode, err error) {
	const maxLinks = 40
	resolved, kind = ".", fs.ModeDir
	rest := strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		step := rest[0]
		rest = rest[1:]
		next := path.Join(resolved, step)
		switch {
		case next == resolved:
			continue
		case !fs.ValidPath(next) || strings.EqualFold(step, ".git"):
			return "", 0, ErrOutside
		case next == ".":
			resolved, kind = next, fs.ModeDir
			continue
		}
		kind, err = t.Type(next)
		if err != nil {
			return "", 0, err
		}
		if kind != fs.ModeSymlink {
			resolved = next
			continue
		}
		target, err := t.ReadLink(next)
		links++
		switch {
		case err != nil:
			return "", 0, err
		case path.IsAbs(target):
			return "", 0, ErrOutside
		case links > maxLinks:
			return "", 0, ErrLoop
		}
		kind, rest = fs.ModeDir, slices.Concat(strings.Split(target, "/"), rest)
	}
	return resolved, kind, nil
}

// Has reports whether a path leads to anything inside the tree.
func Has(t Tree, name string) bool {
	_, _, err := Resolve(t, name)
	return err == nil
}

// Read returns the content of the file that a path leads to.
func Read(t Tree, name string) ([]byte, error) {
	resolved, _, err := Resolve(t, name)
	if err != nil {
		return nil, err
	}
	return t.ReadFile(resolved)
}
