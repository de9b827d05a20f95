package main

import "github.com/spf13/cobra"

func (a *app) bundleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bundle",
		Short: "Add, update or write bundles and plugins",
		Long: `A bundle is a folder or a git repository of hooks, rules, skills and settings.
A Claude Code plugin is a bundle too. These commands install nothing: follow
them with harness diff and harness install --apply.`,
		Example: `  harness bundle new team
  harness bundle add ./team`,
		Args: takesCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.bundleNewCommand(), a.bundleImportCommand())
	cmd.AddCommand(a.bundleAddCommand(), a.bundleUpdateCommand(), a.bundleRemoveCommand(), a.bundleListCommand())
	return cmd
}
