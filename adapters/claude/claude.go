// Package claude is the adapter of Claude Code, whose hooks are shell commands
// registered in its settings and whose events are the hook protocol itself.
package claude

import (
	"path/filepath"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/protocol/wire"
	"github.com/hookharness/harness/settings/edit"
)

const (
	frontendName = "claude"
	folder       = ".claude"
	sharedFile   = "settings.json"
	localFile    = "settings.local.json"
)

// Frontend is Claude Code.
type Frontend struct{}

// Facts describes Claude Code.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: frontendName, Title: "Claude Code", Program: "claude", Tested: "2.1.358",
		Plugins: bundle.PluginSupport{
			Native: true, DataDir: "plugins/data", CommandsDir: "commands", AgentsDir: "agents",
		},
		ProjectDir: folder, SkillsDir: "skills",
		SettingsFiles: []string{sharedFile, localFile},
		Events:        protocol.EventNames(),
		Can:           frontend.Abilities{Ask: true, Rewrite: true, Rules: frontend.RulesAfterHooks},
	}
}

// Encode returns an answer in the format of the hook protocol.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	return frontend.Reply(wire.Write(e, a))
}

// Root returns $CLAUDE_CONFIG_DIR, else ~/.claude.
func (Frontend) Root(env frontend.Env) string {
	return env.Dir("CLAUDE_CONFIG_DIR", filepath.Join(env.Home, folder))
}

// Editor returns a strict editor: Claude Code ignores a file with a comment.
func (Frontend) Editor(path string) (edit.File, bool) {
	if path != sharedFile && path != localFile {
		return edit.File{}, false
	}
	return edit.File{Name: path, Format: edit.JSON, Seed: "{\n}\n", IsOurs: isOurs, Check: checkDocument}, true
}

// settingsFile names the file of a root that holds the registration.
func settingsFile(site frontend.Site) string {
	if site.Repo != "" {
		return localFile
	}
	return sharedFile
}

// IsControl reports whether Claude Code loads a path as settings, instructions or code. The folders
// beside its settings that the model is meant to write to (plans, memory, worktrees) do not count.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	p := control.NewPath(filepath.Clean(path))
	if p.IsNamed("CLAUDE.md", "CLAUDE.local.md", ".mcp.json", ".claude.json", folder) || p.IsIn(managedDir()) {
		return true
	}
	entries := []string{
		sharedFile, localFile, "hooks", "agents", "commands", "skills", "rules", "plugins",
		"output-styles", "workflows", "routines", "scheduled_tasks.json",
		serverFile, "remote-settings-helper-consent", "policy-limits.json", // an organisation's policy
	}
	return p.IsInRoot(f.Root(env), entries) || p.IsInProject(folder, entries)
}
