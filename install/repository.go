package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/words"
)

func repositoryConfig(top string) stamp.Source {
	return stamp.Source{Path: settings.RepositoryConfig(top), Shared: true}
}

// topOf returns the top of the repository that a shared config belongs to.
func topOf(config stamp.Source) string { return filepath.Dir(filepath.Dir(config.Path)) }

// configFor chooses the config of a root with the given stamp, which may be nil.
// A project takes its repository's, unless the user has named another.
func (m *Machine) configFor(r Root, st *stamp.Stamp) stamp.Source {
	if r.Repo == "" || m.Config != "" {
		return m.namedConfig(st)
	}
	shared := repositoryConfig(r.Repo)
	wasShared := st != nil && st.Sources.Config.Shared
	if wasShared || exists(shared.Path) && !m.hasOwnConfig(st) {
		return shared
	}
	return m.namedConfig(st)
}

// hasOwnConfig reports whether a project was installed from a config that --config named for it alone.
func (m *Machine) hasOwnConfig(st *stamp.Stamp) bool {
	if st == nil {
		return false
	}
	config := st.Sources.Config
	return !config.Shared && !config.Optional && config.Path != m.currentConfig().Path
}

// overUserConfig lays a repository's config over the user's.
func (m *Machine) overUserConfig(config *settings.Config) (*settings.Config, error) {
	source := m.currentConfig()
	if source.Path == config.Source.Path { // --config names the repository's
		source = stamp.Source{Path: m.defaultConfig(), Optional: true}
	}
	user, err := m.open(source)
	if user == nil {
		return nil, err
	}
	// The user's bundles are no part of this, so only faults of the file itself count.
	if err := user.Config.File.Err(); err != nil {
		return nil, err
	}
	return config.Over(user.Config)
}

// confineConfig refuses a repository's config or lock that is a link to a file outside it.
func confineConfig(config stamp.Source) error {
	if !config.Shared {
		return nil
	}
	r := Root{}
	r.Repo = topOf(config)
	if err := r.confine(config.Path); err != nil {
		return err
	}
	return r.confine(filepath.Join(filepath.Dir(config.Path), bundle.LockName))
}

// ConfigOf returns the config that a command with this selection edits, which
// need not exist. For a project that is never the user's own.
func (m *Machine) ConfigOf(sel Selection) (stamp.Source, error) {
	if !sel.Project || m.Config != "" {
		return m.currentConfig(), nil
	}
	roots, err := m.Candidates(sel)
	if err != nil {
		return stamp.Source{}, err
	}
	for _, r := range roots {
		if st := m.readInstalled(r).stamp; m.hasOwnConfig(st) {
			return st.Sources.Config, nil
		}
	}
	config := repositoryConfig(roots[0].Repo)
	return config, confineConfig(config)
}

// SelectedSources reads the config that a selection would be installed from, and its bundles.
func (m *Machine) SelectedSources(sel Selection) (*bundle.Set, error) {
	if !sel.Project {
		return m.Sources()
	}
	roots, err := m.Candidates(sel)
	if err != nil {
		return nil, err
	}
	return m.SourcesOf(roots[0])
}

// isIgnoredProject reports whether ignore_projects in the user's config lists a repository, a
// folder above it, or another of its worktrees.
func (m *Machine) isIgnoredProject(repo git.Repo) bool {
	set, _ := m.Sources()
	if set == nil {
		return false
	}
	return slices.ContainsFunc(set.Config.IgnoreProjects, func(listed string) bool {
		dir := safefs.Resolve(m.Abs(listed))
		if safefs.Within(dir, safefs.Resolve(repo.Top)) {
			return true
		}
		other, found := git.Find(dir)
		return found && other.Top == dir && sameFile(other.CommonDir, repo.CommonDir)
	})
}

func errNoRepositoryConfig(path string) error {
	return fmt.Errorf("the repository's config %s is gone; restore it, or uninstall with --project", path)
}

// repositoryLoosenings describes the rules that a repository's config newly makes less strict.
func (p *Plan) repositoryLoosenings() (all []string) {
	if len(p.wanted.loosened) == 0 {
		return nil
	}
	installed, err := p.root.ReadTable()
	if err != nil || p.installed.stamp == nil {
		installed = &hooks.Table{}
	}
	byDecision := map[hooks.Decision][]string{}
	for _, rule := range p.wanted.loosened {
		now, before := p.wanted.table.Choose(rule), installed.Choose(rule)
		if !before.Configured || now.Decision < before.Decision {
			byDecision[now.Decision] = append(byDecision[now.Decision], rule.ID)
		}
	}
	for _, decision := range slices.Sorted(maps.Keys(byDecision)) {
		all = append(all, fmt.Sprintf("the repository's config sets %s to %s, for calls that stay inside it",
			words.List(byDecision[decision]), decision))
	}
	return all
}
