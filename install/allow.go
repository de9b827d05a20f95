package install

import (
	"path/filepath"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/git"
)

// Allow adds an exception to a built-in rule to the user's config. With here, it
// holds only in the current repository or, outside any, in the current folder.
func (m *Machine) Allow(rule string, here bool) (bundle.Allowance, error) {
	folder := ""
	if here {
		folder = mainWorktree(m.Cwd)
	}
	return m.Subscriptions().Allow(rule, folder)
}

// mainWorktree returns the top of the repository that holds dir, or else dir. Linked worktrees
// are temporary, so for one of those it returns the main worktree.
func mainWorktree(dir string) string {
	repo, ok := git.Find(dir)
	switch {
	case !ok:
		return dir
	case repo.Linked() && filepath.Base(repo.CommonDir) == ".git":
		return filepath.Dir(repo.CommonDir)
	}
	return repo.Top
}
