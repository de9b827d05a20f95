// Package process runs a program that may hang, flood its output or leave
// children behind, without letting it hold up a hook.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"syscall"
	"time"
)

// DefaultMaxOutput is how many bytes of each output are kept by default.
const DefaultMaxOutput = 1 << 20

// grace is the time between SIGTERM and SIGKILL, in which git removes its locks.
const grace = 100 * time.Millisecond

// Command is a program to run.
type Command struct {
	// Path is looked up in this process's PATH if it has no slash. A script
	// that cannot be executed runs by its #! line, or else by sh.
	Path string
	Args []string
	Dir  string
	// Env is the whole environment. Nil stands for that of this process.
	Env   []string
	Stdin []byte
	// MaxOutput bounds Stdout and Stderr, each. Zero means DefaultMaxOutput.
	MaxOutput int
	// KeepTerminal lets the program open /dev/tty. Without it, it cannot prompt.
	KeepTerminal bool
	// Watch, if not nil, is shown the standard output so far whenever that grows,
	// until it has seen enough. It is not called after Run has returned.
	Watch func(stdout []byte) (enough bool) `json:"-"`
}

// End is the way in which a run ended.
type End int8

// The ends. TimedOut is also that of a run whose context was cancelled.
const (
	NotStarted End = iota
	Exited
	Signaled
	TimedOut
)

// Result is what came of a run.
type Result struct {
	End End
	// Status is the exit status if the program Exited, and -1 otherwise.
	Status int
	// Signal is set if the program was Signaled.
	Signal         syscall.Signal
	Stdout, Stderr []byte
	// Truncated is set if either output went past the bound.
	Truncated bool
	// Took is how long the program ran.
	Took time.Duration
	// Err describes the end, without the program's name. It is nil only for exit status 0.
	Err error
}

// Run runs the command in a process group of its own, all of which is killed
// when ctx ends. For a deadline that happens a moment early, since harness may
// exit at the deadline itself. The children of a program that ends in time are
// left running, and what they print later is discarded.
func (c Command) Run(ctx context.Context) Result {
	killDelay := grace
	if deadline, ok := ctx.Deadline(); ok {
		killDelay = min(grace, time.Until(deadline)/8)
	}
	ctx, cancel := Early(ctx, 2*killDelay)
	defer cancel()
	if ctx.Err() != nil {
		return timedOut(ctx)
	}
	s, err := openStreams()
	if err != nil {
		return notStarted(err)
	}
	defer s.close()
	began := time.Now()
	cmd, err := c.start(s)
	if err != nil {
		return notStarted(err)
	}
	collect := s.pump(c.Stdin, cmp.Or(c.MaxOutput, DefaultMaxOutput), c.Watch)
	result := wait(ctx, cmd, killDelay)
	result.Took = time.Since(began)
	stdout, stderr := collect()
	result.Stdout, result.Stderr, result.Truncated = stdout.data, stderr.data, stdout.cut || stderr.cut
	return result
}

// Early returns a context that ends before the deadline of ctx, if it has one:
// by margin, or by a quarter of the time left if that is less.
func Early(ctx context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(margin, time.Until(deadline)/4)))
}

func (c Command) start(s *streams) (*exec.Cmd, error) {
	launch := func(argv ...string) (*exec.Cmd, error) {
		cmd := exec.Command(argv[0], append(argv[1:], c.Args...)...)
		cmd.Dir, cmd.Env = c.Dir, c.Env
		cmd.Stdin, cmd.Stdout, cmd.Stderr = s.stdin.theirs, s.stdout.theirs, s.stderr.theirs
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: !c.KeepTerminal, Setpgid: c.KeepTerminal}
		return cmd, cmd.Start()
	}
	cmd, err := launch(c.Path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC) {
		if argv, ok := interpreter(c.Dir, cmd.Path); ok {
			return launch(append(argv, cmd.Path)...)
		}
	}
	return cmd, err
}

// wait waits for the program. If ctx ends first, its group gets SIGTERM, and SIGKILL after killDelay.
func wait(ctx context.Context, cmd *exec.Cmd, killDelay time.Duration) Result {
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		return ended(cmd, err)
	case <-ctx.Done():
	}
	if Interrupted(ctx) {
		killDelay /= 4 // whoever signalled harness may soon kill it, so finish first
	}
	group := -cmd.Process.Pid
	_ = syscall.Kill(group, syscall.SIGTERM) // it may have gone already
	select {
	case <-done:
	case <-time.After(killDelay):
	}
	_ = syscall.Kill(group, syscall.SIGKILL)
	return timedOut(ctx)
}

func ended(cmd *exec.Cmd, err error) Result {
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Result{End: Signaled, Status: -1, Signal: status.Signal(), Err: err}
	}
	return Result{End: Exited, Status: cmd.ProcessState.ExitCode(), Err: err}
}

func notStarted(err error) Result {
	return Result{End: NotStarted, Status: -1, Err: fmt.Errorf("could not start: %w", err)}
}

func timedOut(ctx context.Context) Result {
	if Interrupted(ctx) {
		return Result{End: TimedOut, Status: -1, Err: ErrInterrupted}
	}
	return Result{End: TimedOut, Status: -1, Err: fmt.Errorf("ran out of time: %w", ctx.Err())}
}
