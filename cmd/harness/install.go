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
		Long: `Bring each root to what the config asks for. Without --apply, print the plan.
Only harness's own entries in a settings file change. If you edited an installed
file, nothing is written until you add --force or list the file under keep.
If its source has changed too, --merge combines the two.`,
		Example: `  harness install
  harness install --apply
  harness install --apply --project --frontend claude`,
	})
	c.forceFlags(cmd, "replace")
	cmd.Flags().BoolVar(&c.options.Merge, "merge", false, "merge your edits with their sources' changes")
	return cmd
}
