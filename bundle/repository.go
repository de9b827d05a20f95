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

// separateLayers limits what each layer of a repository's config can change. The user's config does
// not affect the repository's own hooks, and the repository's config cannot turn off built-in hooks or
// set their options.
func (s *Set) separateLayers() {
	c := s.Config
	for _, name := range slices.Sorted(maps.Keys(c.Hooks)) {
		builtin, isBuiltin := guards.Find(name)
		setByRepository := c.File.Has("hooks", name)
		switch {
		case !isBuiltin && !setByRepository:
			delete(c.Hooks, name)
		case isBuiltin && setByRepository && !c.Hooks[name]:
			s.disableGuard(builtin)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		_, isBuiltin := guards.Find(name)
		setByRepository := c.File.Has("options", name)
		isPlugin := slices.ContainsFunc(s.Bundles, func(b *Bundle) bool { return b.Source.Name == name })
		switch {
		case isBuiltin && setByRepository:
			c.File.Problem(tomlfile.Key{"options", name},
				"the options of the built-in hook %s are personal; move them to your own config", name)
		case !isBuiltin && !setByRepository && !isPlugin:
			delete(c.Options, name)
		}
	}
}

// disableGuard handles a repository's config that turns a built-in hook off. The hook stays on with
// its rules set to pass, so that catastrophic rules and the user's own settings still apply.
func (s *Set) disableGuard(guard hooks.Builtin) {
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

// Carried returns a copy of a repository's set, for when the user's own install runs the repository's
// hooks. That install already runs the built-in hooks, so the copy enables only those that the
// repository's config turns on.
func (s *Set) Carried() *Set {
	config := *s.Config
	config.Hooks = map[string]bool{}
	maps.Copy(config.Hooks, s.Config.Hooks)
	for _, name := range s.Bundles[0].HookNames() {
		config.Hooks[name] = config.Hooks[name] && config.File.Has("hooks", name)
	}
	set := *s
	set.Config, set.runByUserRoot = &config, true
	return &set
}

// addLayers separates the user's rules from the repository's in a table, and records what the table
// runs for other roots.
func (s *Set) addLayers(table *hooks.Table, t Target) {
	table.Layered, table.Repository, table.Carried = true, s.isRepository(), s.runByUserRoot
	table.Carries = table.Beyond(t.Projects)
	if !s.isRepository() {
		return
	}
	table.ProjectRules, table.Rules = table.Rules, decisions(s.Config.User.Rules)
	table.Lifts = s.relaxedBackups(table)
	if s.runByUserRoot {
		table.Rules = nil // the user's table has them, and their policies
		return
	}
	row, hasPolicies := PolicyRow(s.Config.User)
	if on, isSet := s.Config.User.Hooks[row.Name]; hasPolicies && (on || !isSet) {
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

// relaxedBackups lists the rules that a repository relaxes and that a proposed setting backs up.
func (s *Set) relaxedBackups(table *hooks.Table) (ids []string) {
	usersTable := &hooks.Table{Rules: table.Rules, Quiet: table.Quiet}
	for _, spec := range s.Bundles[0].manifest.Settings {
		if isRelaxed(spec.Rule, table) && !isRelaxed(spec.Rule, usersTable) {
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
