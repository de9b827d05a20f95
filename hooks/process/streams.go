package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

const (
	// linger is how long output is awaited after the program's end, for the
	// sake of a filter such as tee that it wrote through.
	linger = 50 * time.Millisecond
	// maxPipe is the most that a pipe holds.
	maxPipe = 1 << 20
)

type pipe struct{ ours, theirs *os.File }

// streams are a program's standard files. Those of os/exec either wait for a
// background child or, with WaitDelay, lose output on a busy machine.
type streams struct{ stdin, stdout, stderr pipe }

func openStreams() (*streams, error) {
	var s streams
	var errs [3]error
	s.stdin.theirs, s.stdin.ours, errs[0] = os.Pipe()
	s.stdout.ours, s.stdout.theirs, errs[1] = os.Pipe()
	s.stderr.ours, s.stderr.theirs, errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		s.close()
		return nil, err
	}
	return &s, nil
}

func (s *streams) close() {
	for _, p := range []pipe{s.stdin, s.stdout, s.stderr} {
		p.ours.Close()
		p.theirs.Close()
	}
}

// pump feeds and reads a program that has started. Call collect once it has ended.
func (s *streams) pump(input []byte, limit int, watch func([]byte) bool) (collect func() (stdout, stderr capture)) {
	for _, p := range []pipe{s.stdin, s.stdout, s.stderr} {
		p.theirs.Close()
	}
	go func() {
		_, _ = s.stdin.ours.Write(input) // the program need not read it
		s.stdin.ours.Close()
	}()
	stdout, stderr := capture{limit: limit, watch: watch}, capture{limit: limit}
	var readers sync.WaitGroup
	readers.Go(func() { stdout.read(s.stdout.ours) })
	readers.Go(func() { stderr.read(s.stderr.ours) })
	return func() (capture, capture) {
		deadline := time.Now().Add(linger)
		_ = s.stdout.ours.SetReadDeadline(deadline)
		_ = s.stderr.ours.SetReadDeadline(deadline)
		readers.Wait()
		return stdout, stderr
	}
}

// capture keeps the start of an output, and swallows the rest so that the
// program never blocks.
type capture struct {
	data  []byte
	limit int
	cut   bool
	watch func([]byte) (enough bool)
}

func (c *capture) Write(p []byte) (int, error) {
	n := min(len(p), c.limit-len(c.data))
	c.data, c.cut = append(c.data, p[:n]...), c.cut || n < len(p)
	if c.watch != nil && c.watch(c.data) {
		c.watch = nil
	}
	return len(p), nil
}

// read reads to the end of the pipe or, past its deadline, what is still in it.
func (c *capture) read(f *os.File) {
	if _, err := io.Copy(c, f); !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	defer discardRest(f)
	if raw, err := f.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			rest := make([]byte, maxPipe)
			n, _ := syscall.Read(int(fd), rest) // our end does not block
			_, _ = c.Write(rest[:max(n, 0)])
		})
	}
}

// discardRest leaves a reader on a pipe that a background job still holds. Without
// one, the job would die of SIGPIPE when it next prints. The reader ends with the job.
func discardRest(pipe *os.File) {
	for _, cat := range []string{"/bin/cat", "cat"} {
		cmd := exec.Command(cat)
		cmd.Stdin, cmd.Dir, cmd.Env = pipe, "/", []string{}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if cmd.Start() == nil {
			go func() { _ = cmd.Wait() }()
			return
		}
	}
}
