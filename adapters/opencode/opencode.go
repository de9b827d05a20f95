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
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
)

// The modules of the plugin.
var (
	//go:embed plugin/shared.js
	sharedJS string
	//go:embed plugin/version1.js
	version1JS string
	//go:embed plugin/dialogs2.js
	dialogs2JS string
	//go:embed plugin/guardrail2.js
	guardrail2JS string
	//go:embed plugin/version2.js
	version2JS string
	//go:embed plugin/index.js
	indexJS string
)

//go:embed probe.js
var driver string

const (
	name          = "opencode"
	title         = "OpenCode"
	projectDir    = ".opencode"
	userPlugin    = "plugins/" + bridge.Name
	projectPlugin = "plugins/" + bridge.ProjectName
)

// Frontend is OpenCode.
type Frontend struct{}

func plugin() bridge.Adapter {
	return bridge.Adapter{
		Frontend: name, Path: userPlugin, ProjectPath: projectPlugin, Driver: driver,
		Source: strings.Join([]string{sharedJS, version1JS, dialogs2JS, guardrail2JS, version2JS, indexJS}, "\n"),
	}
}

var limits = bridge.Limits(
	frontend.Limit{Event: hooks.PreToolUse, Text: `"ask" is a refusal for any tool but the shell in version 1`},
	frontend.Limit{Event: hooks.Stop, Text: "there is no transcript to read"},
	frontend.Limit{Event: hooks.Stop, Text: "version 1's `opencode run` exits before a refusal can take effect"},
	frontend.Limit{Event: eventname.SubagentStop, Text: "version 1 does not report a subagent in the background"},
	frontend.Limit{Event: eventname.PreCompact, Text: "a hook cannot refuse the compaction"},
	frontend.Limit{Event: eventname.SessionEnd, Text: "version 2 sends it when a session is deleted or unloaded"},
)

// Facts describes OpenCode.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: name, Title: title, Program: name, Tested: "1.19.5", AlsoTested: []string{"2.2.5"},
		Plugins: bundle.PluginSupport{
			CommandsDir: "commands", AgentsDir: "agents", AgentKeys: map[string]string{"mode": "subagent"},
		},
		ProjectDir: projectDir, SkillsDir: "skills", SettingsFiles: globalNames(),
		Adapters: []string{userPlugin, projectPlugin}, Events: bridge.Events(),
		Can: frontend.Abilities{Ask: true, Rewrite: true, Rules: frontend.RulesAfterHooks, Limits: limits},
	}
}

// Root returns the global config folder. OPENCODE_CONFIG_DIR plays no part: in
// version 1 it only adds a folder. Where it replaces this one, Inspect says so.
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
		AsItem:    asItem,
	}
}

// isDeny reports whether a value is a deny, or an object that holds one: a tool's rules, or an item of the list.
func isDeny(value json.RawMessage) bool {
	if conf.Text(value) == "deny" {
		return true
	}
	return slices.ContainsFunc(conf.Members(value), func(m conf.Member) bool { return isDeny(m.Value) })
}

// SandboxOn is false: OpenCode has no sandbox.
func (Frontend) SandboxOn(frontend.Site) bool { return false }

// IsControl reports whether a path holds settings, instructions or code that OpenCode loads.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	if slices.Contains(localNames(), strings.ToLower(filepath.Base(path))) || path == env.Dir("OPENCODE_CONFIG", "") {
		return true
	}
	entries := []string{
		"config.json", "package.json", "node_modules", "hooks", "plugin", "plugins", "tool", "tools",
		"agent", "agents", "command", "commands", "mode", "modes", "skill", "skills",
		"cli.json", "service.json",
	}
	root := f.Root(env)
	return control.NewPath(path).IsConfig([]string{root, env.Dir("OPENCODE_CONFIG_DIR", root)}, projectDir, entries)
}

// Probe prepares a shell call through the installed plugin.
func (Frontend) Probe(req frontend.Request, command, scratch string) (frontend.Probe, error) {
	return plugin().Probe(req, command, scratch)
}
