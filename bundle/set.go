package bundle

import (
	"maps"
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
)

// Env is what bundles need to know of the machine and of the layers above.
type Env struct {
	Home string
	// Release is the version of the running harness. It is "" for a development
	// build, which satisfies any min_harness.
	Release string
	// Cache is the folder under which fetched bundles are kept.
	Cache string
	// State is harness's state folder.
	State string
	// Frontends lists the names of all frontends.
	Frontends []string
	// Events lists the events that some frontend has.
	Events []string
	// SettingsFiles and Adapters list the paths in a root that no bundle may take.
	SettingsFiles, Adapters []string
	// Reserved has those paths by frontend. For a frontend that it lists, it replaces the two fields above.
	Reserved map[string]Reserved
}

// Reserved is the paths in one frontend's root that no bundle may take.
type Reserved struct {
	SettingsFiles, Adapters []string
	// ConsentFiles hold the user's trust, logins or permissions.
	ConsentFiles []string
	Layout       hooks.Layout
}

// Set is the embedded bundle and those that a config names, under that config.
type Set struct {
	Config *settings.Config
	// Bundles has the embedded one first.
	Bundles []*Bundle

	env        Env
	subscribed []*subscribed
	// runByUserRoot is set by Carried: the user's own install runs this repository's hooks.
	runByUserRoot bool
}

// Open reads the bundles of a config, and reports every problem of the config
// and of the bundles at once. It never fetches or writes: see Complete.
func Open(config *settings.Config, env Env) (*Set, error) {
	builtin, err := Builtin()
	if err != nil {
		return nil, err
	}
	s := &Set{Config: config, Bundles: []*Bundle{builtin}, env: env}
	err = s.readSources()
	if s.isRepository() {
		s.separateLayers()
	}
	s.checkConfig()
	return s, tomlfile.Join(config.File.Err(), err)
}

// HookNames lists the hooks of all bundles, whether on or off.
func (s *Set) HookNames() []string {
	var names []string
	for _, b := range s.Bundles {
		names = append(names, b.HookNames()...)
	}
	if row, ok := PolicyRow(s.Config); ok {
		names = append(names, row.Name)
	}
	return names
}

// Enabled reports whether the config turns a hook on.
func (s *Set) Enabled(name string) bool {
	if on, isSet := s.Config.Hooks[name]; isSet {
		return on
	}
	if hooks.IsPolicyName(name) {
		return true
	}
	if spec, ok := s.find(name); ok {
		return s.inPreset(spec.Presets)
	}
	return slices.ContainsFunc(s.Bundles, func(b *Bundle) bool { return slices.Contains(b.HookNames(), name) })
}

// inPreset reports whether a manifest's list of presets includes the config's preset. "standard" also
// covers "quiet", which differs from it only in passing some built-in rules.
func (s *Set) inPreset(presets scope) bool {
	return presets.covers(s.Config.Preset) || s.Config.Preset == "quiet" && presets.covers("standard")
}

func (s *Set) find(name string) (hookSpec, bool) {
	for _, b := range s.Bundles {
		if i := slices.IndexFunc(b.manifest.Hooks, func(h hookSpec) bool { return h.Name == name }); i >= 0 {
			return b.manifest.Hooks[i], true
		}
	}
	return hookSpec{}, false
}

// checkConfig records the unknown names and invalid values in the config.
func (s *Set) checkConfig() {
	c := s.Config
	for i, name := range c.Frontends {
		c.Choice(tomlfile.Key{"frontends", i}, "frontend", name, s.env.Frontends...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Hooks)) {
		// A name may belong to a bundle that could not be read.
		if s.Complete() {
			c.Choice(tomlfile.Key{"hooks", name}, "hook", name, s.HookNames()...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		s.checkOptions(name)
	}
	for _, id := range slices.Sorted(maps.Keys(c.Rules)) {
		s.checkOverride(id)
	}
	checkPolicies(c.File, c.Policies, c.User == nil)
	if len(c.Settings.Skip) > 0 && s.Complete() {
		s.checkSkips(c.Settings.Skip)
	}
}

func (s *Set) checkOptions(name string) {
	c, key := s.Config, tomlfile.Key{"options", name}
	b, ok := guards.Find(name)
	known := s.HookNames()
	for _, bundle := range s.Bundles[1:] {
		known = append(known, bundle.Source.Name)
		if bundle.Source.Name != name {
			continue
		}
		if bundle.format.checkOptions(bundle, c.File, c.Options[name]) {
			return
		}
		if !ok {
			c.File.Problem(key, "the bundle %s has no options; remove this table", name)
			return
		}
	}
	if !ok && !s.Complete() {
		return // it may name a bundle that could not be read
	}
	if _, isTypo := suggest.Nearest(name, known); !isTypo && !slices.Contains(known, name) {
		c.File.Problem(key, "no hook or plugin is named %q; remove this table", name)
		return
	}
	if !c.Choice(key, "hook", name, known...) {
		return
	}
	if !ok || b.Options == nil {
		c.File.Problem(key, "the hook %s has no options; remove this table", name)
		return
	}
	c.File.CheckTable(key, c.Options[name], b.Options())
	if _, err := s.options(b); err != nil {
		c.File.Problem(key, "%v", err)
	}
}

func (s *Set) checkOverride(id string) {
	key := tomlfile.Key{"rules", id}
	rule, err := findRule(id)
	if err != nil {
		s.Config.File.Problem(key, "%v", err)
	} else if rule.Fixed && s.Config.Rules[id] != hooks.Deny.String() {
		s.Config.File.Problem(key,
			"the rule %s prevents catastrophic damage and cannot be overridden; remove this line", id)
	}
}
