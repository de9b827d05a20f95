package logfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, l Log) (lines []string) {
	t.Helper()
	for line, err := range l.Lines(t.Context()) {
		must(t, err)
		lines = append(lines, string(line))
	}
	return lines
}

func TestRotationKeepsTheNewestInOrder(t *testing.T) {
	l := Log{Path: filepath.Join(t.TempDir(), "new", "log"), MaxBytes: 4}
	if got := read(t, l); got != nil {
		t.Errorf("an absent log has %q", got)
	}
	for _, line := range []string{"1", "2", "3", "4\n", "longer than a file", "5"} {
		must(t, l.Append(t.Context(), []byte(line)))
	}
	if got := read(t, l); !slices.Equal(got, []string{"3", "4", "longer than a file", "5"}) {
		t.Errorf("got %q", got)
	}
	for suffix, mode := range map[string]os.FileMode{"": 0o600, ".1": 0o600, ".2": 0o600, "/..": 0o700} {
		if info, err := os.Stat(filepath.Clean(l.Path + suffix)); err != nil || info.Mode().Perm() != mode {
			t.Errorf("log%s: %v, %v", suffix, info, err)
		}
	}
}

func TestConcurrentWritersLoseNothingAcrossRotations(t *testing.T) {
	const writers, each, width = 8, 30, 9000
	l := Log{Path: filepath.Join(t.TempDir(), "log"), MaxBytes: writers * each * (width + 1) / 3}
	entry := func(w, i int) string { return fmt.Sprintf("%d %0*d", w, width-2, i) }
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := range each {
				must(t, l.Append(t.Context(), []byte(entry(w, i))))
			}
		})
	}
	group.Wait()
	var next [writers]int
	lines := read(t, l)
	for _, line := range lines {
		w := int(line[0] - '0')
		if line != entry(w, next[w]) {
			t.Fatalf("line %d of writer %d is torn or out of order", next[w], w)
		}
		next[w]++
	}
	if len(lines) != writers*each {
		t.Errorf("%d lines", len(lines))
	}
}

func TestATornLineSpoilsNoOther(t *testing.T) {
	l := Log{Path: filepath.Join(t.TempDir(), "log")}
	must(t, os.WriteFile(l.Path, []byte("half"), 0o644))
	must(t, l.Append(t.Context(), []byte("whole")))
	if l.Append(t.Context(), []byte("two\nlines")) == nil {
		t.Error("two lines passed for one")
	}
	if got := read(t, l); !slices.Equal(got, []string{"half", "whole"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAFileIsALog(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(syscall.Mkfifo("fifo", 0o600), os.Mkdir("folder", 0o700), os.Symlink("target", "link")))
	for _, name := range []string{"fifo", "folder", "link"} {
		l := Log{Path: name}
		var readErr error
		for _, err := range l.Lines(t.Context()) {
			readErr = err
		}
		if err := l.Append(t.Context(), []byte("x")); err == nil || readErr == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: writing gave %v, reading %v", name, err, readErr)
		}
	}
}

func TestAStalledHolderOfTheLockCostsNoLine(t *testing.T) {
	l := Log{Path: filepath.Join(t.TempDir(), "log"), MaxBytes: 2}
	f, err := l.open(t.Context(), os.O_RDWR|os.O_CREATE, syscall.LOCK_EX)
	must(t, err)
	defer f.Close()
	must(t, l.Append(t.Context(), []byte("1")))
	must(t, l.Append(t.Context(), []byte("2")))
	if got := read(t, l); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(l.file(1)); err == nil {
		t.Error("the log was rotated without its lock")
	}
}
