package live

import (
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

// projectsOf finds the applied projects that an event concerns: where its
// session started, where that is now, and where its command would run.
func (m Home) projectsOf(f adapters.Frontend, e *hooks.Event) []AppliedProject {
	started := (&hooks.Call{Event: e, Host: &hooks.Host{Getenv: m.Getenv}}).ProjectDir()
	return m.ProjectsAt(f, started, m.sessionDir(e), e.Dir)
}

// sessionDir returns the directory of an event, or the current one if the event names none.
func (m Home) sessionDir(e *hooks.Event) string {
	if e.Cwd == "" {
		return m.Cwd
	}
	return e.Cwd
}

// Layer is a project's table, as it bears on one event.
type Layer struct {
	Table *hooks.Table
	At    hooks.Project
	// Inside is set if the call would run in the project.
	Inside bool
}

func (m Home) newLayer(project AppliedProject, table *hooks.Table, e *hooks.Event) Layer {
	return Layer{table, hooks.Project{Root: project.Root.Root, Top: project.Tree.Top}, m.isInside(project.Tree, e)}
}

// Over returns a user's table with the layer added.
func (l Layer) Over(user *hooks.Table) *hooks.Table { return user.With(l.Table, l.At, l.Inside) }

// withProjects adds to a user's table those of the projects that it runs on an event.
// Until release is called, no apply changes their scripts.
func (m Home) withProjects(root Root, user *hooks.Table, e *hooks.Event) (*hooks.Table, func()) {
	if user.Project {
		return asOwnLayer(root, user), func() {}
	}
	all := user
	var releases []func()
	for _, project := range m.projectsOf(root.Frontend, e) {
		// Session start tells of a table that cannot be read.
		table, release, err := holdTable(project.Root, e)
		releases = append(releases, release)
		if err != nil || !table.Carried && !user.CanRun(table) {
			continue
		}
		all = m.newLayer(project, table, e).Over(all)
	}
	return all, func() {
		for _, release := range releases {
			release()
		}
	}
}

// asOwnLayer ties the policies and rules of a repository's table to that repository, as they
// are when a user's root runs them. It is for a project that is registered with the frontend itself.
func asOwnLayer(root Root, table *hooks.Table) *hooks.Table {
	if !table.Repository {
		return table
	}
	base, layer := *table, *table
	base.Hooks, base.ProjectRules, layer.Hooks = nil, nil, nil
	for _, h := range table.Hooks {
		if h.Policies != nil && h.Policies.Owner != hooks.OwnerUser {
			layer.Hooks = append(layer.Hooks, h)
		} else {
			base.Hooks = append(base.Hooks, h)
		}
	}
	return base.With(&layer, hooks.Project{Root: root.Root, Top: root.Repo}, true)
}

func (m Home) isInside(tree git.Repo, e *hooks.Event) bool {
	dir := e.Dir
	if dir == "" {
		dir = m.sessionDir(e)
	}
	if safefs.Within(tree.Top, dir) {
		return true
	}
	other, found := git.Find(dir)
	return found && sameRepository(tree, other)
}

func sameRepository(a, b git.Repo) bool {
	return safefs.Resolve(a.CommonDir) == safefs.Resolve(b.CommonDir)
}

// isRunElsewhere reports whether another root answers this event for a project's
// repository, so that the project's own registration has nothing to do.
func (m Home) isRunElsewhere(c call) bool {
	if c.root.Repo == "" || c.event.Session == hooks.ProbeSession {
		return false
	}
	own, _ := git.Find(c.root.Repo)
	// A frontend that has borrowed this registration runs its own project install anyway.
	hasItsOwn := c.sender.Frontend != c.root.Frontend
	return slices.ContainsFunc(m.projectsOf(c.sender.Frontend, c.event), func(p AppliedProject) bool {
		if !sameRepository(own, p.Tree) {
			return false
		}
		if m.RunsProject(p.Root) {
			return true
		}
		return hasItsOwn && p.Root.Repo == c.root.Repo && safefs.Exists(p.Root.Binary())
	})
}

// Without returns a project's table without the hooks that the user's root runs identically.
// The drift check stays, since each root does its own. A user's table is returned as it is.
func Without(userRoot Root, table *hooks.Table) *hooks.Table {
	if !table.Project {
		return table
	}
	user, err := userRoot.ReadTable()
	if err != nil || !safefs.Exists(userRoot.Binary()) {
		return table
	}
	isStricter := table.IsStricterThan(user)
	rest := *table
	rest.Hooks = slices.DeleteFunc(slices.Clone(table.Hooks), func(h hooks.Hook) bool {
		if h.Name == DriftHook || isStricter && IsGuard(h.Name) {
			return false
		}
		return user.Has(h, table)
	})
	return &rest
}

// rootOf returns the root that a row of a table comes from.
func (m Home) rootOf(root Root, h hooks.Hook) Root {
	if h.Project == nil {
		return root
	}
	return m.RootAt(root.Frontend, h.Project.Root, true)
}

// AppliedLayers returns the layers of the applied projects around an event's directory.
func (m Home) AppliedLayers(f adapters.Frontend, e *hooks.Event) (layers []Layer) {
	for _, project := range m.ProjectsAt(f, e.Cwd) {
		if table, err := project.Root.ReadTable(); err == nil {
			layers = append(layers, m.newLayer(project, table, e))
		}
	}
	return layers
}
