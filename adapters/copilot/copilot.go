// Package copilot is the adapter of GitHub Copilot CLI, whose hooks are shell
// commands in a JSON file. Its events resemble the hook protocol's, but its
// tools' arguments and the answers that it understands are its own.
package copilot

import (
	"path/filepath"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
)

const (
	name       = "copilot"
	title      = "Copilot CLI"
	projectDir = ".github"
	// hooksDir is the folder of a root below which Copilot CLI loads every JSON file.
	hooksDir         = "hooks"
	registrationPath = hooksDir + "/harness-guards.json"
)

// events lacks PermissionRequest. Copilot CLI has an event of that name, but raises it for calls
// that get no dialog, and not for a hook's own question.
func events() []string {
	return []string{
		hooks.PreToolUse, hooks.PostToolUse, eventname.PostToolUseFailure, eventname.Notification,
		hooks.UserPromptSubmit, hooks.SessionStart, eventname.SessionEnd, hooks.Stop,
		eventname.SubagentStart, eventname.SubagentStop, eventname.PreCompact,
	}
}

func limits() []frontend.Limit {
	return []frontend.Limit{
		{Event: hooks.PreToolUse, Text: `"allow" skips no permission prompt and "defer" is ignored`},
		{Event: hooks.PreToolUse, Text: `"continue": false refuses the call but does not end the run`},
		{Event: hooks.PostToolUse, Text: "a hook can add to the tool's output, but not replace it or end the run"},
		{Event: hooks.Stop, Text: "the event lacks last_assistant_message"},
		{Event: eventname.PreCompact, Text: "a hook can neither refuse the compaction nor add instructions"},
	}
}

// Frontend is GitHub Copilot CLI.
type Frontend struct{}

// Facts describes Copilot CLI.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: name, Title: title, Program: name, Tested: "1.0.102",
		CommonName: true, Signature: "GitHub Copilot", // AWS has a copilot too
		ProjectDir: projectDir, SkillsDir: "skills", Plugins: bundle.PluginSupport{AgentsDir: "agents"},
		Layout: hooks.BesideHooks, Adapters: []string{registrationPath}, Events: events(),
		SettingsFiles: []string{localSettings},
		ConsentFiles:  []string{stateFile, "settings.json", "permissions-config.json", "copilot"},
		Can: frontend.Abilities{
			Ask: true, Rewrite: true, Rules: frontend.NoRules, Limits: limits(),
			ProjectTrust: "Copilot CLI runs a project's own hooks only if you trust the folder; " +
				"it asks when it starts there",
		},
	}
}

// Root returns $COPILOT_HOME, else ~/.copilot.
func (Frontend) Root(env frontend.Env) string {
	return env.Dir("COPILOT_HOME", filepath.Join(env.Home, ".copilot"))
}

// SandboxOn is false, since an event does not say whether the session has a sandbox.
func (Frontend) SandboxOn(frontend.Site) bool { return false }

// IsControl reports whether Copilot CLI loads a path as settings, instructions or code. Most of
// .github does not count, nor do the sessions and logs in the user's root.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	p := control.NewPath(filepath.Clean(path))
	if p.IsNamed("AGENTS.md") || p.IsSharedSkill() || p.IsIn(managedDir) {
		return true
	}
	both := []string{
		hooksDir, hooks.BesideHooks.Folder(), "skills", "agents", "extensions",
		"instructions", "copilot-instructions.md", "copilot",
	}
	user := []string{
		"settings.json", stateFile, "permissions-config.json", serversFile, "lsp-config.json", "installed-plugins",
	}
	project := []string{"mcp.json", "lsp.json"}
	return p.IsInRoot(f.Root(env), append(user, both...)) || p.IsInProject(projectDir, append(project, both...))
}
