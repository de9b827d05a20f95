package guards

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp/safefs"
)

func ccStatus() hooks.Builtin {
	return hooks.Builtin{
		Name:      "cc-status",
		Summary:   "Sends each event to iTerm2's cc-status utility, if it is installed",
		OnFailure: hooks.Pass,
		Blind:     true,
		Run:       func(call *hooks.Call) (hooks.Answer, error) { return hooks.Answer{}, showStatus(call) },
	}
}

// showStatus runs the utility and ignores its answer. Passed on, its exit status 2
// would refuse a call, drop a prompt or keep a turn from ending.
func showStatus(call *hooks.Call) error {
	utility := filepath.Join(call.Host.Home, ".config", "iterm2", "cc-status")
	if _, err := os.Stat(utility); safefs.Absent(err) {
		return nil
	}
	command := process.Command{Path: utility, Args: call.Hook.Args, Stdin: call.JSON(), KeepTerminal: true}
	ctx, stop := process.Interruptible(call.Context)
	defer stop()
	if err := command.Run(ctx).Err; err != nil {
		return fmt.Errorf("%s: %w", utility, err)
	}
	return nil
}
