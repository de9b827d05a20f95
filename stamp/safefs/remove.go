package safefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Remove deletes the file or link at rel below base. Links in base are
// followed, and none in rel is: one in place of a folder is an error. It is
// no error if nothing is there.
func Remove(base, rel string) error {
	return unlink(base, rel, 0)
}

// RemoveDir deletes the folder at rel below base if it is a real folder and
// empty, and otherwise leaves it.
func RemoveDir(base, rel string) error {
	err := unlink(base, rel, unix.AT_REMOVEDIR)
	for _, stays := range []error{unix.ENOTEMPTY, unix.EEXIST, unix.ENOTDIR, unix.ELOOP, unix.EBUSY} {
		if errors.Is(err, stays) {
			return nil
		}
	}
	return err
}

// RemoveTree deletes a folder that is wholly ours, such as a temp folder, with
// all that it holds. Links in it are deleted, not followed.
func RemoveTree(dir string) error {
	dir = filepath.Clean(dir)
	return RemoveBelow(filepath.Dir(dir), filepath.Base(dir))
}

// RemoveBelow deletes whatever is at rel below base, with all that it holds.
// As in Remove, no link in rel is followed, and nor is one further down.
func RemoveBelow(base, rel string) error {
	return inParent(base, rel, removeAt)
}

// removeAt deletes the entry of an open folder.
func removeAt(dir int, name string) error {
	child, err := openFolder(dir, name)
	if err != nil {
		return unix.Unlinkat(dir, name, 0) // it is a file or a link
	}
	folder := os.NewFile(uintptr(child), name)
	defer folder.Close()
	_ = folder.Chmod(0o700) // some package managers leave their folders read-only
	names, err := folder.Readdirnames(0)
	for _, entry := range names {
		if failed := removeAt(child, entry); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	if err != nil {
		return err
	}
	return unix.Unlinkat(dir, name, unix.AT_REMOVEDIR)
}

func unlink(base, rel string, flags int) error {
	return inParent(base, rel, func(dir int, name string) error { return unix.Unlinkat(dir, name, flags) })
}

// inParent calls remove with the folder that holds rel. It walks down by file
// descriptor, so that a link swapped in after a check cannot redirect the delete.
func inParent(base, rel string, remove func(dir int, name string) error) error {
	err := attempt("remove", filepath.Join(base, rel), func() error {
		if !fs.ValidPath(strings.ToValidUTF8(rel, "?")) || rel == "." {
			return unix.EINVAL
		}
		dir, err := unix.Open(base, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		names := strings.Split(rel, "/")
		for _, name := range names[:len(names)-1] {
			next, err := openFolder(dir, name)
			_ = unix.Close(dir)
			if err != nil {
				return err
			}
			dir = next
		}
		defer unix.Close(dir)
		return remove(dir, names[len(names)-1])
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func openFolder(dir int, name string) (int, error) {
	return unix.Openat(dir, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
}
