package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) uninstallCommand() *cobra.Command {
	c := &change{command: install.Uninstall}
	cmd := a.changing(c, &cobra.Command{
		Use:        "uninstall",
		SuggestFor: []string{"remove"},
		Short:      "Remove everything that harness installed",
		Long: `Remove harness's files and settings entries from each frontend. Without --apply,
only print the plan. What you added or edited is kept. It needs no config.`,
		Example: `  harness uninstall --apply
  harness uninstall --apply --purge`,
	})
	c.forceFlags(cmd, "remove")
	cmd.Flags().BoolVar(&c.options.Purge, "purge", false, "also remove history, backups, logs, downloads")
	return cmd
}
