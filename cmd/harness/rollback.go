package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) rollbackCommand() *cobra.Command {
	return a.changing(&change{command: install.Rollback}, &cobra.Command{
		Use:        "rollback",
		SuggestFor: []string{"undo", "revert"},
		Short:      "Undo the newest apply",
		Long: `Undo the newest install or uninstall, or an interrupted one. Without --apply,
print the plan. What you changed since stays. Run it again to go further back.`,
		Example: `  harness history
  harness rollback --apply`,
	})
}
