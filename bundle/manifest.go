package bundle

import (
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
)

// manifest is harness.toml.
type manifest struct {
	Name    string `koanf:"name"`
	Version string `koanf:"version"`
	// MinHarness is the oldest release that can install the bundle.
	MinHarness string `koanf:"min_harness"`
	// Requires lists the programs that its scripts call.
	Requires []string `koanf:"requires"`
	// Folders names the frontends whose folder is part of the bundle, besides those that isBundlePath
	// always accepts.
	Folders []string `koanf:"folders"`

	Hooks    []hookSpec       `koanf:"hook" toml:"hook"`
	Rules    []ruleScriptSpec `koanf:"rule"`
	Contexts []ruleScriptSpec `koanf:"context"`
	Settings []settingSpec    `koanf:"setting" toml:"setting"`

	Policies []settings.Policy `koanf:"policy"`
}

// ExplainHeader explains the tables that people confuse with those of a config. See tomlfile.Decode.
func (*manifest) ExplainHeader(header string) string {
	switch header {
	case "[rules]", "[[rules]]", "[rule]":
		return "a bundle's harness.toml has [[rule]], not " + header + ". " +
			"Write one [[rule]] for each rule that runs a script, or a [[policy]] for a rule that needs no script. " +
			"[rules] changes what built-in rules do, and belongs in your config.toml"
	case "[hooks]", "[[hooks]]", "[hook]":
		return "a bundle's harness.toml has [[hook]], not " + header + ". " +
			"Write one [[hook]] for each hook, with the keys name, on and run. " +
			"[hooks] turns hooks on or off, and belongs in your config.toml"
	}
	return ""
}

type hookSpec struct {
	Name      string   `koanf:"name"`
	On        []string `koanf:"on"`
	Matcher   string   `koanf:"matcher"`
	If        string   `koanf:"if"`
	Async     bool     `koanf:"async"`
	Run       string   `koanf:"run"`
	Args      []string `koanf:"args"`
	Timeout   float64  `koanf:"timeout"`
	OnFailure string   `koanf:"on_failure" toml:"on_failure"`
	Frontends scope    `koanf:"frontends"`
	// Presets names those in which the hook is on unless the config says otherwise.
	Presets scope `koanf:"presets"`
}

// failurePolicy reads a hook's on_failure, in the config's words or as a decision.
func failurePolicy(name string) (hooks.Decision, bool) {
	switch name {
	case "", "allow", "pass":
		return hooks.Pass, true
	case "ask":
		return hooks.Ask, true
	case "block", "deny":
		return hooks.Deny, true
	}
	return hooks.Pass, false
}

// settingSpec makes entries of the proposal conditional.
type settingSpec struct {
	Entries []string `koanf:"entries"`
	// The entries are proposed only if Hook is on, and only if Rule has not been relaxed. See isRelaxed.
	Hook string `koanf:"hook"`
	Rule string `koanf:"rule"`
	// Backup leaves the entries out of a frontend in which they would hide a hook's reason.
	Backup    bool  `koanf:"backup"`
	Frontends scope `koanf:"frontends"`
	Presets   scope `koanf:"presets"`
}

// scope is a list of names. An empty list covers every name.
type scope []string

func (s scope) covers(name string) bool { return len(s) == 0 || slices.Contains(s, name) }
