package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
)

// Frontends do not reliably load a project's own files in sub-folders and linked
// worktrees. So the dispatch in the user's root runs the project's table of hooks too
// (see [hooks.Table.Carried]). This file keeps the user's root registered for all the
// events that those projects need.

// projectRoots lists the project installs of a frontend that the user has applied on this machine.
func (m *Machine) projectRoots(f adapters.Frontend) (roots []Root) {
	for _, r := range m.Live().ProjectRoots(f) {
		roots = append(roots, Root(r))
	}
	return roots
}

// appliedIn returns the project install that applies in a working tree.
func (m *Machine) appliedIn(tree git.Repo, f adapters.Frontend) (Root, bool) {
	r, found := live.RootFor(tree, m.Live().ProjectRoots(f))
	return Root(r), found
}

// UserRoot returns the user's root of the same frontend.
func (m *Machine) UserRoot(r Root) Root { return m.RootAt(r.Frontend, r.Frontend.Root(m.Env), false) }

// terms are the inputs of a rendering that come from the machine, not from the config. A later
// status renders with the ones that the install used.
type terms struct {
	// oldFrontend is as in stamp.Sources.
	oldFrontend string
	// carried is set for a project whose hooks the user's root runs.
	carried bool
	// projects is what the projects need from the user's root that runs them.
	projects hooks.Needs
}

func installedTerms(r Root, st *stamp.Stamp) terms {
	t := terms{oldFrontend: oldFrontendOf(st), carried: isCarried(st)}
	if table, err := r.ReadTable(); err == nil && r.Repo == "" {
		t.projects = table.Carries
	}
	return t
}

func (m *Machine) currentTerms(p *Plan) terms {
	t := terms{oldFrontend: p.root.OldFrontend()}
	if p.Project {
		isShared := m.configFor(p.root, p.past.stamp).Shared
		t.carried = isShared && m.recall(m.UserRoot(p.root)).onDisk != nil
	} else {
		t.projects = m.projectNeeds(p.root.Frontend, p.alongside)
	}
	return t
}

// isCarried reports whether a stamp belongs to a project whose hooks the user's root runs.
// Such a project has no registration and no copy of harness.
func isCarried(st *stamp.Stamp) bool {
	if st == nil || !st.Project {
		return false
	}
	return !slices.ContainsFunc(st.Files, func(f stamp.File) bool { return isCopy("/" + f.Path) })
}

// withoutRegistration keeps only the settings of a rendering.
func withoutRegistration(r frontend.Rendering) frontend.Rendering {
	r.Files = filter(r.Files, func(f frontend.File) bool { return f.IsSettings })
	r.Entries = filter(r.Entries, func(e stamp.Entry) bool { return e.Kind != stamp.Handler })
	return r
}

// projectNeeds sums up the installed projects of a frontend, as they will be after a plan, which may be nil.
func (m *Machine) projectNeeds(f adapters.Frontend, after *Plan) hooks.Needs {
	var tables []*hooks.Table
	for _, r := range m.projectRoots(f) {
		if after != nil && r.key().Same(after.root.key()) {
			continue
		}
		if table, err := r.ReadTable(); err == nil && table.Layered {
			tables = append(tables, table)
		}
	}
	if after != nil && after.goal.table != nil {
		tables = append(tables, after.goal.table)
	}
	return hooks.NeedsOf(tables...)
}

// withCarriers adds a plan for each user's root that must change along with a project. Those
// plans come first, so that a project's events are registered before its hooks are installed.
func (m *Machine) withCarriers(plans []*Plan) []*Plan {
	var carriers []*Plan
	for _, p := range plans {
		if !p.Project || len(p.problems) > 0 || !m.carrierMustChange(p) {
			continue
		}
		user, options := m.UserRoot(p.root), p.options
		if p.command != Install {
			options = Options{}
		}
		carrier := m.newPlan(user, Install, options, m.recall(user))
		carrier.alongside = p
		m.fill(carrier)
		carriers = append(carriers, carrier)
	}
	return append(carriers, plans...)
}

// carrierMustChange reports whether a project's plan needs the user's root to be installed again.
func (m *Machine) carrierMustChange(p *Plan) bool {
	user := m.UserRoot(p.root)
	table, err := user.ReadTable()
	if wanted := p.goal.table; wanted != nil && wanted.Carried {
		if err != nil || !table.CanRun(wanted) || !isSubset(wanted.Lifts, table.Carries.Lifted) {
			return true
		}
	} else if p.command == Install {
		return false // the project has a registration of its own
	}
	if err != nil || table.Carries.Equal(table.Beyond(m.projectNeeds(user.Frontend, p))) {
		return false
	}
	// The user's root is only registered for more than it needs. That is harmless, so
	// update it only if the install would change nothing else.
	s := m.Status(user)
	return s.State == stamp.Current && m.recall(user).stamp.Held == nil
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// noteReach says where a project's hooks will not run, and what a plan means for other roots.
func (m *Machine) noteReach(p *Plan) {
	switch {
	case p.alongside != nil:
		repo := m.Abbreviate(p.alongside.root.Repo)
		p.Notes = append(p.Notes, "this root runs the hooks of "+repo+", and changes with them")
	case p.command == Uninstall && !p.Project && p.past.stamp != nil:
		for _, r := range m.projectRoots(p.root.Frontend) {
			if isCarried(m.recall(r).stamp) {
				p.Notes = append(p.Notes, fmt.Sprintf(
					"the hooks of %s stop too, since this root runs them; to keep them, "+
						"run harness install --project --apply there afterwards", m.Abbreviate(r.Repo)))
			}
		}
	case p.Project && p.goal.table != nil:
		p.Notes = append(p.Notes, m.reachNotes(p.root, p.goal.table)...)
		if p.goal.hasFrontendFiles(p.root) {
			p.Notes = append(p.Notes, fmt.Sprintf(
				"the skills, commands and settings reach only sessions that load %s; "+
					"for a linked worktree, run this command there too", m.Abbreviate(p.Root)))
		}
	}
}

// reachNotes warns if a project relies on its own registration alone, because the user's root
// cannot run its hooks.
func (m *Machine) reachNotes(r Root, table *hooks.Table) []string {
	user := m.UserRoot(r)
	users, err := user.ReadTable()
	if table.Carried || err == nil && users.CanRun(table) {
		return nil
	}
	return []string{"these hooks may not run in a session that starts in a sub-folder or a linked worktree; " +
		"to cover those, install for yourself too: " + m.Command(user, "install", "--apply")}
}

// checkCarrier records it in the status if the user's root should run a project's hooks but no longer can.
func (m *Machine) checkCarrier(s *Status, r Root, table *hooks.Table) {
	if r.Repo == "" {
		return
	}
	if !table.Carried {
		s.Notes = append(s.Notes, m.reachNotes(r, table)...)
		return
	}
	user := m.UserRoot(r)
	users, err := user.ReadTable()
	switch {
	case err != nil:
		s.because(stamp.Unregistered, "these hooks are run by %s, where harness is not installed",
			m.Abbreviate(user.Root))
	case !users.CanRun(table):
		s.because(stamp.Unregistered, "these hooks are run by %s, which is not registered for all of their events",
			m.Abbreviate(user.Root))
	}
}

// twinsOf lists the copies of the program that a project's other roots may have.
func twinsOf(r store.Root) (paths []string) {
	if r.Repo == "" {
		return nil
	}
	for _, f := range adapters.All() {
		if root := filepath.Join(r.Repo, f.Facts().ProjectDir); root != r.Path {
			paths = append(paths, filepath.Join(root, f.Facts().Layout.Binary()))
		}
	}
	return paths
}
