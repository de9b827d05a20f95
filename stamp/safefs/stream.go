package safefs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Stream passes the content of a regular file to take, piece by piece, and returns the file's
// permissions. It stops at take's first error. It uses system calls directly, because os.File is about
// 50% slower on a bundle's thousands of small files.
func Stream(path string, take func(piece []byte) error) (fs.FileMode, error) {
	fd, err := retry(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	var stat unix.Stat_t
	if err := drain(fd, path, &stat, take); err != nil {
		return 0, err
	}
	return fs.FileMode(stat.Mode).Perm(), nil
}

// drain fills in stat, hands the content of an open regular file to take, and closes it.
func drain(fd int, path string, stat *unix.Stat_t, take func(piece []byte) error) error {
	defer func() { _ = syscall.Close(fd) }()
	if err := unix.Fstat(fd, stat); err != nil {
		return &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return notRegular(path)
	}
	buf := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buf)
	for total := int64(0); ; {
		n, err := retry(func() (int, error) { return syscall.Read(fd, buf[:]) })
		if err != nil {
			return &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if err := take(buf[:n]); err != nil {
			return err
		}
		total += int64(n)
		// A short read that reaches the file's size is the last, which saves one system call.
		reachedSize := n < len(buf) && total == stat.Size
		if n == 0 || reachedSize {
			return nil
		}
	}
}

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

// SameContent reports whether two regular files can be read and hold the same bytes.
func SameContent(a, b string) bool {
	other, _, err := Open(b)
	if err != nil {
		return false
	}
	defer other.Close()
	buf := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buf)
	_, err = Stream(a, func(piece []byte) error {
		if _, err := io.ReadFull(other, buf[:len(piece)]); err != nil || !bytes.Equal(piece, buf[:len(piece)]) {
			return errors.New("they differ")
		}
		return nil
	})
	_, end := other.Read(buf[:1])
	return err == nil && end == io.EOF
}
