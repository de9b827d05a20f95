package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) historyCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "history",
		Short: "List past installs and uninstalls, and their backups",
		Long: `List each install, uninstall and rollback, newest first, with the backup of
each file of yours that it changed.`,
		Example: "  harness history --frontend claude",
		Args:    takes(),
		RunE:    a.withMachine(a.history),
	})
}

func (a *app) history(m *install.Machine, _ []string) error {
	applies, err := m.History(a.sel)
	switch {
	case applies == nil:
		return err
	case a.json:
		return errors.Join(err, a.out.json(map[string]any{"applies": applies}))
	case len(applies) == 0 && err == nil:
		a.out.line("Nothing has been applied.")
	}
	for _, applied := range applies {
		a.printApplied(m, applied)
	}
	return err
}

func (a *app) printApplied(m *install.Machine, h install.Applied) {
	a.out.prose("%d  %s  %s  %s", h.ID, h.Time.Local().Format(time.DateTime), h.Command, title(m, h.Place))
	a.out.prose("  %s", h.Summary)
	if h.From != "" && h.To != "" && h.From != h.To {
		a.out.prose("  from %s to %s", h.From, h.To)
	}
	if h.Undoes != 0 {
		a.out.line("  undoes %d", h.Undoes)
	}
	if h.Expired {
		a.out.line("  too old to roll back; only your files are kept")
	}
	listSome(a.out, h.Backups, mostFiles, func(b install.Backup) {
		if b.Link != "" {
			a.out.prose("  your %s was a link to %s", b.Path, b.Link)
		} else {
			a.out.prose("  your %s is kept as %s", b.Path, m.Abbreviate(b.Copy))
		}
	})
}
