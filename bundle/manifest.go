package bundle

import "slices"

// manifest is harness.toml.
type manifest struct {
	Name     string        `koanf:"name"`
	Version  string        `koanf:"version"`
	Hooks    []hookSpec    `koanf:"hook"`
	Settings []settingSpec `koanf:"setting"`
}

type hookSpec struct {
	Name      string   `koanf:"name"`
	On        []string `koanf:"on"`
	Matcher   string   `koanf:"matcher"`
	Run       string   `koanf:"run"`
	Args      []string `koanf:"args"`
	Timeout   float64  `koanf:"timeout"`
	OnFailure string   `koanf:"on_failure"`
	Frontends scope    `koanf:"frontends"`
	// Presets names those in which the hook is on unless the config says otherwise.
	Presets scope `koanf:"presets"`
}

// settingSpec makes entries of the proposal conditional.
type settingSpec struct {
	Entries []string `koanf:"entries"`
	// Hook must be on, and Rule must not be overridden.
	Hook      string `koanf:"hook"`
	Rule      string `koanf:"rule"`
	Frontends scope  `koanf:"frontends"`
	Presets   scope  `koanf:"presets"`
}

// scope is a list of names in which none means all.
type scope []string

func (s scope) covers(name string) bool { return len(s) == 0 || slices.Contains(s, name) }
