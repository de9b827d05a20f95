package safefs

import (
	"io/fs"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Streamer streams many files, one at a time. It keeps the last folder open,
// which spares the kernel a walk of the whole path for each file in it.
// The zero value is ready to use.
type Streamer struct {
	dir string
	fd  int
}

// Close closes the folder that is kept open.
func (s *Streamer) Close() {
	if s.dir != "" {
		_ = syscall.Close(s.fd)
		s.dir = ""
	}
}

// Stream is like the function Stream, but fails on a symlink, and describes the file in full.
func (s *Streamer) Stream(path string, take func(piece []byte) error) (fs.FileInfo, error) {
	const flags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_CLOEXEC | syscall.O_NOCTTY
	dir, name := filepath.Split(path)
	if dir != s.dir {
		s.Close()
		if fd, err := syscall.Open(dir, flags|syscall.O_DIRECTORY, 0); err == nil {
			s.dir, s.fd = dir, fd
		}
	}
	from, rel := s.fd, name
	if s.dir == "" {
		from, rel = unix.AT_FDCWD, path // the folder may be searchable but not readable
	}
	fd, err := retry(func() (int, error) { return unix.Openat(from, rel, flags|syscall.O_NOFOLLOW, 0) })
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	info := &fileInfo{name: name}
	if err := drain(fd, path, &info.stat, take); err != nil {
		return nil, err
	}
	return info, nil
}

// fileInfo describes a regular file.
type fileInfo struct {
	name string
	stat unix.Stat_t
}

func (i *fileInfo) Name() string       { return i.name }
func (i *fileInfo) Size() int64        { return i.stat.Size }
func (i *fileInfo) ModTime() time.Time { return time.Unix(i.stat.Mtim.Unix()) }
func (i *fileInfo) IsDir() bool        { return false }

// Sys returns a *syscall.Stat_t with only the file's identity, link count and owner filled in.
func (i *fileInfo) Sys() any {
	return &syscall.Stat_t{Dev: i.stat.Dev, Ino: i.stat.Ino, Nlink: i.stat.Nlink, Uid: i.stat.Uid, Gid: i.stat.Gid}
}

func (i *fileInfo) Mode() fs.FileMode {
	mode := fs.FileMode(i.stat.Mode).Perm()
	for n, bit := range []fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if i.stat.Mode&(syscall.S_ISVTX<<n) != 0 {
			mode |= bit
		}
	}
	return mode
}
