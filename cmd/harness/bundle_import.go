package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/importer"
	"github.com/hookharness/harness/stamp/words"
)

func (a *app) bundleImportCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "import DIR",
		Short: "Make a bundle of the hooks in your Claude Code settings",
		Long: `Make a bundle of the hooks in your Claude Code settings, with copies of their
scripts, and list what could not be imported. Nothing is run, and nothing
outside DIR is changed. With --project, take the current repository's hooks.

The plugins that Claude Code has installed are listed, each with the command
that adds it as a bundle.`,
		Example:           "  harness bundle import team",
		Args:              takesFolder,
		ValidArgsFunction: first(folders),
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			report, err := importer.Import(m, a.sel, m.Abs(args[0]))
			switch {
			case err != nil && !errors.Is(err, importer.ErrNothing):
				return err
			case a.json:
				return errors.Join(err, a.out.json(report))
			case err != nil:
				a.printLeft(report.Left)
				a.printImportNotes(report.Notes)
				a.printPlugins(report.Plugins)
				return err
			}
			a.printImport(m, report)
			return nil
		}),
	})
}

func (a *app) printImport(m *install.Machine, r importer.Report) {
	a.out.prose("Imported %s into %s:", words.Count(len(r.Hooks), "hook"), m.Abbreviate(r.Dir))
	for _, h := range r.Hooks {
		a.out.prose("  + hook %s (on %s) runs %s", h.Name, strings.Join(h.On, ", "), h.Run)
	}
	for _, c := range r.Copied {
		a.out.prose("  + file %s, from %s", c.To, c.From)
	}
	a.printLeft(r.Left)
	a.printImportNotes(r.Notes)
	a.printPlugins(r.Plugins)
	a.out.prose("%s Once the bundle is installed, these run twice until you take them out:",
		styled{yellow, "Your settings are unchanged."})
	for _, h := range r.Hooks {
		for _, origin := range h.From {
			a.out.prose("  %s (%s)", origin, h.Name)
		}
	}
	a.printNextSteps(r.Dir)
}

func (a *app) printLeft(left []importer.Left) {
	if len(left) > 0 {
		a.out.line("%s", styled{yellow, "Not imported:"})
	}
	for _, l := range left {
		a.out.prose("  %s: %s", l.Place, l.Reason)
	}
}

func (a *app) printImportNotes(notes []string) {
	if len(notes) > 0 {
		a.out.line("%s", styled{yellow, "Check these by hand:"})
	}
	for _, note := range notes {
		a.out.prose("  %s", note)
	}
}

func (a *app) printPlugins(plugins []importer.Plugin) {
	if len(plugins) > 0 {
		a.out.prose("%s Add each one that you want in every frontend:", styled{yellow, "Claude Code has plugins."})
	}
	for _, p := range plugins {
		label := p.ID
		if !p.Enabled {
			label += " (not enabled here)"
		}
		if p.Command == "" {
			a.out.prose("  %s cannot be added: %s", label, p.Reason)
			continue
		}
		a.out.line("  %s", label)
		a.out.line("    %s", p.Command)
	}
}
