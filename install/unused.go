package install

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
)

// WithoutUnused drops the roots of frontends that are on this machine but have no install, and
// returns a note for each. A newly found frontend must not make a good install look drifted.
// Nothing is dropped if the user has named the frontends, or if no root is installed.
func (m *Machine) WithoutUnused(sel Selection, roots []Root) (rest []Root, notes []string) {
	// A project that is installed says nothing of the user's own roots.
	isInstalled := func(r Root) bool { return (r.Repo != "") == sel.Project && !m.isUnused(r) }
	if m.namesFrontends(sel) || !slices.ContainsFunc(roots, isInstalled) {
		return roots, nil
	}
	for _, r := range roots {
		if !m.isUnused(r) {
			rest = append(rest, r)
			continue
		}
		notes = append(notes, fmt.Sprintf(
			"%s is on this machine, and harness is not installed in it; to add it, use `%s`",
			r.Frontend.Facts().Title, m.Command(r, "install", "--apply")))
	}
	return rest, notes
}

// namesFrontends reports whether the user has chosen the frontends, by flags or in the config.
func (m *Machine) namesFrontends(sel Selection) bool {
	set, _ := m.Sources()
	isNamedInConfig := set != nil && len(set.Config.Frontends) > 0
	return len(sel.Frontends) > 0 || sel.Target != "" || isNamedInConfig
}

// isUnused reports whether a root has no trace of an install, not even a registration synced from another machine.
func (m *Machine) isUnused(r Root) bool {
	if exists(r.abs(stamp.Name)) || exists(r.abs(r.Layout.Folder())) || m.store().Lists(r.key()) {
		return false
	}
	p := m.newPlan(r, Install, Options{}, m.readInstalled(r))
	return p.installed.pending == nil && !p.isRegistered()
}

// withoutUnusedPlans is WithoutUnused for a diff. The first plan that stays gets the notes.
func (m *Machine) withoutUnusedPlans(sel Selection, plans []*Plan) []*Plan {
	var roots []Root
	for _, p := range plans {
		roots = append(roots, p.root)
	}
	rest, notes := m.WithoutUnused(sel, roots)
	plans = filter(plans, func(p *Plan) bool {
		return slices.ContainsFunc(rest, func(r Root) bool { return r.Root == p.Root })
	})
	if len(plans) > 0 {
		plans[0].omittedNotes = notes
	}
	return plans
}

// withoutUnfitNewcomers drops each plan of an install that cannot be applied, if its frontend is
// merely present. A command that worked must not start to fail because another frontend has
// turned up. The first plan that stays gets a note with the cause.
func (m *Machine) withoutUnfitNewcomers(sel Selection, plans []*Plan) []*Plan {
	var dropped []*Plan
	var notes []string
	for _, p := range plans {
		cause := joinBlockers(errors.Join(p.problems...), p)
		if cause == nil || p.forProject != nil || !m.isNewcomer(p.root) {
			continue
		}
		line, _, _ := strings.Cut(cause.Error(), "\n")
		dropped = append(dropped, p)
		notes = append(notes, fmt.Sprintf("%s is left out, so no hooks are added to it: %s",
			p.root.Frontend.Facts().Title, line))
	}
	rest := filter(plans, func(p *Plan) bool {
		return !slices.Contains(dropped, p) && !slices.Contains(dropped, p.forProject)
	})
	if len(rest) == 0 || m.namesFrontends(sel) {
		return plans
	}
	first := rest[0]
	first.Notes, first.omittedNotes = append(first.Notes, notes...), append(first.omittedNotes, notes...)
	return rest
}

// isNewcomer reports whether nothing shows that the user wants an install in a root. That is so if
// they have installed other frontends but not this one, or if a repository has a file in the root's place.
func (m *Machine) isNewcomer(r Root) bool {
	if !m.isUnused(r) {
		return false
	}
	if r.Repo != "" && isRegularFile(r.Root) {
		return true
	}
	isOfFrontend := func(other Root) bool { return other.Frontend == r.Frontend }
	installed := m.withInstalled(nil)
	return len(installed) > 0 && !slices.ContainsFunc(installed, isOfFrontend)
}

func isRegularFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
