package main

import (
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
keeps the agent inside the workspace.`,
		Example: "  harness init --preset quiet\n  harness init --preset strict",
		Args:    takes(),
		RunE: a.writing(func(m *install.Machine, _ []string) error {
			path := m.ConfigPath()
			if err := settings.Create(path, preset); err != nil {
				return err
			}
			a.out.prose("Wrote %s. Edit it, then run harness install to see the plan.", m.Abbreviate(path))
			return nil
		}),
	}
	presets := settings.Presets()
	cmd.Flags().StringVar(&preset, "preset", presets[0], "the `name`: "+strings.Join(presets, ", "))
	_ = cmd.RegisterFlagCompletionFunc("preset", oneOf(settings.Presets))
	return cmd
}
