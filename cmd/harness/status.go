package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp"
)

func (a *app) statusCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "status",
		Short: "Show whether each install is up to date, and how to fix it",
		Long: `Compare every installed file with what harness wrote and with its source, and
exit 1 if any differs. Unless you choose one, every install is listed.`,
		Example: `  harness status
  harness status --json`,
		Args: takes(),
		RunE: a.withMachine(a.status),
	})
}

func (a *app) status(m *install.Machine, _ []string) error {
	roots, err := m.Known(a.sel)
	if err != nil {
		return err
	}
	roots, notes := a.rootsToReport(m, roots)
	var all []*install.Status
	healthy := true
	for _, r := range roots {
		s := m.Status(r)
		all = append(all, s)
		healthy = healthy && s.Healthy()
		if !a.json {
			a.printStatus(m, s)
		}
	}
	return a.concludeRoots(all, notes, healthy)
}

// rootsToReport leaves out the roots that are worth only a note, and returns all such notes.
func (a *app) rootsToReport(m *install.Machine, known []install.Root) ([]install.Root, []string) {
	roots, notes := m.WithoutUnused(a.sel, known)
	if !a.sel.Project {
		notes = append(notes, m.UnappliedNote()...)
	}
	return roots, notes
}

// concludeRoots is conclude for a report on roots, with notes that concern none of them.
func (a *app) concludeRoots(roots any, notes []string, fine bool) error {
	report := map[string]any{"roots": roots}
	if len(notes) > 0 {
		report["notes"] = notes
	}
	if !a.json {
		for _, note := range notes {
			a.out.prose("%s %s", styled{cyan, "note:"}, note)
		}
	}
	return a.conclude(report, fine)
}

// conclude prints a report if JSON was asked for, and sets the exit status.
func (a *app) conclude(report any, fine bool) error {
	if a.json {
		if err := a.out.json(report); err != nil {
			return err
		}
	}
	if !fine {
		return errFinding
	}
	return nil
}

func (a *app) printStatus(m *install.Machine, s *install.Status) {
	state := styled{yellow, string(s.State)}
	if s.State == stamp.Current {
		state.style = green
	}
	if s.Version == "" {
		a.out.prose("%s: %s", title(m, s.Place), state)
	} else {
		a.out.prose("%s: %s, %s", title(m, s.Place), state, s.Version)
	}
	for _, why := range s.Why {
		a.out.paragraph("  ", why)
	}
	listSome(a.out, s.Items, mostFiles, func(item install.Item) {
		if item.Detail == "" {
			a.out.prose("  %-12s %s", item.State, item.Name())
		} else {
			a.out.prose("  %-12s %s %s", item.State, item.Name(), styled{faint, "(" + item.Detail + ")"})
		}
	})
	for _, note := range s.Notes {
		a.out.prose("  %s %s", styled{cyan, "note:"}, note)
	}
	if s.Untrusted && len(s.Findings) == 0 {
		a.out.prose("  %s the hooks do not run until you restart %s and trust them",
			styled{cyan, "note:"}, frontendTitle(s.Frontend))
	}
	for _, f := range s.MissingPrograms {
		a.out.prose("  %s %s; %s", styled{cyan, "note:"}, f.Problem, f.Fix)
	}
	if s.Mend {
		a.out.advice("  Fix that, then run:", styled{bold, s.Remedy})
	} else if s.Remedy != "" {
		a.out.advice("  Run:", styled{bold, s.Remedy})
	}
	for _, f := range s.Findings {
		a.out.prose("  %s %s", styled{red, f.Code + ":"}, f.Problem)
		a.out.prose("    Fix: %s", f.Fix)
	}
}
