// Package codex is the adapter of Codex CLI. Its hooks are shell commands in
// hooks.json, and each runs only after the user has trusted it.
package codex

import (
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
)

const (
	frontendName = "codex"
	title        = "Codex CLI"
	folder       = ".codex"
	rootVar      = "CODEX_HOME"
	hooksFile    = "hooks.json"
	configFile   = "config.toml"
	// managedDir holds an administrator's settings.
	managedDir = "/etc/codex"
)

const (
	trustStep = "Codex skips a new or changed hook until you trust it: " +
		"restart `codex`, trust harness's hooks when it asks (or in /hooks), then run harness doctor"
	projectTrustStep = "Codex skips a project's hooks until you trust the folder and each new or changed hook: " +
		"restart `codex` there, trust both when it asks (or in /hooks), then run harness doctor --project"
)

// Frontend is Codex CLI.
type Frontend struct{}

// Facts describes Codex CLI.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: frontendName, Title: title, Program: "codex", Tested: "0.177.3",
		ProjectDir: folder, SkillsDir: "skills", SettingsFiles: []string{hooksFile},
		ConsentFiles: []string{configFile, "auth.json", "rules"},
		Events:       events(), MaxDeadline: (timeout - 10) * time.Second,
		Can: frontend.Abilities{
			Rewrite: true, Rules: frontend.RulesAfterHooks,
			Trust: trustStep, ProjectTrust: projectTrustStep, Limits: limits(),
		},
	}
}

func events() []string {
	return []string{
		hooks.SessionStart, hooks.UserPromptSubmit, hooks.PreToolUse, hooks.PermissionRequest, hooks.PostToolUse,
		hooks.Stop, eventname.SubagentStart, eventname.SubagentStop, eventname.PreCompact,
		eventname.PostCompact, eventname.Interrupt, eventname.SessionEnd,
	}
}

func limits() []frontend.Limit {
	return []frontend.Limit{
		{Event: hooks.PreToolUse, Text: "an ask is a refusal, and an allow does not skip Codex's own approval"},
		{Event: hooks.PreToolUse, Text: `"continue": false refuses the call but does not end the run`},
		{Event: hooks.PermissionRequest, Text: "an approval cannot change the call"},
		{Event: hooks.PostToolUse, Text: "a command's exit status is not given, and the run cannot be ended"},
		{Event: eventname.PreCompact, Text: "a hook can neither refuse the compaction nor add instructions to it"},
		{Event: eventname.Interrupt, Text: "hooks get 3 s"},
		{Event: eventname.SessionEnd, Text: "hooks get 3 s"},
	}
}

// Root returns $CODEX_HOME, else ~/.codex.
func (Frontend) Root(env frontend.Env) string {
	return env.Dir(rootVar, filepath.Join(env.Home, folder))
}

// Editor returns a strict editor: Codex ignores a file with a comment.
func (Frontend) Editor(path string) (edit.File, bool) {
	if path != hooksFile {
		return edit.File{}, false
	}
	check := func(doc json.RawMessage) error {
		_, err := parseHooks(doc)
		return err
	}
	return edit.File{Name: path, Format: edit.JSON, Seed: "{\n}\n", IsOurs: registration.IsOurs, Check: check}, true
}

// SandboxOn reports whether the settings leave the sandbox on. A flag of the session may overrule them.
func (f Frontend) SandboxOn(site frontend.Site) bool {
	isOn := true
	for _, c := range f.configsAt(site.Env, f.userRoot(site)) {
		if c.SandboxMode != "" {
			isOn = c.SandboxMode != "danger-full-access"
		}
	}
	return isOn
}

// userRoot returns the root whose config.toml holds the trust for a site.
func (f Frontend) userRoot(site frontend.Site) string {
	if site.Repo == "" {
		return site.Root
	}
	return f.Root(site.Env)
}

// IsControl reports whether a path holds settings, trust, instructions or code that Codex loads.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	p := control.NewPath(filepath.Clean(path))
	if p.IsSharedSkill() || p.IsIn(managedDir) || p.IsNamed("AGENTS.override.md") {
		return true
	}
	entries := []string{hooksFile, configFile, fallbackDir, ".env", "hooks", "rules", "skills", "agents", "plugins"}
	return p.IsConfig([]string{f.Root(env)}, folder, entries)
}
