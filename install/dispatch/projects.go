package dispatch

import (
	"os"
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp/safefs"
)

// projectsOf finds the applied projects that an event concerns: where its
// session started, where that is now, and where its command would run.
func projectsOf(m *install.Machine, root install.Root, e *hooks.Event) []install.AppliedProject {
	started := (&hooks.Call{Event: e, Host: &hooks.Host{Getenv: m.Getenv}}).ProjectDir()
	return m.ProjectsAt(root.Frontend, started, sessionDir(m, e), e.Dir)
}

// sessionDir stands in for the directory of an event that names none.
func sessionDir(m *install.Machine, e *hooks.Event) string {
	if e.Cwd == "" {
		return m.Cwd
	}
	return e.Cwd
}

// layer is a project's table, as it bears on one event.
type layer struct {
	table *hooks.Table
	at    hooks.Project
	// inside is set if the call would run in the project.
	inside bool
}

func newLayer(m *install.Machine, project install.AppliedProject, table *hooks.Table, e *hooks.Event) layer {
	return layer{table, hooks.Project{Root: project.Root.Root, Top: project.Tree.Top}, isInside(m, project.Tree, e)}
}

func (l layer) over(user *hooks.Table) *hooks.Table { return user.With(l.table, l.at, l.inside) }

// withProjects adds to a user's table those of the projects that it runs on an event.
// Until release is called, no apply changes their scripts.
func withProjects(m *install.Machine, root install.Root, user *hooks.Table, e *hooks.Event) (*hooks.Table, func()) {
	if user.Project {
		return user, func() {}
	}
	all := user
	var releases []func()
	for _, project := range projectsOf(m, root, e) {
		// Session start tells of a table that cannot be read.
		table, release, err := holdTable(project.Root, e)
		releases = append(releases, release)
		if err != nil || !table.Carried && !user.CanRun(table) {
			continue
		}
		all = newLayer(m, project, table, e).over(all)
	}
	return all, func() {
		for _, release := range releases {
			release()
		}
	}
}

func isInside(m *install.Machine, tree git.Repo, e *hooks.Event) bool {
	dir := e.Dir
	if dir == "" {
		dir = sessionDir(m, e)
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

// isRunByUsers reports whether the user's root answers this event for a project's
// repository, so that the project's own registration has nothing to do.
func isRunByUsers(m *install.Machine, root install.Root, e *hooks.Event) bool {
	if root.Repo == "" || e.Session == hooks.ProbeSession {
		return false
	}
	own, _ := git.Find(root.Repo)
	return slices.ContainsFunc(projectsOf(m, root, e), func(p install.AppliedProject) bool {
		return sameRepository(own, p.Tree) && m.RunsProject(p.Root)
	})
}

// Running returns the part of a root's table that its own registration runs. A project
// leaves out what the user's root does just the same, but each root checks its own drift.
func Running(m *install.Machine, root install.Root, table *hooks.Table) *hooks.Table {
	if !table.Project {
		return table
	}
	userRoot := m.UserRoot(root)
	user, err := userRoot.ReadTable()
	_, gone := os.Stat(userRoot.Binary())
	if err != nil || gone != nil {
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
func rootOf(m *install.Machine, root install.Root, h hooks.Hook) install.Root {
	if h.Project == nil {
		return root
	}
	return m.RootAt(root.Frontend, h.Project.Root, true)
}
