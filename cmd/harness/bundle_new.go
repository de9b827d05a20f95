package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
)

func (a *app) bundleNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a bundle, with an example hook, rule, skill and tests",
		Long: `Write a small working bundle, named after its folder. The folder may exist, as a
fresh clone does, but nothing in it is overwritten.`,
		Example:           "  harness bundle new team",
		Args:              takesFolder,
		ValidArgsFunction: first(folders),
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			dir := m.Abs(args[0])
			b, err := bundle.Scaffold(dir, m.BundleEnv())
			if err != nil {
				return err
			}
			a.out.prose("Wrote the bundle %s in %s. Start from its harness.toml.", b.Source.Name, m.Abbreviate(dir))
			a.printNextSteps(dir)
			return nil
		}),
	}
}

// takesFolder refuses an empty name, as from an unset variable, which would mean the current folder.
func takesFolder(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && args[0] == "" {
		args = nil
	}
	return takes("the folder")(cmd, args)
}

func (a *app) printNextSteps(dir string) {
	add := "harness bundle add "
	if filepath.Base(filepath.Dir(dir)) == ".harness" {
		add += "--project "
	}
	a.out.advice("To test it:", "harness test --bundle "+shell.Quote(dir))
	a.out.advice("To use it: ", add+shell.Quote(dir))
}
