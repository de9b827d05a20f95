package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp"
)

// Root is one folder of one frontend, installed or not.
type Root struct {
	Frontend adapters.Frontend
	frontend.Site
}

// Name is the frontend's name.
func (r Root) Name() string { return r.Frontend.Facts().Name }

// Target describes the root to bundles.
func (r Root) Target() bundle.Target {
	f := r.Frontend.Facts()
	return bundle.Target{
		Frontend: f.Name, Project: r.Repo != "", Root: r.Root,
		Events: f.Events, MaxDeadline: f.MaxDeadline, SkillsDir: f.SkillsDir, Plugins: f.Plugins,
		Layout: f.Layout, NoBackups: f.Can.Rules != frontend.RulesAfterHooks,
	}
}

func (r Root) key() store.Root { return live.Root(r).Key() }

func (r Root) abs(rel string) string { return filepath.Join(r.Root, rel) }

// Selection is the user's choice of roots. The zero value is the default.
type Selection struct {
	Frontends []string
	Project   bool
	Target    string
}

// IsDefault reports whether the user chose nothing.
func (s Selection) IsDefault() bool { return len(s.Frontends) == 0 && !s.Project && s.Target == "" }

// FrontendNames lists the names of the frontends.
func FrontendNames() []string {
	var names []string
	for _, f := range adapters.All() {
		names = append(names, f.Facts().Name)
	}
	return names
}

// RootAt describes a folder as a root of a frontend.
func (m *Machine) RootAt(f adapters.Frontend, path string, project bool) Root {
	return Root(m.Live().RootAt(f, path, project))
}

// Candidates returns every root that a selection can mean, whatever the config says. If no
// frontend is named, it returns one root for each frontend, but only one for a folder that two
// frontends share.
func (m *Machine) Candidates(sel Selection) ([]Root, error) {
	roots, err := m.allCandidates(sel)
	return m.onePerFolder(roots), err
}

// allCandidates is Candidates, but keeps both frontends when two share a folder.
func (m *Machine) allCandidates(sel Selection) ([]Root, error) {
	for _, name := range sel.Frontends {
		if err := suggest.Check("frontend", name, FrontendNames()); err != nil {
			return nil, err
		}
	}
	if sel.Target != "" {
		r, err := m.target(sel)
		return []Root{r}, err
	}
	var repo git.Repo
	if sel.Project {
		var ok bool
		repo, ok = git.Find(m.Cwd)
		if !ok {
			return nil, fmt.Errorf("--project needs a git repository, and %s is not in one; "+
				"run it inside the repository", m.Cwd)
		}
		if sameFile(repo.Top, m.Home) {
			return nil, errors.New("this repository is your home folder, " +
				"so a project install would overwrite your own; leave out --project")
		}
	}
	var roots []Root
	for _, f := range adapters.All() {
		path := f.Root(m.Env)
		if sel.Project {
			path = filepath.Join(repo.Top, f.Facts().ProjectDir)
		}
		if len(sel.Frontends) == 0 || slices.Contains(sel.Frontends, f.Facts().Name) {
			roots = append(roots, m.RootAt(f, path, sel.Project))
		}
	}
	return roots, nil
}

// Roots returns the roots to install into. If the selection names no frontend, it uses the
// frontends that the config lists, else those found on this machine, else the default one.
func (m *Machine) Roots(sel Selection) ([]Root, error) {
	roots, err := m.allCandidates(sel)
	if err != nil {
		return roots, err
	}
	if len(sel.Frontends) > 0 || sel.Target != "" {
		return roots, m.checkFolderConflicts(roots)
	}
	wanted := m.isInUse
	// A config that cannot be read is reported by the plan of each root.
	if set, err := m.Sources(); err == nil && len(set.Config.Frontends) > 0 {
		wanted = func(r Root) bool { return slices.Contains(set.Config.Frontends, r.Name()) }
	}
	if chosen := m.onePerFolder(filter(roots, wanted)); len(chosen) > 0 {
		return chosen, m.checkFolderConflicts(chosen)
	}
	return filter(roots, func(r Root) bool { return r.Frontend == adapters.Default() }), nil
}

// Known is Roots and, if the user chose nothing, every other installed root.
func (m *Machine) Known(sel Selection) ([]Root, error) {
	go func() { _, _ = m.program.sum() }() // every status needs this hash, so start on it early
	if sel.IsDefault() {
		m.readAhead()
	}
	roots, err := m.Roots(sel)
	if sel.Project && sel.Target == "" {
		for i, r := range roots {
			roots[i] = m.effectiveRoot(r)
		}
	}
	if err != nil || !sel.IsDefault() {
		return roots, err
	}
	return m.withInstalled(roots), nil
}

