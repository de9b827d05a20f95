package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings"
)

func (a *app) initCommand() *cobra.Command {
	var preset string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented config",
		Long: `Write a config that explains each key. An existing one is never overwritten.
The quiet preset stops only what cannot be undone. The standard one also stops
git add -A, and asks before every push and pull request. The strict one also
keeps the agent inside the workspace.

With --project, write the repository's config, which the team commits.`,
		Example: "  harness init --preset quiet\n  harness init --project",
		Args:    takes(),
	}
	cmd.RunE = a.writing(func(m *install.Machine, _ []string) error {
		config, err := m.ConfigOf(a.sel)
		switch {
		case err != nil:
			return err
		case config.Shared && cmd.Flags().Changed("preset"):
			return errors.New("a preset is personal, so a repository has none; leave out --preset or --project")
		case config.Shared:
			return a.initProject(m, config.Path)
		}
		if err := settings.Create(config.Path, preset); err != nil {
			return err
		}
		a.out.prose("Wrote %s. Edit it, then run harness install to see the plan.", m.Abbreviate(config.Path))
		return nil
	})
	presets := settings.Presets()
	cmd.Flags().StringVar(&preset, "preset", presets[0], "the `preset`: "+strings.Join(presets, ", "))
	_ = cmd.RegisterFlagCompletionFunc("preset", oneOf(settings.Presets))
	return cmd
}

func (a *app) initProject(m *install.Machine, path string) error {
	if err := settings.CreateForRepository(path); err != nil {
		return err
	}
	a.out.prose("Wrote %s. Edit and commit it, then run harness install --project to see the plan.", m.Abbreviate(path))
	return nil
}
