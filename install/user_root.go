package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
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

// OtherCheckout returns the working tree whose project install applies in the current one, or "" if
// that is the current one itself or there is none.
func (m *Machine) OtherCheckout() string {
	tree, _ := git.Find(m.Cwd)
	for _, f := range adapters.All() {
		if r, found := m.appliedIn(tree, f); found && !sameFile(r.Repo, tree.Top) {
			return r.Repo
		}
	}
	return ""
}

// UserRoot returns the user's root of the same frontend.
func (m *Machine) UserRoot(r Root) Root { return m.RootAt(r.Frontend, r.Frontend.Root(m.Env), false) }

// renderOptions are the inputs of a rendering that come from the machine, not from the config. A later
// status renders with the ones that the install used.
type renderOptions struct {
	// oldFrontend is as in stamp.Sources.
	oldFrontend string
	// runByUserRoot is set for a project whose hooks the user's root runs.
	runByUserRoot bool
	// projects is what the projects need from the user's root that runs them.
	projects hooks.Needs
	// ownMarketplace is as in bundle.Target.
	ownMarketplace bool
}

func installedRenderOptions(r Root, st *stamp.Stamp) renderOptions {
	t := renderOptions{
		oldFrontend: oldFrontendOf(st), runByUserRoot: isRunByUserRoot(st), ownMarketplace: hasOwnMarketplace(r, st),
	}
	if table, err := r.ReadTable(); err == nil && r.Repo == "" {
		t.projects = table.Carries
	}
	return t
}

func (m *Machine) currentRenderOptions(p *Plan) renderOptions {
	t := renderOptions{oldFrontend: p.root.OldFrontend()}
	if p.Project {
		isShared := m.configFor(p.root, p.installed.stamp).Shared
		t.runByUserRoot = isShared && m.readInstalled(m.UserRoot(p.root)).onDisk != nil
	} else {
		t.projects = m.projectNeeds(p.root.Frontend, p.forProject)
		t.ownMarketplace = m.needsOwnMarketplace(p.root, p.installed.stamp)
	}
	return t
}

// isRunByUserRoot reports whether a stamp belongs to a project whose hooks the user's root runs.
// Such a project has no registration and no copy of harness.
func isRunByUserRoot(st *stamp.Stamp) bool {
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
	if after != nil {
		if table := m.tableOf(after.root, &after.wanted); table != nil && table.Layered {
			tables = append(tables, table)
		}
	}
	return hooks.NeedsOf(tables...)
}

// withUserRootPlans adds a plan for each user's root that must change along with a project. Those
// plans come first, so that a project's events are registered before its hooks are installed.
func (m *Machine) withUserRootPlans(plans []*Plan) []*Plan {
	var userPlans []*Plan
	for _, p := range plans {
		if !p.Project || len(p.problems) > 0 {
			continue
		}
		if userPlan := m.planUserRoot(p); userPlan != nil {
			userPlans = append(userPlans, userPlan)
		}
	}
	return append(userPlans, plans...)
}

// planUserRoot plans what a project's plan means for the user's root, or returns nil if that stays as it is.
func (m *Machine) planUserRoot(p *Plan) *Plan {
	project := m.tableOf(p.root, &p.wanted)
	if project != nil && !project.Carried {
		return nil // the project has a registration of its own
	}
	user := m.UserRoot(p.root)
	table, err := user.ReadTable()
	if err != nil {
		table = &hooks.Table{}
	}
	installed := m.readInstalled(user)
	isInterrupted := installed.pending != nil && installed.pending.ForProject != ""
	isOutOfStep := table.Layered && !fitsNeeds(table, m.projectNeeds(user.Frontend, p))
	isRequired := project != nil && !canServe(table, project)
	if !isRequired && !isOutOfStep && !isInterrupted {
		return nil
	}
	refit := m.newPlan(user, Install, Options{}, installed)
	refit.forProject, refit.isRefit = p, true
	m.planCommand(refit)
	if len(refit.problems) == 0 {
		return refit
	}
	if installed.configUnavailable {
		p.Notes = append(p.Notes, fmt.Sprintf(
			"your own install is left as it is (%v), so its events and deny rules do not fit this change; "+
				"to finish, install the repository in the home %s too", refit.problems[0], installed.otherHome))
		return nil
	}
	if !isRequired || p.command != Install {
		p.Notes = append(p.Notes, fmt.Sprintf(
			"your own install is left as it is (%v), so its events and deny rules do not fit this change; "+
				"to finish, run %s", refit.problems[0], m.Command(user, "install", "--apply")))
		return nil
	}
	whole := m.newPlan(user, Install, p.options, installed)
	whole.forProject = p
	m.planCommand(whole)
	whole.Notes = append(whole.Notes, fmt.Sprintf(
		"your own install is renewed as a whole (%v), so any change to your config or bundles takes effect too",
		refit.problems[0]))
	return whole
}

