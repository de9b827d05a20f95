package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp"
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
	cmd.Flags().BoolVar(&c.apply, "apply", false, "carry out the plan")
	return a.reporting(cmd)
}

func (c *change) forceFlags(cmd *cobra.Command, verb string) {
	cmd.Flags().BoolVar(&c.options.Force, "force", false, "back up and "+verb+" files that you edited")
	cmd.Flags().BoolVar(&c.options.OverwriteTracked, "overwrite-tracked", false, "with --force: even if git lacks their changes")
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
	for _, p := range plans {
		a.printPlan(m, p)
	}
	a.printRuns(plans)
	if err == nil {
		if c.command == install.Install && !a.sel.Project && isFirstInstall(m, plans) {
			a.out.prose("The preset is standard; harness init --preset quiet asks less, strict more.")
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

func (r planReport) hasUnmerged() bool {
	return slices.ContainsFunc(r.Roots, func(p *install.Plan) bool { return len(p.Unmerged) > 0 })
}

// title names a root for people.
func title(m *install.Machine, place install.Place) styled {
	return styled{bold, frontendTitle(place.Frontend) + " (" + m.Abbreviate(place.Root) + ")"}
}

func frontendTitle(name string) string {
	if f, ok := adapters.Find(name); ok {
		return f.Facts().Title
	}
	return name
}

func (a *app) printPlan(m *install.Machine, p *install.Plan) {
	a.out.prose("%s: %s", title(m, p.Place), p.Summary)
	if p.From != "" && p.To != "" && p.From != p.To {
		a.out.prose("  from %s to %s", p.From, p.To)
	}
	for _, h := range p.Hooks {
		for _, c := range h.Policies {
			a.printChange(c.Action, "policy "+c.Policy, h.Name)
		}
		if len(h.Policies) == 0 {
			a.printChange(h.Action, "hook "+h.Name, "on "+strings.Join(h.On, ", "))
		}
	}
	for _, e := range p.Entries {
		noun := e.Noun
		if noun == "hook" {
			noun = "registration"
		}
		a.printChange(e.Action, noun+" "+e.Label, e.Detail)
	}
	a.printFiles(p.Files)
	for _, loosened := range p.Loosens {
		a.out.prose("  %s %s", styled{yellow, "loosens:"}, loosened)
	}
	for _, note := range p.Notes {
		a.out.prose("  %s %s", styled{cyan, "note:"}, note)
	}
	listSome(a.out, p.Blocked, mostProblems, func(reason string) {
		a.out.prose("  %s %s", styled{red, "blocked:"}, reason)
	})
	a.out.line("")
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

// printFiles lists the first files of each kind of change, so that thousands of
// one kind hide none of another.
func (a *app) printFiles(files []install.FileChange) {
	type kind struct {
		action   install.Action
		state    stamp.State
		detailed bool
	}
	seen, more := map[kind]int{}, 0
	for _, f := range files {
		k := kind{f.Action, f.State, f.Detail != ""}
		if seen[k]++; seen[k] > mostFiles {
			more++
		} else {
			a.printChange(f.Action, "file "+f.Path, f.Detail)
		}
	}
	if more > 0 {
		a.out.line("    and %s; --json lists all", count(more, "more file"))
	}
}

func (a *app) printChange(action install.Action, what, detail string) {
	mark := styled{yellow, "~"}
	switch action {
	case install.Add:
		mark = styled{green, "+"}
	case install.Remove:
		mark = styled{red, "-"}
	case install.Replace:
		mark = styled{red, "!"}
	case install.Keep:
		mark = styled{plain, "="}
	}
	if detail == "" {
		a.out.prose("  %s %s", mark, what)
		return
	}
	a.out.prose("  %s %s %s", mark, what, styled{faint, "(" + detail + ")"})
}

func (a *app) printConclusion(m *install.Machine, c *change, r planReport) {
	changes := slices.ContainsFunc(r.Roots, (*install.Plan).Changes)
	isPendingException := c.allowance != nil && !c.apply && changes
	purges := c.options.Purge && !c.apply && len(r.Leftovers) > 0
	switch {
	case purges:
		a.printPaths(m, "--purge removes:", r.Leftovers)
	case len(r.Leftovers) > 0:
		a.printPaths(m, "History and logs stay until harness uninstall --apply --purge:", r.Leftovers)
	}
	switch {
	case slices.ContainsFunc(r.Roots, func(p *install.Plan) bool { return len(p.Blocked) > 0 }):
		a.out.line("Nothing was changed, and --apply would stop at what is blocked.")
	case c.apply && r.hasUnmerged():
		a.out.line("%s", styled{yellow, "Not every file was merged; the notes say how to finish."})
	case isPendingException:
		a.out.line("No frontend was changed. Add --apply to carry this out.")
	case !c.apply && (changes || purges || r.hasUnmerged()):
		a.out.line("Nothing was changed. Add --apply to carry this out.")
	case changes || c.apply && c.options.Purge:
		a.out.line("%s", styled{green, "Done."})
	default:
		a.out.line("Nothing to do.")
	}
}

func (a *app) printPaths(m *install.Machine, heading string, paths []string) {
	a.out.line("%s", heading)
	for _, path := range paths {
		a.out.line("  %s", m.Abbreviate(path))
	}
}
