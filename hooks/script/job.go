package script

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp/safefs"
)

// job is one run of a hook's program.
type job struct {
	Hook    hooks.Hook
	Event   string
	Command process.Command
}

func newJob(c *hooks.Call) (job, error) {
	cmd, err := commandOf(c)
	if err != nil {
		return job{}, err
	}
	cmd.Dir, cmd.Stdin = workDir(c), c.JSONFor(c.Hook)
	// A rewrite repeats the input, however large, and may escape more of it.
	cmd.MaxOutput = process.DefaultMaxOutput + 3*len(cmd.Stdin)
	return job{Hook: c.Hook, Event: c.Name, Command: cmd}, nil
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

// answer reads the result of the job's program.
func (j job) answer(result process.Result) (hooks.Answer, error) {
	timedOut := result.End == process.TimedOut && !errors.Is(result.Err, process.ErrInterrupted)
	isPlugin := j.Hook.Handler != nil
	switch {
	case result.End == process.NotStarted && isPlugin:
		result.Err = fmt.Errorf("%w; install what the plugin %s needs", result.Err, j.Hook.Handler.Plugin)
	case result.End == process.NotStarted:
		result.Err = fmt.Errorf("%w; install the interpreter that its #! line names, or mend that line", result.Err)
	case timedOut && isPlugin:
		result.Err = fmt.Errorf("it ran out of time after %v", j.Hook.Limit())
	case timedOut:
		result.Err = fmt.Errorf("it ran out of time after %v; raise its timeout in harness.toml if it needs more",
			j.Hook.Limit())
	}
	return j.read(result)
}
