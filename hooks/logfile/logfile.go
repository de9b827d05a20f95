// Package logfile keeps a private log of whole lines that many processes write.
package logfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// DefaultMaxBytes is the size at which a log is rotated by default.
	DefaultMaxBytes = 8 << 20
	// kept is the number of rotated files: .1, the newer, and .2.
	kept = 2
	// patience bounds the wait for a lock, whose holder may be suspended.
	patience = 3 * time.Second
)

// Log is a file of lines, with its rotated files beside it.
type Log struct {
	Path string
	// MaxBytes is the size that a file stays within, unless one line is
	// longer. Zero means DefaultMaxBytes.
	MaxBytes int64
}

// Append adds one line, whose newline is optional. It makes the file and its
// folders, for the user alone. A link or anything else but a file is an error.
func (l Log) Append(ctx context.Context, line []byte) error {
	line = bytes.TrimSuffix(line, []byte("\n"))
	if bytes.IndexByte(line, '\n') >= 0 {
		return fmt.Errorf("writing %s: an entry must be one line", l.Path)
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if written, err := l.appendOrRotate(ctx, line); written || err != nil {
			return err
		}
	}
}

func (l Log) appendOrRotate(ctx context.Context, line []byte) (written bool, err error) {
	f, size, err := l.openLocked(ctx, os.O_RDWR|os.O_APPEND|os.O_CREATE, syscall.LOCK_EX)
	if err != nil {
		return false, err
	}
	defer f.Close()
	if err := f.Chmod(0o600); err != nil {
		return false, err
	}
	var entry []byte
	if torn(f, size) {
		entry = append(entry, '\n')
	}
	entry = append(append(entry, line...), '\n')
	if size > 0 && size+int64(len(entry)) > cmp.Or(l.MaxBytes, DefaultMaxBytes) {
		return false, l.rotate()
	}
	if _, err := f.Write(entry); err != nil {
		return false, errors.Join(err, f.Truncate(size))
	}
	return true, nil
}

// torn reports whether a crash left the file's last line unfinished.
func torn(f *os.File, size int64) bool {
	var last [1]byte
	_, err := f.ReadAt(last[:], size-1)
	return err == nil && last[0] != '\n'
}

func (l Log) rotate() error {
	for age := kept; age > 0; age-- {
		if err := safefs.Rename(l.file(age-1), l.file(age)); err != nil && !safefs.Absent(err) {
			return err
		}
	}
	return nil
}

func (l Log) file(age int) string {
	if age == 0 {
		return l.Path
	}
	return fmt.Sprintf("%s.%d", l.Path, age)
}

// openLocked returns the current file and its size. The lock is on the file
// itself, so that no lock file is left behind; one that was rotated away
// during the wait is given up for its successor.
func (l Log) openLocked(ctx context.Context, flag, how int) (*os.File, int64, error) {
	for ctx.Err() == nil {
		f, err := os.OpenFile(l.Path, flag|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0o600)
		if err != nil {
			return nil, 0, err
		}
		size, ok, err := tryLock(f, how)
		if ok {
			return f, size, nil
		}
		if f.Close(); err != nil {
			return nil, 0, err
		}
		time.Sleep(time.Millisecond)
	}
	return nil, 0, fmt.Errorf("waiting for the lock on %s: %w", l.Path, ctx.Err())
}

func tryLock(f *os.File, how int) (size int64, ok bool, err error) {
	// A file system without locks still appends each write whole.
	if errors.Is(syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return 0, false, nil
	}
	info, err := f.Stat()
	if err != nil {
		return 0, false, err
	}
	if !info.Mode().IsRegular() {
		return 0, false, fmt.Errorf("%s is %s, not a file; move it away", f.Name(), safefs.Describe(info.Mode()))
	}
	current, _ := os.Lstat(f.Name())
	return info.Size(), os.SameFile(info, current), nil
}