// canServe reports whether a user's table runs all of a project's hooks, and defeats none of its exceptions.
func canServe(user, project *hooks.Table) bool {
	return user.CanRun(project) && isSubset(project.Lifts, user.Carries.Lifted)
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// noteCoverage says where a project's hooks will not run, and what a plan means for other roots.
func (m *Machine) noteCoverage(p *Plan) {
	switch {
	case p.forProject != nil:
		repo := m.Abbreviate(p.forProject.root.Repo)
		p.Notes = append(p.Notes, "your own install runs the hooks of "+repo+", so it is updated too")
	case p.command != Install && !p.Project && p.installed.stamp != nil:
		m.noteStoppedProjects(p)
	case p.Project && p.wanted.table != nil:
		p.Notes = append(p.Notes, m.coverageNotes(p.root, p.wanted.table)...)
		if p.wanted.hasFrontendFiles(p.root) {
			p.Notes = append(p.Notes, fmt.Sprintf(
				"the skills, commands and settings apply only in sessions that load %s; "+
					"for a linked worktree, run this command there too", m.Abbreviate(p.Root)))
		}
	}
}

// noteStoppedProjects names the projects whose hooks the user's root no longer runs after a plan.
func (m *Machine) noteStoppedProjects(p *Plan) {
	if !p.root.key().Same(m.UserRoot(p.root).key()) {
		return
	}
	after := m.tableOf(p.root, &p.wanted)
	for _, r := range m.projectRoots(p.root.Frontend) {
		table, err := r.ReadTable()
		if err != nil || !table.Carried {
			continue
		}
		if after == nil || !after.CanRun(table) {
			p.Notes = append(p.Notes, fmt.Sprintf(
				"the hooks of %s will stop too, since your own install runs them; to keep them, "+
					"run harness install --project --apply there afterwards", m.Abbreviate(r.Repo)))
		}
	}
}

// coverageNotes warns if a project relies on its own registration alone, because the user's root
// cannot run its hooks.
func (m *Machine) coverageNotes(r Root, table *hooks.Table) []string {
	user := m.UserRoot(r)
	users, err := user.ReadTable()
	if table.Carried || err == nil && users.CanRun(table) {
		return nil
	}
	return []string{"these hooks may not run in a session that starts in a sub-folder or a linked worktree; " +
		"to cover those, install for yourself too: " + m.Command(user, "install", "--apply")}
}

// checkUserRoot records it in the status if the user's root should run a project's hooks but no longer can.
func (m *Machine) checkUserRoot(s *Status, r Root, table *hooks.Table) {
	if r.Repo == "" {
		return
	}
	if !table.Carried {
		s.Notes = append(s.Notes, m.coverageNotes(r, table)...)
		return
	}
	user := m.UserRoot(r)
	users, err := user.ReadTable()
	switch {
	case !m.store().Lists(r.key()):
		s.addCause(stamp.Unregistered, "your own install does not know of these hooks here, "+
			"so none of them runs; the repository may have been moved or copied")
	case err != nil:
		s.addCause(stamp.Unregistered, "these hooks are run by %s, where harness is not installed",
			m.Abbreviate(user.Root))
	case !users.CanRun(table):
		s.addCause(stamp.Unregistered, "these hooks are run by %s, which is not registered for all of their events",
			m.Abbreviate(user.Root))
	}
}

// EditsInPlaceOf lists the edited files of the user's root that stand in for a project's. A bundle that
// both have runs once, from the user's root.
func (m *Machine) EditsInPlaceOf(project Root, table *hooks.Table) (paths []string) {
	user := m.UserRoot(project)
	users, err := user.ReadTable()
	st := m.readInstalled(user).stamp
	if err != nil || st == nil {
		return nil
	}
	standsIn := map[string]bool{}
	for _, h := range table.Hooks {
		if h.Dir != "" && users.Has(h, table) {
			standsIn[h.Dir] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(standsIn)) {
		for _, f := range filter(st.Files, func(f stamp.File) bool { return safefs.Within(dir, f.Path) }) {
			if sum, _ := stamp.SumFile(user.abs(f.Path)); sum != f.SHA256 {
				paths = append(paths, user.abs(f.Path))
			}
		}
	}
	return paths
}

// siblingBinaries lists the copies of the program that a project's other roots may have.
func siblingBinaries(r store.Root) (paths []string) {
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
