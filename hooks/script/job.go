package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp/safefs"
)

// job is one run of a hook's program.
type job struct {
	Hook    hooks.Hook
	Event   string
	Session string
	Command process.Command
	// Background is set if the call does not wait for the job, or no longer does.
	Background bool
	// Deadline tells a supervisor when to end a job that the call waits for.
	Deadline time.Time
}

func newJob(c *hooks.Call) (job, error) {
	cmd, err := commandOf(c)
	if err != nil {
		return job{}, err
	}
	cmd.Dir, cmd.Stdin = workDir(c), c.JSONFor(c.Hook)
	// A rewrite repeats the input, however large, and may escape more of it.
	cmd.MaxOutput = process.DefaultMaxOutput + 3*len(cmd.Stdin)
	return job{
		Hook: c.Hook, Event: c.Name, Session: c.Session, Command: cmd, Background: c.Hook.StartsInBackground(c.Event),
	}, nil
}

func commandOf(c *hooks.Call) (process.Command, error) {
	installed := filepath.Join(c.Host.Root, c.Hook.Run)
	if c.Hook.Handler != nil {
		installed = bundleDir(c)
	}
	// An interpreter that misses its script may exit 2, which would read as a refusal.
	if _, err := os.Stat(installed); safefs.Absent(err) {
		return process.Command{}, fmt.Errorf("%s %w", installed, ErrMissing)
	}
	if c.Hook.Handler != nil {
		return handlerCommand(c)
	}
	return process.Command{Path: installed, Args: args(c), Env: Env(c)}, nil
}

// run runs the job: under a supervisor if it may go to the background, and else here.
func (j job) run(ctx context.Context, host *hooks.Host) (report, error) {
	if j.Background || j.Hook.Handler != nil {
		r, err := handOver(ctx, host.Supervisor, j)
		if !errors.Is(err, errNoSupervisor) {
			return r, err
		}
	}
	return newReport(j, j.Command.Run(ctx)), nil
}

// answer reads the result of the job's program.
func (j job) answer(result process.Result) (hooks.Answer, error) {
	timedOut := result.End == process.TimedOut && !errors.Is(result.Err, process.ErrInterrupted)
	isPlugin := j.Hook.Handler != nil
	took := j.Hook.Limit()
	if j.Background {
		took = result.Took.Round(time.Second / 10)
	}
	switch {
	case result.End == process.NotStarted && isPlugin:
		result.Err = fmt.Errorf("%w; install what the plugin %s needs", result.Err, j.Hook.Handler.Plugin)
	case result.End == process.NotStarted:
		result.Err = fmt.Errorf("%w; install the interpreter that its #! line names, or fix that line", result.Err)
	case timedOut && isPlugin:
		result.Err = fmt.Errorf("it ran out of time after %v", took)
	case timedOut:
		result.Err = fmt.Errorf("it ran out of time after %v; raise its timeout in harness.toml if it needs more", took)
	}
	rest, announced := j.cutAnnouncement(result.Stdout)
	if j.Background || announced {
		result.Stdout = rest
		return j.readLate(result)
	}
	return j.read(result)
}
