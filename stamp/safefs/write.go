package safefs

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// TempName is where the next content of path is staged. It is the same on
// every run, so that a later one can clear up after a crash, and it ends in
// nothing that a frontend would load. Callers hold a lock.
func TempName(path string) string {
	h := fnv.New64a()
	h.Write([]byte(filepath.Base(path)))
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".harness-%016x.tmp", h.Sum64()))
}

// IsTemp reports whether a file name is one that TempName gives.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, ".harness-") && strings.HasSuffix(name, ".tmp")
}

// Stage writes the next content of path beside it, with exactly that mode
// whatever the umask. Sync makes it durable, and Commit puts it in place.
func Stage(path string, content io.Reader, mode fs.FileMode) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(TempName(path), flags, 0o600)
	if errors.Is(err, fs.ErrExist) && Unstage(path) == nil {
		f, err = os.OpenFile(TempName(path), flags, 0o600)
	}
	if err != nil {
		return pathError("write", path, err)
	}
	err = step(true)
	if err == nil {
		_, err = io.Copy(f, content)
	}
	if err := errors.Join(err, f.Chmod(mode), f.Close()); err != nil {
		return errors.Join(pathError("write", path, err), Unstage(path))
	}
	return nil
}

// StageLink is Stage for a symlink.
func StageLink(path, target string) error {
	if err := Unstage(path); err != nil {
		return err
	}
	return attempt("write", path, func() error { return os.Symlink(target, TempName(path)) })
}

// StageHardLink is Stage for a hard link to a regular file, which must have the given mode.
func StageHardLink(path, existing string, mode fs.FileMode) error {
	if info, err := os.Lstat(existing); err != nil || info.Mode() != mode {
		return fmt.Errorf("%s is not a regular file with the mode %v", existing, mode)
	}
	if err := Unstage(path); err != nil {
		return err
	}
	return attempt("write", path, func() error { return os.Link(existing, TempName(path)) })
}

// KeepOwner gives what is staged for path the owner of the file that it will
// replace, as far as the process may.
func KeepOwner(path string) {
	var st unix.Stat_t
	if unix.Stat(path, &st) == nil {
		_ = os.Lchown(TempName(path), int(st.Uid), int(st.Gid))
	}
}

// Unstage removes what is staged for path, if anything is.
func Unstage(path string) error {
	if err := os.Remove(TempName(path)); err != nil && !Absent(err) {
		return pathError("remove", TempName(path), err)
	}
	return nil
}

// Commit renames what is staged for path into place.
func Commit(path string) error {
	return Rename(TempName(path), path)
}

// CommitIf is Commit for a user's text file, which keeps its hard links or its mount. It calls check
// just before the change, and does nothing if that returns false.
func CommitIf(path string, check func() bool) error {
	return attempt("write", path, func() error {
		if !check() {
			return nil
		}
		return replaceText(path)
	})
}

// Rename moves a file or folder, replacing a file or link at the new path.
func Rename(from, to string) error {
	return attempt("write", to, func() error { return syscall.Rename(from, to) })
}

// WriteFile replaces the file or link at path, durably and in one step.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, Commit)
}

func write(path string, data []byte, mode fs.FileMode, commit func(path string) error) error {
	if err := Stage(path, bytes.NewReader(data), mode); err != nil {
		return err
	}
	KeepOwner(path)
	err := Sync(TempName(path))
	if err == nil {
		err = commit(path)
	}
	if err != nil {
		return errors.Join(err, Unstage(path))
	}
	SyncDirs(filepath.Dir(path))
	return nil
}

// Mkdir makes one folder with exactly that mode.
func Mkdir(path string, mode fs.FileMode) error {
	return attempt("create", path, func() error {
		if err := os.Mkdir(path, mode); err != nil {
			return err
		}
		return os.Chmod(path, mode)
	})
}

// Writable returns an error unless files can be made in dir or, if it does
// not exist, in the nearest folder above it that does.
func Writable(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case Absent(err) && dir != filepath.Dir(dir):
		if _, err := Target(dir); err != nil {
			return err
		}
		return Writable(filepath.Dir(dir))
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is %s, not a folder; move it away", dir, Describe(info.Mode()))
	case info.Mode()&0o222 == 0 || unix.Access(dir, unix.W_OK|unix.X_OK) != nil:
		return fmt.Errorf("the folder %s is read-only; make it writable", dir)
	}
	return nil
}

// attempt runs one step that changes the disk.
func attempt(op, path string, change func() error) error {
	err := step(op == "create")
	if err == nil {
		err = change()
	}
	if err != nil {
		return pathError(op, path, err)
	}
	return nil
}

// pathError names the path that the user knows, not the temp file beside it.
func pathError(op, path string, err error) error {
	var errno syscall.Errno
	if errors.As(err, &errno) {
		err = errno
	}
	return &fs.PathError{Op: "cannot " + op, Path: path, Err: err}
}
