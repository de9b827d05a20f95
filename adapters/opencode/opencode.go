// Package opencode is the adapter for OpenCode: a plugin that forwards its
// events, and rules in its opencode.json.
package opencode

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/settings/edit"
)

//go:embed harness-guards.js
var source string

//go:embed probe.js
var driver string

const (
	title      = "OpenCode"
	projectDir = ".opencode"
)

// Frontend is OpenCode.
type Frontend struct{}

func plugin() bridge.Adapter {
	return bridge.Adapter{
		Frontend: "opencode", Path: "plugins/" + bridge.Name, ProjectPath: "plugins/" + bridge.ProjectName,
		Source: source, Driver: driver,
	}
}

// Facts describes OpenCode.
func (Frontend) Facts() frontend.Facts {
	a := plugin()
	return frontend.Facts{
		Name: a.Frontend, Title: title, Program: "opencode", Tested: "1.19.5",
		ProjectDir: projectDir, SkillsDir: "skills", SettingsFiles: globalNames(),
		Adapters: []string{a.Path, a.ProjectPath}, Events: bridge.Events(),
	}
}

// Root returns the global config folder. OPENCODE_CONFIG_DIR only adds another.
func (Frontend) Root(env frontend.Env) string {
	return filepath.Join(env.Dir("XDG_CONFIG_HOME", filepath.Join(env.Home, ".config")), "opencode")
}

// Editor returns the editor of a config file. OpenCode allows comments in all of them.
func (Frontend) Editor(path string) (edit.File, bool) {
	return editor(), slices.Contains(globalNames(), path)
}

func editor() edit.File {
	return edit.File{
		Format: edit.JSONC,
		// OpenCode would rewrite a file that lacks the key.
		Seed:      "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n",
		Shorthand: func(path []string) bool { return len(path) > 0 && len(path) <= 2 && path[0] == "permission" },
		IsDeny:    isDeny,
	}
}

// isDeny reports whether a value is a deny, or a tool's rules that hold one.
func isDeny(value json.RawMessage) bool {
	return rules.Text(value) == "deny" || slices.ContainsFunc(rules.Members(value), func(m rules.Member) bool { return isDeny(m.Value) })
}

// SandboxOn is false: OpenCode has no sandbox.
func (Frontend) SandboxOn(frontend.Site) bool { return false }

// IsControl reports whether a path holds settings, instructions or code that OpenCode loads.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	if slices.Contains(localNames(), strings.ToLower(filepath.Base(path))) || path == env.Dir("OPENCODE_CONFIG", "") {
		return true
	}
	steers := []string{
		"config.json", "package.json", "node_modules", "hooks", "plugin", "plugins", "tool", "tools",
		"agent", "agents", "command", "commands", "mode", "modes", "skill", "skills",
	}
	root := f.Root(env)
	return bridge.Steers(path, []string{root, env.Dir("OPENCODE_CONFIG_DIR", root)}, projectDir, steers)
}

// Probe prepares a shell call through the installed plugin.
func (Frontend) Probe(req frontend.Request, command, scratch string) (frontend.Probe, error) {
	return plugin().Probe(req, command, scratch)
}
