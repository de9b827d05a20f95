package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) rollbackCommand() *cobra.Command {
	return a.changing(&change{command: install.Rollback}, &cobra.Command{
		Use:        "rollback",
		SuggestFor: []string{"undo", "revert"},
		Short:      "Undo the last install or uninstall",
		Long: `Undo the last install or uninstall, even one that was interrupted. Without
--apply, only print the plan. Changes that you have made since then are kept.
Run it again to go further back.`,
		Example: `  harness history
  harness rollback --apply`,
	})
}
