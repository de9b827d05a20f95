package logfile

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"syscall"

	"github.com/hookharness/harness/stamp/safefs"
)

// Lines yields the lines without their newlines, oldest first. An absent log
// has none, and an error is the last thing yielded. A line that a crash cut
// short is yielded as it is. A slow reader does not hold up writers.
func (l Log) Lines(ctx context.Context) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var s snapshot
		defer s.close()
		err := s.take(ctx, l)
		for _, part := range slices.Backward(s) {
			for r := bufio.NewReader(io.LimitReader(part.File, part.size)); err == nil; {
				var line []byte
				line, err = r.ReadBytes('\n')
				if err == nil {
					line = line[:len(line)-1]
				}
				if len(line) > 0 && !yield(line, nil) {
					return
				}
			}
			if errors.Is(err, io.EOF) {
				err = nil
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// snapshot holds a log's files as they were at one moment, newest first.
type snapshot []openFile

func (s *snapshot) take(ctx context.Context, l Log) error {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	current, err := l.open(ctx, os.O_RDONLY, syscall.LOCK_SH)
	if err == nil {
		*s = append(*s, current)
		defer func() { _ = syscall.Flock(int(current.Fd()), syscall.LOCK_UN) }()
	} else if !safefs.Absent(err) {
		return err
	}
	for age := 1; age <= kept; age++ {
		f, info, err := safefs.Open(l.file(age))
		if err == nil {
			*s = append(*s, openFile{File: f, size: info.Size()})
		} else if !safefs.Absent(err) {
			return err
		}
	}
	return nil
}

func (s *snapshot) close() {
	for _, part := range *s {
		part.Close()
	}
}
