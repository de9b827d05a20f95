package logfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/hookharness/harness/stamp/safefs"
)

// openFile is one of a log's files, with the size that it had when it was opened.
type openFile struct {
	*os.File
	size   int64
	locked bool
}

// open returns the current file, which is locked unless ctx ended first. The lock
// is on the file itself, so that no lock file is left behind. If the file is rotated
// during the wait, the new one is opened instead.
func (l Log) open(ctx context.Context, flag, how int) (openFile, error) {
	for {
		file, err := os.OpenFile(l.Path, flag|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0o600)
		if err != nil {
			return openFile{}, err
		}
		f, err := tryLock(file, how)
		if err != nil {
			file.Close()
			return openFile{}, err
		}
		if f.locked || hasEnded(ctx) {
			return f, nil
		}
		file.Close()
		time.Sleep(time.Millisecond)
	}
}

func hasEnded(ctx context.Context) bool { return ctx.Err() != nil }

func tryLock(file *os.File, how int) (openFile, error) {
	// On a file system without locks, nobody else has one either.
	isTaken := errors.Is(syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	info, err := file.Stat()
	if err != nil {
		return openFile{}, err
	}
	if !info.Mode().IsRegular() {
		return openFile{}, fmt.Errorf("%s is %s, not a file; move it away", file.Name(), safefs.Describe(info.Mode()))
	}
	current, _ := os.Lstat(file.Name())
	return openFile{File: file, size: info.Size(), locked: !isTaken && os.SameFile(info, current)}, nil
}

// takeBack removes the n bytes of a write that failed midway, unless another writer has added any.
func (f openFile) takeBack(n int) error {
	info, err := f.Stat()
	if err != nil || info.Size() != f.size+int64(n) {
		return err
	}
	return f.Truncate(f.size)
}
