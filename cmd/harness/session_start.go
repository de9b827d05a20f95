package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install/dispatch"
)

func (a *app) sessionStartCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "session-start",
		Short: "Warn if an install no longer matches its source",
		Long: `The check that each frontend runs when a session starts. It prints nothing if
the install is up to date, and otherwise a warning in Claude Code's JSON format.
It always exits 0.`,
		Example: "  harness session-start --frontend omp",
		RunE:    func(*cobra.Command, []string) error { return a.sessionStart() },
	}
}

// sessionStart needs nothing of the event, so it leaves standard input unread.
func (a *app) sessionStart() error {
	m, err := a.machine()
	if err == nil {
		err = a.answer(dispatch.SessionStart(m, a.sel))
	}
	return exitStatus(a.finish(err, "session-start"))
}
