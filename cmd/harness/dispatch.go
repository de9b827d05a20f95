package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

func (a *app) dispatchCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "dispatch FRONTEND",
		Short:             "Run the installed hooks on a frontend's event",
		Example:           `  echo '{"tool_input":{"command":"ls"}}' | harness dispatch claude`,
		Hidden:            true,
		ValidArgsFunction: first(oneOf(install.FrontendNames)),
		Args:              takes("the frontend"),
		RunE:              func(_ *cobra.Command, args []string) error { return a.dispatch(args[0]) },
	}
}

func (a *app) dispatch(name string) error {
	m, err := a.machine()
	if err != nil {
		return err
	}
	return a.answer(dispatch.Installed(m, name, a.sel, a.stdin))
}

// answer hands a reply to the frontend.
func (a *app) answer(reply frontend.Reply, err error) error {
	if err != nil {
		return err
	}
	if len(reply.Stdout) > 0 {
		_, _ = a.out.w.Write(reply.Stdout)
	}
	if len(reply.Stderr) > 0 {
		a.errOut.paragraph("", strings.TrimSuffix(string(reply.Stderr), "\n"))
	}
	return exitStatus(reply.Status)
}
