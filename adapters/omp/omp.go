// Package omp is the adapter for oh-my-pi: an extension that forwards its
// events, and rules in its config.yml.
package omp

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
)

//go:embed harness-guards.js
var source string

const (
	title      = "oh-my-pi"
	projectDir = ".omp"
)

// Frontend is oh-my-pi.
type Frontend struct{}

// A project install hides its files from git, and so from the scan
// of extensions/, but hooks/pre/ is read whatever git ignores.
const (
	userFile    = "extensions/" + bridge.Name
	projectFile = "hooks/pre/" + bridge.ProjectName
)

// extension describes the adapter. It joins the whole source, so a tool call should not need it.
func extension() bridge.Adapter {
	return bridge.Adapter{
		Frontend: pifamily.OMP, Path: userFile, ProjectPath: projectFile,
		Source: pifamily.Source(source), Driver: pifamily.Driver(),
	}
}

// configNames lists the names of the settings file. The first that exists is read.
func configNames() []string { return []string{"config.yml", "config.yaml"} }

var limits = bridge.Limits(
	frontend.Limit{Event: eventname.SubagentStop, Text: "a subagent that ends without a result is not seen"},
	frontend.Limit{Event: eventname.SessionEnd, Text: "hooks get 2 s when the program exits"},
)

// Facts describes oh-my-pi.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: pifamily.OMP, Title: title, Program: "omp", Tested: "18.2.3",
		Plugins:    bundle.PluginSupport{CommandsDir: "commands", AgentsDir: "agents"},
		ProjectDir: projectDir, SkillsDir: "skills", SettingsFiles: configNames(),
		Adapters: []string{userFile, projectFile}, Events: bridge.Events(),
		MaxDeadline: 25 * time.Second, // oh-my-pi gives up on any handler after 30
		Can:         frontend.Abilities{Ask: true, Rewrite: true, Rules: frontend.RulesBeforeHooks, Limits: limits},
	}
}

// Root returns the agent folder. A profile beats PI_CODING_AGENT_DIR.
func (Frontend) Root(env frontend.Env) string {
	profile := cmp.Or(strings.TrimSpace(env.Getenv("OMP_PROFILE")), strings.TrimSpace(env.Getenv("PI_PROFILE")))
	if profile != "" && profile != "default" && filepath.IsLocal(profile) {
		return filepath.Join(base(env), "profiles", profile, "agent")
	}
	return env.Dir(pifamily.RootVariable, filepath.Join(base(env), "agent"))
}

// Owns reports whether a folder that pi would use too is oh-my-pi's.
func (Frontend) Owns(env frontend.Env, dir string) bool {
	return pifamily.Owner(env, dir) == pifamily.OMP
}

// base returns the folder that holds the default agent folder and the profiles.
func base(env frontend.Env) string {
	return filepath.Join(env.Home, cmp.Or(strings.TrimSpace(env.Getenv("PI_CONFIG_DIR")), projectDir))
}

// Editor returns the editor of the YAML config.
func (Frontend) Editor(path string) (edit.File, bool) {
	return editor(), slices.Contains(configNames(), path)
}

func editor() edit.File {
	return edit.File{Format: edit.YAML, IsDeny: func(item json.RawMessage) bool {
		return rules.Decision(conf.Text(conf.Get(item, "approval"))) == hooks.Deny
	}}
}

// SandboxOn is false: oh-my-pi has no sandbox.
func (Frontend) SandboxOn(frontend.Site) bool { return false }

// IsControl reports whether a path holds settings, instructions or code that oh-my-pi loads.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	entries := []string{
		"config.yml", "config.yaml", "settings.json", "models.yml", "models.yaml", "mcp.json", ".env",
		"AGENTS.md", "RULES.md", "SYSTEM.md", "APPEND_SYSTEM.md",
		"extensions", "hooks", "tools", "skills", "agents", "commands", "rules", "prompts", managedSkills,
	}
	roots := []string{f.Root(env), filepath.Join(base(env), "agent")}
	if rest, ok := strings.CutPrefix(path, base(env)+"/profiles/"); ok {
		profile, _, _ := strings.Cut(rest, "/")
		roots = append(roots, filepath.Join(base(env), "profiles", profile, "agent"))
	}
	return control.NewPath(path).IsConfig(roots, projectDir, entries)
}

// Probe prepares a shell call through the installed extension.
func (Frontend) Probe(req frontend.Request, command, scratch string) (frontend.Probe, error) {
	return extension().Probe(req, command, scratch)
}
