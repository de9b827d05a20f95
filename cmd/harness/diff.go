package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
)

func (a *app) diffCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "diff",
		Short: "Show what an install would change, as a unified diff",
		Long: `Compare the disk with what the config asks for, and exit 1 if they differ.
The diff of rules.txt says in words what the guards will do differently.`,
		Example: "  harness diff --frontend claude",
		Args:    takes(),
		RunE:    a.withMachine(a.diff),
	})
}

func (a *app) diff(m *install.Machine, _ []string) error {
	diffs, err := m.Diffs(a.sel)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(diffs), func(d install.Diff) bool { return d.Patch == "" })
	if a.json {
		err = a.out.json(map[string]any{"roots": diffs})
	} else {
		a.printFetchNotes(diffs)
		for _, d := range changed {
			a.out.line("# %s: %s -> %s", title(m, d.Place), cmp.Or(d.From, "not installed"), d.To)
			for _, loosened := range d.Loosens {
				a.out.line("# %s %s", styled{yellow, "loosens:"}, loosened)
			}
			a.printPatch(d.Patch)
		}
	}
	if err == nil && len(changed) > 0 {
		return errFinding
	}
	return err
}

// printFetchNotes says each note once, since roots share their sources.
func (a *app) printFetchNotes(diffs []install.Diff) {
	var notes []string
	for _, d := range diffs {
		notes = append(notes, d.Notes...)
	}
	for _, note := range slices.Compact(slices.Sorted(slices.Values(notes))) {
		a.errOut.prose("%s %s", styled{cyan, "note:"}, note)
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
