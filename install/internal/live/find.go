package live

import (
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// AppliedProject is an installed project root, and the working tree for which it was found.
type AppliedProject struct {
	Root Root
	Tree git.Repo
}

// ProjectsAt returns the project installs that hold in any of the directories:
// those of each repository around them. It starts no process.
func (m Home) ProjectsAt(f adapters.Frontend, dirs ...string) (found []AppliedProject) {
	installed := m.ProjectRoots(f)
	if len(installed) == 0 {
		return nil
	}
	for _, tree := range RepositoriesAround(dirs...) {
		if root, ok := RootFor(tree, installed); ok {
			found = append(found, AppliedProject{root, tree})
		}
	}
	return found
}

// ProjectRoots lists the project installs of a frontend that the user has applied on this machine.
func (m Home) ProjectRoots(f adapters.Frontend) (roots []Root) {
	name := f.Facts().Name
	for _, entry := range m.Store.Indexed() {
		if entry.Repo != "" && entry.Frontend == name {
			roots = append(roots, m.RootAt(f, entry.Path, true))
		}
	}
	return roots
}

// RepositoriesAround lists one working tree of each repository that holds a directory, the innermost first.
func RepositoriesAround(dirs ...string) (trees []git.Repo) {
	for _, dir := range slices.Compact(dirs) {
		for filepath.IsAbs(dir) {
			tree, found := git.Find(dir)
			if !found {
				break
			}
			isKnown := slices.ContainsFunc(trees, func(t git.Repo) bool {
				return safefs.SameFile(t.CommonDir, tree.CommonDir)
			})
			if !isKnown {
				trees = append(trees, tree)
			}
			if tree.Top == "/" {
				break
			}
			dir = filepath.Dir(tree.Top)
		}
	}
	return trees
}

// RootFor picks a working tree's own install, or else that of another worktree of its repository.
func RootFor(tree git.Repo, installed []Root) (Root, bool) {
	for _, r := range installed {
		if r.Repo == tree.Top || safefs.SameFile(r.Repo, tree.Top) {
			return r, true
		}
	}
	var others []Root
	for _, r := range installed {
		other, found := git.Find(r.Repo)
		if !found || other.Top != r.Repo || !safefs.SameFile(other.CommonDir, tree.CommonDir) {
			continue
		}
		if !other.Linked() {
			return r, true
		}
		others = append(others, r)
	}
	if len(others) == 0 {
		return Root{}, false
	}
	return others[0], true
}

// RunsProject reports whether the user's root can run all the hooks of an installed project.
func (m Home) RunsProject(r Root) bool {
	user := m.UserRoot(r.Frontend)
	users, userErr := user.ReadTable()
	table, err := r.ReadTable()
	if userErr != nil || err != nil {
		return false
	}
	return users.CanRun(table) && safefs.Exists(user.Binary())
}

// ServedByAnother reports whether a session belongs to another installed root
// that shares this one's settings file. The frontend calls both, and one is enough.
func (m Home) ServedByAnother(r Root) bool {
	facts, active := r.Frontend.Facts(), r.Frontend.Root(m.Env)
	if r.Repo != "" || r.Root == active || len(facts.Adapters) > 0 {
		return false
	}
	settings := facts.SettingsFiles[0]
	other := m.RootAt(r.Frontend, active, false)
	sharesSettings := safefs.SameFile(filepath.Join(r.Root, settings), filepath.Join(other.Root, settings))
	if !sharesSettings || safefs.SameFile(r.Root, active) {
		return false
	}
	return IsProgram(other.Binary()) && safefs.Exists(filepath.Join(other.Root, stamp.Name))
}

// IsProgram reports whether a path, or a name on PATH, can be run.
func IsProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
