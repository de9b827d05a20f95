package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/stamp"
)

// ProjectWarning returns the session-start warning about the repositories around dir: that one
// declares hooks which are not applied, or that its install has drifted.
func (m *Machine) ProjectWarning(f adapters.Frontend, dir string) string {
	var warnings []string
	for _, tree := range live.RepositoriesAround(dir) {
		if sameFile(tree.Top, m.Home) {
			continue
		}
		if w := m.repositoryWarning(f, tree); w != "" {
			warnings = append(warnings, w)
		}
	}
	return strings.Join(warnings, "\n")
}

func (m *Machine) repositoryWarning(f adapters.Frontend, tree git.Repo) string {
	own := m.RootAt(f, filepath.Join(tree.Top, f.Facts().ProjectDir), true)
	applied, isApplied := m.appliedIn(tree, f)
	var st *stamp.Stamp
	if isApplied {
		st = m.readInstalled(applied).stamp
	}
	config := repositoryConfig(tree.Top)
	if !exists(config.Path) || m.isIgnoredProject(tree) {
		return m.projectDriftWarning(applied, st)
	}
	switch {
	case st == nil:
		return m.notice(own, "declares hooks that are not installed, so none of them runs", "")
	case m.hasOwnConfig(st) && !sameFile(st.Sources.Config.Path, repositoryConfig(applied.Repo).Path):
		const text = "declares hooks that are not installed, since it was installed from a different config"
		return m.notice(applied, text, m.projectCommand(applied, "uninstall", "--apply")+" && ")
	case !st.Sources.Config.Shared && !m.hasOwnConfig(st):
		return m.notice(own, "declares hooks that are not installed, so none of them runs", "")
	case !sameFile(applied.Repo, tree.Top) && st.Sources.Config.Shared && m.sourcesDiffer(config, st):
		return m.notice(own, hasChanged, "")
	}
	return m.projectDriftWarning(applied, st)
}

const hasChanged = "has changed its hooks since you applied them, and the old ones still run"

// projectDriftWarning returns the drift warning of a project whose hooks the user's root runs. Any
// other project gives its warning through its own registration.
func (m *Machine) projectDriftWarning(r Root, st *stamp.Stamp) string {
	if st == nil {
		return ""
	}
	if isRunByUserRoot(st) || m.RunsProject(r) {
		return m.Warning(r)
	}
	return ""
}

// sourcesDiffer reports whether a worktree's config or bundles are not those that a stamp was made from.
func (m *Machine) sourcesDiffer(config stamp.Source, st *stamp.Stamp) bool {
	set, err := m.open(config)
	if err != nil {
		return true
	}
	now := stamp.Sources{Config: set.Config.Source, Bundles: set.Sources()}
	return len(changedSources(st.Sources, now)) > 0
}

// changeNotice returns the warning for a project whose config or bundles have changed in the
// repository, as after a pull. It reports false for any other drift.
func (m *Machine) changeNotice(r Root, s *Status) (string, bool) {
	st := m.readInstalled(r).stamp
	isDamaged := slices.ContainsFunc(s.Items, func(item Item) bool { return item.State != stamp.Outdated })
	if st == nil || isDamaged || len(s.Findings) > 0 {
		return "", false
	}
	if !st.Sources.Config.Shared || !m.sourcesDiffer(repositoryConfig(r.Repo), st) {
		return "", false
	}
	if tree, _ := git.Find(r.Repo); m.isIgnoredProject(tree) {
		return "", true
	}
	// A config that cannot be read needs the warning that says why.
	return m.notice(r, hasChanged, ""), s.State == stamp.Outdated
}

// notice tells the user how to inspect and apply a repository's config. first, if not "", is a
// command that must run before the install.
func (m *Machine) notice(r Root, text, first string) string {
	enter := "cd " + shell.Quote(r.Repo) + " && "
	return mask.Printable(fmt.Sprintf("harness: the repository %s %s. To review them, use `%s`. To silence this, "+
		"list the repository under ignore_projects in your config.\nTo apply them, run: %s",
		oneLine(m.Abbreviate(r.Repo)), text, printableCommand(m.projectCommand(r, "diff")),
		printableCommand(enter+first+m.projectCommand(r, "install", "--apply"))))
}

// projectCommand builds a command line for all of a repository's roots, to be run inside it.
func (m *Machine) projectCommand(r Root, command string, flags ...string) string {
	user := m.UserRoot(r)
	words := slices.Concat([]string{m.programToRun(user, m.readInstalled(user).stamp), command, "--project"}, flags)
	chosen, _ := m.Roots(Selection{})
	if !slices.ContainsFunc(chosen, func(c Root) bool { return c.Name() == r.Name() }) {
		words = append(words, "--frontend", r.Name())
	}
	return strings.Join(words, " ")
}

// UnappliedNote says if the current repository declares hooks that are installed in none of its frontends.
func (m *Machine) UnappliedNote() []string {
	tree, found := git.Find(m.Cwd)
	if !found || !exists(repositoryConfig(tree.Top).Path) || m.isIgnoredProject(tree) {
		return nil
	}
	for _, f := range adapters.All() {
		if applied, ok := m.appliedIn(tree, f); ok && exists(applied.abs(stamp.Name)) {
			return nil
		}
	}
	return []string{"this repository declares hooks that are not installed; `harness install --project` shows them"}
}

// effectiveRoot returns the root that applies in a linked worktree. That is the install of another
// worktree, unless this one has its own or needs its own.
func (m *Machine) effectiveRoot(r Root) Root {
	tree, found := git.Find(r.Repo)
	if !found {
		return r
	}
	applied, ok := m.appliedIn(tree, r.Frontend)
	if !ok || sameFile(applied.Repo, r.Repo) || !m.RunsProject(applied) {
		return r
	}
	st, config := m.readInstalled(applied).stamp, repositoryConfig(r.Repo)
	if st == nil || exists(config.Path) && m.sourcesDiffer(config, st) {
		return r
	}
	return applied
}
