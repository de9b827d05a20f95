// Package settings reads the user's config and the settings that bundles propose.
package settings

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

// Presets lists the presets, the default first.
func Presets() []string { return []string{"standard", "quiet", "strict"} }

// Signals lists the scores that a judge returns.
func Signals() []string {
	return []string{"destructive", "credentials", "blast_radius", "intent_mismatch"}
}

// Config is what the user wants, with defaults filled in.
type Config struct {
	Preset    string                    `koanf:"preset"`
	Frontends []string                  `koanf:"frontends"`
	Workspace string                    `koanf:"workspace"`
	OnFailure string                    `koanf:"on_failure"`
	Ask       string                    `koanf:"ask"`
	Keep      []string                  `koanf:"keep"`
	Hooks     map[string]bool           `koanf:"hooks"`
	Options   map[string]map[string]any `koanf:"options"`
	Rules     map[string]string         `koanf:"rules"`
	Settings  Proposals                 `koanf:"settings"`
	Vars      map[string]any            `koanf:"vars"`
	Judge     *Judge                    `koanf:"judge"`
	Bundles   []Subscription            `koanf:"bundle"`
	Policies  []Policy                  `koanf:"policy" json:",omitempty"`
	// IgnoreProjects lists the repositories whose config session start does not mention.
	IgnoreProjects []string `koanf:"ignore_projects" json:",omitempty"`

	// User is set only in a repository's config. It is the user's own config, which this one is layered
	// over.
	User *Config `koanf:"-" json:"-"`
	// Source has the file's path and a checksum of its values.
	Source stamp.Source `koanf:"-" json:"-"`
	// File collects the config's problems. Callers add those that only the bundles can reveal, such as an
	// unknown hook.
	File *tomlfile.File `koanf:"-" json:"-"`
}

// Proposals is the [settings] table, which controls the settings that bundles propose.
type Proposals struct {
	// Skip lists entries to leave out, by label.
	Skip []string `koanf:"skip"`
}

// Judge is a program that reads a prompt on standard input and prints an answer.
type Judge struct {
	Command []string `koanf:"command" json:"command"`
	// Timeout is in seconds.
	Timeout    float64            `koanf:"timeout" json:"timeout,omitempty"`
	Thresholds map[string]float64 `koanf:"thresholds" json:"thresholds,omitempty"`
}

// Load reads the config at path, which need not exist if it is optional. It returns an error only if
// the file cannot be read or parsed. Invalid values are collected in the config's File, so that the
// caller can add its own problems and report all of them with File.Err.
func Load(path string, optional bool) (*Config, error) {
	if _, err := safefs.Target(path); err != nil {
		return nil, err
	}
	data, err := safefs.ReadFile(path, tomlfile.MaxSize)
	if err != nil && (!optional || !safefs.Absent(err)) {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return Parse(path, data, optional)
}

// Parse is Load for the text of a config.
func Parse(path string, data []byte, optional bool) (*Config, error) {
	c := withDefaults()
	file, err := tomlfile.Decode(path, data, (*configFile)(c))
	if err != nil {
		return nil, err
	}
	c.File = file
	c.check()
	values, err := json.Marshal(c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.Source = stamp.Source{Path: path, SHA256: stamp.Sum(values), Optional: optional}
	return c, nil
}

// configFile is a Config as tomlfile.Decode sees it. The type keeps ExplainHeader out of Config's API.
type configFile Config

// ExplainHeader explains the tables that people confuse with those of a bundle's manifest.
func (*configFile) ExplainHeader(header string) string {
	switch header {
	case "[[rules]]", "[[rule]]", "[rule]":
		return "a config has [rules], not " + header + ". " +
			`To change what a built-in rule does, write a line such as "stage.all" = "ask" under [rules]. ` +
			"To add a rule of your own, write a [[policy]] here. " +
			"A [[rule]] runs a script, and belongs in a bundle's harness.toml; harness bundle new creates one"
	case "[[hooks]]", "[[hook]]", "[hook]":
		return "a config has [hooks], not " + header + ". " +
			"To turn a hook on or off, write a line such as no-blind-stage = false under [hooks]. " +
			"A [[hook]] defines a new hook, and belongs in a bundle's harness.toml; harness bundle new creates one"
	}
	return ""
}

func withDefaults() *Config {
	return &Config{Preset: Presets()[0], Workspace: "~/Research", OnFailure: "allow", Ask: "prompt"}
}

// isRooted reports whether a path starts at / or at the home.
func isRooted(path string) bool { return filepath.IsAbs(path) || tilde.Has(path) }

// WorkspaceIn returns the workspace as an absolute path.
func (c *Config) WorkspaceIn(home string) string {
	return filepath.Clean(tilde.Expand(c.Workspace, home))
}

// Choice records a problem unless the value at key is one of the known ones.
func (c *Config) Choice(key tomlfile.Key, noun, value string, known ...string) bool {
	if slices.Contains(known, value) {
		return true
	}
	c.File.Problem(key, "unknown %s %q; %s", noun, value, suggest.Hint(value, known))
	return false
}

func (c *Config) check() {
	c.Choice(tomlfile.Key{"preset"}, "preset", c.Preset, Presets()...)
	c.Choice(tomlfile.Key{"on_failure"}, "on_failure value", c.OnFailure, "allow", "block")
	c.Choice(tomlfile.Key{"ask"}, "ask value", c.Ask, "prompt", "deny")
	if !isRooted(c.Workspace) {
		c.File.Problem(tomlfile.Key{"workspace"}, "the workspace %q is relative; start it with / or ~/", c.Workspace)
	}
	for i, path := range c.Keep {
		if !fs.ValidPath(path) {
			c.File.Problem(tomlfile.Key{"keep", i},
				"%q is not relative to the install's root; write it as harness status shows it", path)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.Rules)) {
		c.Choice(tomlfile.Key{"rules", id}, "decision", c.Rules[id], "pass", "ask", "deny")
	}
	c.checkSubscriptions()
	c.checkIgnoredProjects()
	if c.Judge != nil {
		c.checkJudge()
	}
}

func (c *Config) checkJudge() {
	const defaultTimeout, longestTimeout = 15, 300
	j := c.Judge
	if len(j.Command) == 0 || j.Command[0] == "" {
		c.File.Problem(tomlfile.Key{"judge", "command"},
			`the judge has no command; give one, as in command = ["my-judge"]`)
	}
	if j.Timeout == 0 {
		j.Timeout = defaultTimeout
	}
	if j.Timeout < 0 || j.Timeout > longestTimeout {
		c.File.Problem(tomlfile.Key{"judge", "timeout"},
			"the timeout is out of range; use at most %d seconds", longestTimeout)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Thresholds)) {
		key := tomlfile.Key{"judge", "thresholds", name}
		if c.Choice(key, "signal", name, Signals()...) && j.Thresholds[name] < 0 {
			c.File.Problem(key, "the threshold is negative; use 0 or more")
		}
	}
}
