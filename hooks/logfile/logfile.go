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
	// lockWait bounds the wait for a lock, whose holder may be suspended. A tool call waits that long too.
	lockWait = 100 * time.Millisecond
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
// If the lock is not free soon, or before ctx ends, the line is added without it.
func (l Log) Append(ctx context.Context, line []byte) error {
	line = bytes.TrimSuffix(line, []byte("\n"))
	if bytes.IndexByte(line, '\n') >= 0 {
		return fmt.Errorf("writing %s: an entry must be one line", l.Path)
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	for {
		if written, err := l.appendOrRotate(ctx, line); written || err != nil {
			return err
		}
	}
}

func (l Log) appendOrRotate(ctx context.Context, line []byte) (written bool, err error) {
	f, err := l.open(ctx, os.O_RDWR|os.O_APPEND|os.O_CREATE, syscall.LOCK_EX)
	if err != nil {
		return false, err
	}
	defer f.Close()
	if err := f.Chmod(0o600); err != nil {
		return false, err
	}
	var entry []byte
	if torn(f.File, f.size) {
		entry = append(entry, '\n')
	}
	entry = append(append(entry, line...), '\n')
	isFull := f.size > 0 && f.size+int64(len(entry)) > cmp.Or(l.MaxBytes, DefaultMaxBytes)
	if isFull && f.locked {
		return false, l.rotate()
	}
	// One write to the end of a file is never mixed with another, so only rotating needs the lock.
	n, err := f.Write(entry)
	if err != nil {
		return false, errors.Join(err, f.takeBack(n))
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
