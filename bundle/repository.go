package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// isRepository reports whether the set is that of a repository's config.
func (s *Set) isRepository() bool { return s.Config.User != nil }

// separateLayers keeps each layer of a repository's config to what is its own:
// the user's says nothing of the repository's hooks, nor the reverse.
func (s *Set) separateLayers() {
	c := s.Config
	for _, name := range slices.Sorted(maps.Keys(c.Hooks)) {
		builtin, isBuiltin := guards.Find(name)
		isRepositorys := c.File.Has("hooks", name)
		switch {
		case !isBuiltin && !isRepositorys:
			delete(c.Hooks, name)
		case isBuiltin && isRepositorys && !c.Hooks[name]:
			s.liftGuard(builtin)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		_, isBuiltin := guards.Find(name)
		isRepositorys := c.File.Has("options", name)
		isPlugin := slices.ContainsFunc(s.Bundles, func(b *Bundle) bool { return b.Source.Name == name })
		switch {
		case isBuiltin && isRepositorys:
			c.File.Problem(tomlfile.Key{"options", name},
				"the options of the built-in hook %s are personal; move them to your own config", name)
		case !isBuiltin && !isRepositorys && !isPlugin:
			delete(c.Options, name)
		}
	}
}

// liftGuard carries out a repository's wish to turn a built-in hook off. The guard
// stays on with its rules passed, so that catastrophic ones and the user's own hold.
func (s *Set) liftGuard(guard hooks.Builtin) {
	c := s.Config
	if len(guard.Rules) == 0 {
		c.File.Problem(tomlfile.Key{"hooks", guard.Name},
			"the hook %s is personal, so a repository cannot turn it off; remove this line", guard.Name)
	}
	usersChoice, userChose := c.User.Hooks[guard.Name]
	if userChose {
		c.Hooks[guard.Name] = usersChoice
		return
	}
	delete(c.Hooks, guard.Name)
	if c.Rules == nil {
		c.Rules = map[string]string{}
	}
	for _, rule := range guard.Rules {
		if !rule.Fixed && c.Rules[rule.ID] == "" && c.Rules[rule.SplitFrom] == "" {
			c.Rules[rule.ID] = hooks.Pass.String()
		}
	}
}

// Carried returns the set of a repository whose hooks the user's own root runs. That
// root has the built-in hooks, so only those that the repository asks for are on.
func (s *Set) Carried() *Set {
	config := *s.Config
	config.Hooks = map[string]bool{}
	maps.Copy(config.Hooks, s.Config.Hooks)
	for _, name := range s.Bundles[0].HookNames() {
		config.Hooks[name] = config.Hooks[name] && config.File.Has("hooks", name)
	}
	carried := *s
	carried.Config, carried.carried = &config, true
	return &carried
}

// addLayers tells a table whose rules are whose, and what it does for other roots.
func (s *Set) addLayers(table *hooks.Table, t Target) {
	table.Layered, table.Repository, table.Carried = true, s.isRepository(), s.carried
	table.Carries = table.Beyond(t.Projects)
	if !s.isRepository() {
		return
	}
	table.ProjectRules, table.Rules = table.Rules, decisions(s.Config.User.Rules)
	table.Lifts = s.liftedBackups(table)
	if s.carried {
		table.Rules = nil // the user's table has them, and their policies
		return
	}
	row, hasPolicies := PolicyRow(s.Config.User)
	if on, said := s.Config.User.Hooks[row.Name]; hasPolicies && (on || !said) {
		table.Hooks = append(table.Hooks, row)
	}
}

// Loosened lists the built-in rules that a repository's config makes less strict than the user's config has them.
func (s *Set) Loosened() (rules []hooks.Rule) {
	if !s.isRepository() {
		return nil
	}
	users := hooks.Table{Rules: decisions(s.Config.User.Rules), Quiet: s.Config.Preset == "quiet"}
	both := users
	both.ProjectRules = decisions(s.Config.Rules)
	for _, guard := range guards.All() {
		for _, rule := range guard.Rules {
			if both.Choose(rule).Decision < users.Choose(rule).Decision {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// liftedBackups lists the rules that a repository lifts, of those that a proposed setting backs up.
func (s *Set) liftedBackups(table *hooks.Table) (ids []string) {
	for _, spec := range s.Bundles[0].manifest.Settings {
		if isLifted(spec.Rule, table) && !isLifted(spec.Rule, &hooks.Table{Rules: table.Rules, Quiet: table.Quiet}) {
			ids = append(ids, spec.Rule)
		}
	}
	return ids
}

// decisions reads a config's [rules], which have been checked.
func decisions(rules map[string]string) map[string]hooks.Decision {
	all := map[string]hooks.Decision{}
	for id, name := range rules {
		var d hooks.Decision
		if d.UnmarshalText([]byte(name)) == nil {
			all[id] = d
		}
	}
	return all
}

// scriptsDigest sums what a bundle's hooks run with: its manifest, the files in its folder, and its options.
func (s *Set) scriptsDigest(b *Bundle, p part, t Target) string {
	var listing strings.Builder
	for _, f := range p.files {
		if !safefs.Within(b.folder(t), f.Path) {
			continue
		}
		sum := f.SHA256
		if f.From == "" {
			sum = stamp.Sum(f.Data)
		}
		fmt.Fprintln(&listing, sum, hooks.InFolder(f.Path))
	}
	if listing.Len() == 0 {
		return ""
	}
	manifest, _ := b.lookUp(manifestName) // a plugin has its own among the files
	fmt.Fprintln(&listing, manifest.SHA256)
	options, _ := json.Marshal(s.Config.Options[b.Source.Name]) // they were checked to fit JSON
	return stamp.Sum(append(options, listing.String()...))
}
