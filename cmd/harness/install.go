package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) installCommand() *cobra.Command {
	c := &change{command: install.Install}
	cmd := a.changing(c, &cobra.Command{
		Use:        "install",
		SuggestFor: []string{"apply", "plan", "repair", "update", "upgrade"},
		Short:      "Install, upgrade or repair",
		Long: `Install what the config asks for into each coding agent on this machine, or
bring an existing install up to date. Without --apply, only print the plan.

In a settings file, harness changes only its own entries. If you have edited an
installed file, nothing is written until you choose: --force replaces it, and
listing it under keep in the config leaves it alone. If the bundle has changed
that file too, --merge combines both changes.`,
		Example: `  harness install
  harness install --apply
  harness install --apply --project --frontend claude`,
	})
	c.forceFlags(cmd, "replace")
	cmd.Flags().BoolVar(&c.options.Merge, "merge", false, "merge your edits with the bundle's changes")
	return cmd
}
