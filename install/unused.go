package install

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/stamp"
)

// WithoutUnused drops the roots of frontends that are on this machine but have no install, and
// returns a note for each. A newly found frontend must not make a good install look drifted.
// Nothing is dropped if the user has named the frontends, or if no root is installed.
func (m *Machine) WithoutUnused(sel Selection, roots []Root) (rest []Root, notes []string) {
	set, _ := m.Sources()
	isNamedInConfig := set != nil && len(set.Config.Frontends) > 0
	isNamed := len(sel.Frontends) > 0 || sel.Target != "" || isNamedInConfig
	// A project that is installed says nothing of the user's own roots.
	isInstalled := func(r Root) bool { return (r.Repo != "") == sel.Project && !m.isUnused(r) }
	if isNamed || !slices.ContainsFunc(roots, isInstalled) {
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
