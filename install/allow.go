package install

import (
	"fmt"
	"path/filepath"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/git"
)

// Allow adds an exception to a built-in rule to the user's config. With here, it
// holds only in the current repository or, outside any, in the current folder.
func (m *Machine) Allow(rule string, here bool) (bundle.Allowance, error) {
	if err := m.checkConfigReachesARoot(); err != nil {
		return bundle.Allowance{}, err
	}
	folder := ""
	if here {
		folder = mainWorktree(m.Cwd)
	}
	return m.Subscriptions().Allow(rule, folder)
}

// checkConfigReachesARoot fails if all of the user's installs follow the config of another home.
func (m *Machine) checkConfigReachesARoot() (err error) {
	for _, r := range m.withInstalled(nil) {
		if r.Repo != "" {
			continue
		}
		installed := m.readInstalled(r)
		if !installed.configUnavailable {
			return nil
		}
		err = fmt.Errorf("%s was installed from the home %s, whose config is not available here; "+
			"run this command there, or name a config with --config", r.Root, installed.otherHome)
	}
	return err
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
