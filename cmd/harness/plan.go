package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
)

// change is a command that changes roots, and its flags.
type change struct {
	command install.Command
	options install.Options
	apply   bool
	// allowance is the exception that the command has put in the config.
	allowance *bundle.Allowance
}

// planReport is the JSON of such a command.
type planReport struct {
	Applied bool            `json:"applied"`
	Roots   []*install.Plan `json:"roots"`
	// Leftovers is what an uninstall leaves or, with --purge, would remove.
	Leftovers []string `json:"leftovers,omitempty"`
	// Exception is what harness allow has put in the config.
	Exception *bundle.Allowance `json:"exception,omitempty"`
}

// changing makes cmd print the plan of a change, and carry it out with --apply.
func (a *app) changing(c *change, cmd *cobra.Command) *cobra.Command {
	cmd.Args = takes()
	cmd.RunE = a.withMachine(func(m *install.Machine, _ []string) error { return a.runChange(m, c) })
	cmd.Flags().BoolVar(&c.apply, "apply", false, "make the changes, instead of only listing them")
	return a.reporting(cmd)
}

func (c *change) forceFlags(cmd *cobra.Command, verb string) {
	cmd.Flags().BoolVar(&c.options.Force, "force", false, "back up and "+verb+" files that you edited")
	cmd.Flags().BoolVar(&c.options.OverwriteTracked, "overwrite-tracked", false,
		"use --force even on uncommitted files")
}

func (a *app) runChange(m *install.Machine, c *change) error {
	do := m.Plans
	if c.apply {
		do = m.Apply
	}
	bar := a.errOut.progress("Writing")
	m.Progress = bar.show
	plans, err := do(c.command, a.sel, c.options)
	bar.erase()
	if err != nil && (!c.apply || len(plans) == 0) {
		return err
	}
	report := planReport{Applied: c.apply, Roots: append([]*install.Plan{}, plans...), Exception: c.allowance}
	if c.command == install.Uninstall {
		report.Leftovers = m.Leftovers(a.sel)
	}
	if a.json {
		if printErr := a.out.json(report); err == nil {
			err = printErr
		}
		return asFinding(c.apply && report.hasUnmerged(), err)
	}
	a.printPlans(m, plans)
	a.printRuns(plans)
	if err == nil {
		if c.command == install.Install && !a.sel.Project && isFirstInstall(m, plans) {
			a.out.prose("The preset is standard. To be asked less, run `harness init --preset quiet`, then install.")
		}
		a.printConclusion(m, c, report)
	}
	return asFinding(c.apply && report.hasUnmerged(), err)
}

// isFirstInstall reports whether the user has neither an install nor a config yet.
func isFirstInstall(m *install.Machine, plans []*install.Plan) bool {
	_, err := os.Lstat(m.ConfigPath())
	return err != nil && !slices.ContainsFunc(plans, func(p *install.Plan) bool { return p.From != "" })
}

func isNewInstall(p *install.Plan) bool { return p.From == "" && p.To != "" }

func (r planReport) hasUnmerged() bool {
	return slices.ContainsFunc(r.Roots, func(p *install.Plan) bool { return len(p.Unmerged) > 0 })
}

// title names a root for people.
func title(m *install.Machine, root install.Place) styled {
	return styled{bold, frontendTitle(root.Frontend) + " (" + m.Abbreviate(root.Root) + ")"}
}

func frontendTitle(name string) string {
	if f, ok := adapters.Find(name); ok {
		return f.Facts().Title
	}
	return name
}

// printRuns lists, once for all roots, what each new or changed plugin would start.
func (a *app) printRuns(plans []*install.Plan) {
	var names []string
	runs := map[string][]bundle.Run{}
	for _, p := range plans {
		for _, b := range p.Bundles {
			for _, run := range b.Runs {
				if !b.Changed || slices.Contains(runs[b.Bundle], run) {
					continue
				}
				if runs[b.Bundle] == nil {
					names = append(names, b.Bundle)
				}
				runs[b.Bundle] = append(runs[b.Bundle], run)
			}
		}
	}
	for _, name := range names {
		a.out.line("%s runs:", styled{bold, name})
		for _, run := range runs[name] {
			a.out.line("  %s: %s", run.As, run.Command)
		}
		a.out.line("")
	}
}

func (a *app) printConclusion(m *install.Machine, c *change, r planReport) {
	changes := slices.ContainsFunc(r.Roots, (*install.Plan).Changes)
	isPendingException := c.allowance != nil && !c.apply && changes
	purges := c.options.Purge && !c.apply && len(r.Leftovers) > 0
	hasWork := changes || purges || r.hasUnmerged()
	var stillInstalled []install.Place
	if c.options.Purge {
		stillInstalled = m.KeepingState(a.sel)
	}
	switch {
	case len(stillInstalled) > 0:
		a.out.line("--purge keeps the shared history and downloads, since harness is still installed in:")
		for _, root := range stillInstalled {
			a.out.line("  %s", title(m, root))
		}
		a.out.prose("Uninstall those too, with --purge. For a repository, run the command there with --project.")
	case purges:
		a.printPaths(m, "--purge removes:", r.Leftovers)
	case len(r.Leftovers) > 0:
		a.printPaths(m, "History and logs are kept. To delete them too, add --purge:", r.Leftovers)
	}
	switch {
	case slices.ContainsFunc(r.Roots, func(p *install.Plan) bool { return len(p.Blocked) > 0 }):
		a.out.line("Nothing was changed. Fix what is marked as blocked, or --apply will fail.")
	case c.apply && r.hasUnmerged():
		a.out.line("%s", styled{yellow, "Not every file was merged; the notes say how to finish."})
	case isPendingException:
		a.out.line("No frontend was changed. Add --apply to carry this out.")
	case !c.apply && hasWork:
		a.out.line("Nothing was changed. Add --apply to carry this out.")
	case changes || c.apply && c.options.Purge:
		a.out.line("%s", styled{green, "Done."})
		if slices.ContainsFunc(r.Roots, isNewInstall) {
			a.out.prose("Next, start a new session in your agent, then run `harness doctor%s` to check the hooks.",
				a.selectionFlags())
		}
	default:
		a.out.line("Nothing to do.")
	}
	if a.sel.Project && c.command != install.Install {
		if checkout := m.OtherCheckout(); checkout != "" {
			a.out.prose("The hooks installed in %s apply in this worktree too. To change them, run this command there.",
				m.Abbreviate(checkout))
		}
	}
}

func (a *app) printPaths(m *install.Machine, heading string, paths []string) {
	a.out.line("%s", heading)
	for _, path := range paths {
		a.out.line("  %s", m.Abbreviate(path))
	}
}
