package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
)

func (a *app) diffCommand() *cobra.Command {
	var name string
	var stat bool
	var options install.Options
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show what an install would change, as a unified diff",
		Long: `Compare what is installed with what the config asks for, and exit 1 if they
differ. The diff of rules.txt says in words what the guards will do differently.
--bundle shows the changes of one bundle, once for all frontends.`,
		Example: "  harness diff --frontend claude\n  harness diff --stat\n  harness diff --bundle hookify",
		Args:    takes(),
	}
	cmd.RunE = a.withMachine(func(m *install.Machine, _ []string) error {
		if cmd.Flags().Changed("bundle") {
			return a.diffBundle(m, name, options, stat)
		}
		return a.diff(m, options, stat)
	})
	cmd.Flags().BoolVar(&stat, "stat", false, "list the files and count their changed lines")
	cmd.Flags().BoolVar(&options.Merge, "merge", false, "show what install --merge would change")
	cmd.Flags().StringVar(&name, "bundle", "", "show only the change of the bundle with this `name`")
	_ = cmd.RegisterFlagCompletionFunc("bundle", oneOf(a.comparableBundleNames)) // the flag exists
	return a.reporting(cmd)
}

func (a *app) diff(m *install.Machine, options install.Options, stat bool) error {
	diffs, err := m.DiffsWith(a.sel, options)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(diffs), func(d install.Diff) bool { return d.Patch == "" })
	if a.json {
		for i := range diffs {
			keepOne(stat, &diffs[i].Patch, &diffs[i].Stat)
		}
		return asFinding(len(changed) > 0, a.out.json(map[string]any{"roots": diffs}))
	}
	var notes []string
	for _, d := range diffs {
		notes = append(notes, d.Notes...)
	}
	a.printDiffNotes(notes)
	for _, d := range changed {
		a.out.line("# %s: %s -> %s", title(m, d.Place), cmp.Or(d.From, "not installed"), d.To)
		a.printLoosenings(d.Loosens)
		for _, b := range d.Bundles {
			if b.Changed {
				a.printRunsOf(b.Bundle, b.Runs)
			}
		}
		a.printFileChanges(stat, d.Patch, d.Stat)
	}
	return asFinding(len(changed) > 0, nil)
}

func (a *app) diffBundle(m *install.Machine, name string, options install.Options, stat bool) error {
	d, err := m.BundleDiffWith(a.sel, name, options)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(d.Roots), func(r install.BundleRoot) bool { return !r.Changed })
	if a.json {
		for i := range d.Parts {
			keepOne(stat, &d.Parts[i].Patch, &d.Parts[i].Stat)
		}
		return asFinding(len(changed) > 0, a.out.json(d))
	}
	a.printDiffNotes(d.Notes)
	for _, r := range changed {
		a.out.line("# %s: %s -> %s", title(m, r.Place), cmp.Or(r.From, "not installed"), cmp.Or(r.To, "removed"))
	}
	a.printLoosenings(d.Loosens)
	a.printRunsOf(name, d.Runs)
	for _, part := range d.Parts {
		if len(part.Roots) < len(changed) {
			var titles []string
			for _, root := range part.Roots {
				titles = append(titles, title(m, root).text)
			}
			a.out.line("# %s", styled{bold, "only in " + strings.Join(titles, ", ") + ":"})
		}
		for _, c := range part.Settings {
			a.printSettingChange(c)
		}
		a.printFileChanges(stat, part.Patch, part.Stat)
	}
	return asFinding(len(changed) > 0, nil)
}

// keepOne leaves either a patch or its counts for the JSON.
func keepOne(stat bool, patch *string, stats *[]install.FileStat) {
	if stat {
		*patch = ""
	} else {
		*stats = nil
	}
}

// asFinding makes a difference the exit status, unless printing it has failed.
func asFinding(differs bool, printErr error) error {
	if printErr == nil && differs {
		return errFinding
	}
	return printErr
}

// printDiffNotes says each note once, since roots share their sources.
func (a *app) printDiffNotes(notes []string) {
	for _, note := range slices.Compact(slices.Sorted(slices.Values(notes))) {
		a.errOut.prose("%s %s", styled{cyan, "note:"}, note)
	}
}

func (a *app) printLoosenings(all []string) {
	for _, loosened := range all {
		a.out.line("# %s %s", styled{yellow, "loosens:"}, loosened)
	}
}

func (a *app) printRunsOf(name string, runs []bundle.Run) {
	for _, run := range runs {
		a.out.line("# %s runs %s: %s", name, run.As, run.Command)
	}
}

func (a *app) printSettingChange(c install.SettingChange) {
	mark := markOf(c.Action)
	if c.Detail == "" {
		a.out.line("# %s %s %s", mark, c.Kind, c.Name)
		return
	}
	a.out.line("# %s %s %s: %s", mark, c.Kind, c.Name, c.Detail)
}

func (a *app) printFileChanges(stat bool, patch string, stats []install.FileStat) {
	if stat {
		a.printStat(stats)
	} else {
		a.printPatch(patch)
	}
}

// printPatch keeps every byte in a pipe, where the patch may be applied.
func (a *app) printPatch(patch string) {
	if a.out.width == 0 {
		fmt.Fprint(a.out.w, patch)
		return
	}
	for line := range strings.Lines(patch) {
		s := bold
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			// A file's name stays bold.
		case line[0] == '+':
			s = green
		case line[0] == '-':
			s = red
		case line[0] == '@':
			s = cyan
		case line[0] == ' ':
			s = plain
		}
		a.out.line("%s", styled{s, strings.TrimRight(line, "\r\n")})
	}
}
