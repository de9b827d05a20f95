package safefs

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// umask returns the process's umask. It can only be read by setting it, so a strict one is set for
// that moment.
var umask = sync.OnceValue(func() fs.FileMode {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return fs.FileMode(mask)
})

// Masked returns the mode for a folder or file that we create for the user:
// what their umask leaves of it. The owner always keeps their rights.
func Masked(mode fs.FileMode) fs.FileMode { return mode &^ (umask() & 0o077) }

// HasOtherLinks reports whether the file at path has another name as well.
func HasOtherLinks(path string) bool {
	var info syscall.Stat_t
	return syscall.Lstat(path, &info) == nil && info.Mode&syscall.S_IFMT == syscall.S_IFREG && info.Nlink > 1
}

// replaceText commits the staged content of a user's text file. A rename would separate the file from
// its hard links, and fails on a bind-mounted file, so those are rewritten in place.
func replaceText(path string) error {
	if !HasOtherLinks(path) {
		if err := syscall.Rename(TempName(path), path); !errors.Is(err, syscall.EBUSY) {
			return err
		}
	}
	data, err := os.ReadFile(TempName(path))
	if err != nil {
		return err
	}
	if err := overwrite(path, data); err != nil {
		return err
	}
	return Unstage(path)
}

// overwrite rewrites a text file in place. After each step the file holds either the old or the new
// text, apart from trailing newlines. The file is grown first, so a full disk leaves the old text.
func overwrite(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	oldSize, newSize := info.Size(), int64(len(data))
	padding := func(n int64) []byte { return bytes.Repeat([]byte("\n"), int(max(n, 0))) }
	if _, err := f.WriteAt(padding(newSize-oldSize), oldSize); err != nil {
		return errors.Join(err, f.Truncate(oldSize))
	}
	if _, err := f.WriteAt(append(data, padding(oldSize-newSize)...), 0); err != nil {
		return err
	}
	return errors.Join(f.Truncate(newSize), f.Sync())
}

// WriteText is WriteFile for a text file of the user's, which keeps its hard links or its mount.
func WriteText(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, func(path string) error { return CommitIf(path, func() bool { return true }) })
}
