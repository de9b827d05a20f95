package install

import (
	"path/filepath"

	"github.com/hookharness/harness/adapters"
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

// mainWorktree returns the top of the repository that holds dir, or else dir. A
// linked worktree comes and goes, so it stands for the repository's first one.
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

// OnlyInstalled narrows the default selection to the frontends that have an install, if any has.
func (m *Machine) OnlyInstalled(sel Selection) Selection {
	if !sel.IsDefault() || len(sel.Frontends) > 0 {
		return sel
	}
	for _, f := range adapters.All() {
		if st, _ := m.stamps.Read(f.Root(m.Env)); st != nil {
			sel.Frontends = append(sel.Frontends, f.Facts().Name)
		}
	}
	return sel
}
