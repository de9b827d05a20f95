package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
)

// A program that may outlive the call runs under a supervisor: a second harness,
// which is detached, and so is there to read its output and exit status. The
// dispatcher writes a job to the supervisor's standard input, and then reads one
// report from its standard output. For a job that starts in the background the report
// comes at once. The dispatcher waits for it, so that the root is always marked as in use
// by one of the two.

// reportMargin is the time that a supervisor has to end a program and report,
// before the dispatcher gives up on the hook.
const reportMargin = 300 * time.Millisecond

var errNoSupervisor = errors.New("the supervisor did not start")

// report is the result of a job. An empty one means that the job has gone to the background.
type report struct {
	Answer hooks.Answer
	Error  string
	// Run is nil if the run says nothing of the hook's health, or not yet.
	Run *hooks.ScriptRun
}

func newReport(j job, result process.Result) report {
	answer, err := j.answer(result)
	r := report{Answer: answer, Run: runOf(result, err)}
	if err != nil {
		r.Error = err.Error()
	}
	return r
}

// handOver has a supervisor run the job, and waits until that ends or goes to the background.
func handOver(ctx context.Context, supervisor []string, j job) (report, error) {
	if len(supervisor) == 0 || ctx.Err() != nil {
		return report{}, errNoSupervisor
	}
	early, cancel := process.Early(ctx, reportMargin)
	defer cancel()
	j.Deadline, _ = early.Deadline()

	// The program inherits these two, which may hold bytes that JSON cannot.
	cmd := exec.Command(supervisor[0], supervisor[1:]...)
	cmd.Dir, cmd.Env = j.Command.Dir, j.Command.Env
	j.Command.Dir, j.Command.Env = "", nil
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if inputErr != nil || outputErr != nil || cmd.Start() != nil {
		return report{}, errNoSupervisor
	}
	defer func() { go func() { _ = cmd.Wait() }() }()
	stop := context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
	defer stop()

	var r report
	err := errors.Join(json.NewEncoder(input).Encode(j), input.Close())
	if err == nil {
		err = json.NewDecoder(output).Decode(&r)
	}
	if err != nil {
		return report{}, fmt.Errorf("the harness process that ran it exited without a result: %w", err)
	}
	return r, nil
}

// Late is the result of a hook that ended in the background.
type Late struct {
	Hook           hooks.Hook
	Event, Session string
	// Context is for the model, and may be empty.
	Context string
	Run     hooks.ScriptRun
}

// Supervise is the work of the program that Host.Supervisor names. It runs the
// job on stdin, and returns a result if the dispatcher did not wait for it.
func Supervise(stdin io.Reader, stdout io.Writer) (*Late, error) {
	var j job
	if err := json.NewDecoder(stdin).Decode(&j); err != nil {
		return nil, fmt.Errorf("standard input holds no job from harness dispatch: %w", err)
	}
	// Else a write to a dispatcher that has gone would end us, and orphan the program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := process.Interruptible(context.Background())
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	limit := time.Until(j.Deadline)
	if j.Background {
		limit = j.limitInBackground()
		_ = json.NewEncoder(stdout).Encode(report{})
	}
	clock := time.AfterFunc(limit, cancel)
	defer clock.Stop()
	cmd := j.Command
	if !j.Background {
		cmd.Watch = func(output []byte) (enough bool) {
			_, announced := j.cutAnnouncement(output)
			if announced && clock.Stop() {
				clock.Reset(j.limitInBackground())
				j.Background = true
				_ = json.NewEncoder(stdout).Encode(report{})
			}
			return announced || bytes.ContainsRune(output, '\n') || len(output) > maxAnnouncement
		}
	}
	result := cmd.Run(ctx)
	r := newReport(j, result)
	if !j.Background {
		return nil, json.NewEncoder(stdout).Encode(r)
	}
	if r.Run == nil {
		return nil, nil
	}
	return &Late{Hook: j.Hook, Event: j.Event, Session: j.Session, Context: r.Answer.Context, Run: *r.Run}, nil
}