// removableRoots returns the roots that an uninstall, a purge or a rollback acts on. If the user
// chose nothing, it returns all of the user's own roots, wherever they are, and no project's.
func (m *Machine) removableRoots(sel Selection) ([]Root, error) {
	roots, err := m.Candidates(sel)
	if err != nil {
		return roots, err
	}
	if !sel.IsDefault() {
		return roots, m.checkFolderConflicts(roots)
	}
	roots = m.withInstalled(roots)
	// A root that is already uninstalled still has its history and its logs.
	history, _ := m.store().AllHistory()
	for _, record := range history {
		f, known := adapters.Find(record.Frontend)
		if known && !slices.ContainsFunc(roots, func(have Root) bool { return have.key().Same(record.Root) }) {
			roots = append(roots, m.RootAt(f, record.Path, record.Repo != ""))
		}
	}
	return filter(roots, func(r Root) bool { return r.Repo == "" }), nil
}

// withInstalled appends the other installed roots: those with a stamp in their frontend's
// usual folder, and those in the index whose folder still exists.
func (m *Machine) withInstalled(roots []Root) []Root {
	others, _ := m.Candidates(Selection{})
	others = filter(others, func(r Root) bool { return exists(r.abs(stamp.Name)) })
	for _, entry := range m.store().Roots() {
		if f, ok := adapters.Find(entry.Frontend); ok && exists(entry.Path) {
			others = append(others, m.RootAt(f, entry.Path, entry.Repo != ""))
		}
	}
	for _, r := range others {
		if !slices.ContainsFunc(roots, func(have Root) bool { return have.key().Same(r.key()) }) {
			roots = append(roots, r)
		}
	}
	return roots
}

// isInUse reports whether a root's frontend seems to be in use on this machine.
func (m *Machine) isInUse(r Root) bool {
	facts := r.Frontend.Facts()
	user := m.UserRoot(r)
	hasUserRoot := exists(user.Root) && !m.belongsToOther(user, m.userRoots())
	if hasUserRoot || !facts.CommonName && live.IsProgram(facts.Program) {
		return true
	}
	// A project's root may be a folder that has other uses, such as .github.
	hasFolder := exists(r.Root) && !isRegularFile(r.Root)
	return exists(r.abs(stamp.Name)) || hasFolder && strings.Contains(facts.ProjectDir, facts.Name)
}

// target returns the root that --target names, and works out which frontend it belongs to.
func (m *Machine) target(sel Selection) (Root, error) {
	path := m.Abs(sel.Target)
	known := m.owner(path)
	name := known.Frontend
	switch {
	case len(sel.Frontends) > 1:
		return Root{}, errors.New("--target names one folder, so it takes only one --frontend")
	case len(sel.Frontends) == 1 && name != "" && name != sel.Frontends[0]:
		return Root{}, fmt.Errorf("%s is installed for %s, not %s; uninstall it first, or name another folder",
			path, name, sel.Frontends[0])
	case len(sel.Frontends) == 1:
		name = sel.Frontends[0]
	}
	f, ok := adapters.Find(name)
	if !ok {
		f = m.guessFrontend(path)
	}
	return m.RootAt(f, path, sel.Project || known.Repo != ""), nil
}

// owner returns the frontend and repository that the index or the stamp records for a folder.
func (m *Machine) owner(path string) store.Root {
	root := store.Root{Path: path}
	listed := m.store().Roots()
	if i := slices.IndexFunc(listed, root.Same); i >= 0 {
		return listed[i]
	}
	if st, _ := m.stamps.Read(path); st != nil {
		root.Frontend = st.Frontend
		if st.Project {
			root.Repo = filepath.Dir(path)
		}
	}
	return root
}

// guessFrontend picks a frontend by the name of a folder that has no install yet.
func (m *Machine) guessFrontend(path string) adapters.Frontend {
	for _, f := range adapters.All() {
		facts := f.Facts()
		isUserRoot := path == f.Root(m.Env) && !m.belongsToOther(m.RootAt(f, path, false), m.userRoots())
		isNamedAfter := filepath.Base(path) == facts.Name || filepath.Base(path) == facts.ProjectDir
		if isUserRoot || isNamedAfter || strings.HasSuffix(path, f.Root(frontend.Env{Home: "/", Getenv: noVariables})) {
			return f
		}
	}
	return adapters.Default()
}

func noVariables(string) string { return "" }

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

// OnlyInstalled narrows the default selection to the frontends that have an install, if any has.
func (m *Machine) OnlyInstalled(sel Selection) Selection {
	if !sel.IsDefault() {
		return sel
	}
	for _, f := range adapters.All() {
		if st, _ := m.stamps.Read(f.Root(m.Env)); st != nil {
			sel.Frontends = append(sel.Frontends, f.Facts().Name)
		}
	}
	return sel
}
