// Package safefs reads, replaces and deletes files safely. Harness uses it for every delete, and to
// replace installed files, settings and configs. Other writes, such as those of logs, marker files and
// new files in temporary folders, do not go through it.
//
// A file is replaced by staging the new content beside it and renaming that into place, so a reader
// never sees half of it. The exception is a user's text file that is hard-linked or bind-mounted,
// which WriteText and CommitIf rewrite in place. A delete never follows a symlink.
package safefs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Open opens a regular file for reading, and returns an error for any other kind of file. Unlike
// os.Open, it does not block on a FIFO.
func Open(path string) (*os.File, fs.FileInfo, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = notRegular(path)
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

func notRegular(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s is %s, not a file; move it away", path, Describe(info.Mode()))
}

// ReadFile reads a regular file of at most limit bytes. The content of an
// empty file is not nil.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info.Size() <= limit {
		// The file may grow while it is read, so read past the limit to notice that.
		buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := buf.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, err
		} else if n <= limit {
			return buf.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("%s is larger than %d MiB, the most that harness reads; make it smaller", path, limit>>20)
}

// Describe names a kind of file, as in "a folder".
func Describe(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return "a file"
	case mode.IsDir():
		return "a folder"
	case mode&fs.ModeSymlink != 0:
		return "a symlink"
	case mode&fs.ModeNamedPipe != 0:
		return "a FIFO"
	case mode&fs.ModeSocket != 0:
		return "a socket"
	}
	return "a device"
}

// Target returns the file that a write to path should replace: path itself,
// or the end of its chain of links, so that the links stay.
func Target(path string) (string, error) {
	link, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // the path is not a symlink
	}
	target, err := filepath.EvalSymlinks(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s is a dangling symlink to %s; create its target or remove the link", path, link)
	case err != nil:
		return "", fmt.Errorf("%s is a symlink that cannot be followed (%w); fix or remove it", path, err)
	}
	return target, nil
}

// Resolve follows the links in as much of an absolute path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether a clean path is dir or lies below it, by name alone.
func Within(dir, path string) bool {
	if dir == "/" {
		return filepath.IsAbs(path)
	}
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// Absent reports whether an error says that nothing is at a path.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether anything is at a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Unchanged reports whether two looks at a path found the same file, with the same size and time.
// Unlike os.SameFile, it also accepts a FileInfo that comes from this package.
func Unchanged(then, now fs.FileInfo) bool {
	if then == nil || now == nil {
		return false
	}
	was, is := then.Sys().(*syscall.Stat_t), now.Sys().(*syscall.Stat_t)
	isSameFile := was.Dev == is.Dev && was.Ino == is.Ino
	return isSameFile && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
}
