package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/safefs"
)

// guards has a dispatcher for each frontend, and the first root's under "".
type guards struct {
	selected map[string]*hooks.Dispatcher
	// outside is set if selected has a repository's config. It answers the calls that are not in repo.
	outside map[string]*hooks.Dispatcher
	repo    git.Repo
}

// of returns the dispatcher for a call.
func (g guards) of(c call) *hooks.Dispatcher {
	isRepo := func(tree git.Repo) bool { return safefs.SameFile(tree.CommonDir, g.repo.CommonDir) }
	if g.outside == nil || slices.ContainsFunc(live.RepositoriesAround(c.event.Cwd, c.event.Dir), isRepo) {
		return g.selected[c.frontend]
	}
	return g.outside[c.frontend]
}

// prepare chooses the guards, and names them in the report.
func (r *Report) prepare(m *install.Machine, first install.Root, o Options) (g guards, err error) {
	set, err := m.SourcesOf(first)
	if err != nil {
		return g, err
	}
	var roots []install.Root
	for _, f := range adapters.All() {
		roots = append(roots, m.RootAt(f, f.Root(m.Env), false))
	}
	r.Hooks, err = chooseGuards(set, callGuards(set, roots), o)
	if err != nil {
		return g, err
	}
	dispatchersOf := func(set *bundle.Set) map[string]*hooks.Dispatcher {
		chosen := func(name string) bool {
			return slices.Contains(r.Hooks, name) && (len(o.Hooks) > 0 || set.Enabled(name))
		}
		all := map[string]*hooks.Dispatcher{"": dispatch.Rehearsal(m, first, set, chosen)}
		for _, root := range roots {
			all[root.Name()] = dispatch.Rehearsal(m, root, set, chosen)
		}
		return all
	}
	g.selected = dispatchersOf(set)
	if !set.Config.Source.Shared {
		return g, nil
	}
	users, err := m.Sources()
	if err != nil {
		return g, err
	}
	users.Config.Preset = set.Config.Preset
	g.outside = dispatchersOf(users)
	g.repo, _ = git.Find(first.Repo)
	return g, nil
}

// callGuards names the guards that check tool calls in any of the roots.
func callGuards(set *bundle.Set, roots []install.Root) (names []string) {
	for _, root := range roots {
		for _, h := range set.Table(root.Target(), dispatch.IsGuard).Hooks {
			if slices.Contains(h.On, hooks.PreToolUse) && !slices.Contains(names, h.Name) {
				names = append(names, h.Name)
			}
		}
	}
	return names
}

func chooseGuards(set *bundle.Set, guards []string, o Options) ([]string, error) {
	set.Config.Preset = cmp.Or(o.Preset, set.Config.Preset)
	if err := suggest.Check("preset", set.Config.Preset, settings.Presets()); err != nil {
		return nil, err
	}
	for _, name := range o.Hooks {
		err := suggest.Check("guard", name, guards)
		switch {
		case err == nil:
			continue
		case name == hooks.PolicyName(hooks.OwnerRepository, "") && !o.Selection.Project:
			return nil, fmt.Errorf("%s comes from a repository's config; add --project to replay that", name)
		case strings.HasSuffix(name, hooks.PolicyName(hooks.OwnerBundle, "")) && !o.Selection.Project:
			return nil, fmt.Errorf("%w\nFor the policies of a repository's bundle, add --project", err)
		}
		return nil, err
	}
	return slices.DeleteFunc(guards, func(name string) bool {
		if len(o.Hooks) > 0 {
			return !slices.Contains(o.Hooks, name)
		}
		return !set.Enabled(name)
	}), nil
}
