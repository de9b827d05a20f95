// Package claude is the adapter of Claude Code, whose hooks are shell commands
// registered in its settings and whose events are the hook protocol itself.
package claude

import (
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/protocol/wire"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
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
		Plugins:    bundle.PluginSupport{Native: true, DataDir: "plugins/data", CommandsDir: "commands", AgentsDir: "agents"},
		ProjectDir: folder, SkillsDir: "skills",
		SettingsFiles: []string{sharedFile, localFile},
		Events:        protocol.EventNames(),
		Can:           frontend.Abilities{Ask: true, Rewrite: true, Rules: frontend.RulesAfterHooks},
	}
}

// Encode words an answer in the hook protocol.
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

// IsControl reports whether a path steers Claude Code. What it keeps beside
// its settings for the model to write (plans, memory, worktrees) does not.
// Case is ignored, as on the default file system of macOS.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	path = strings.ToLower(filepath.Clean(path))
	switch filepath.Base(path) {
	case "claude.md", "claude.local.md", ".mcp.json", ".claude.json", folder:
		return true
	}
	if strings.HasPrefix(path+"/", strings.ToLower(managedDir())+"/") {
		return true
	}
	if rest, ok := strings.CutPrefix(path+"/", strings.ToLower(f.Root(env))+"/"); ok && (rest == "" || steers(rest)) {
		return true
	}
	for rest, found := path, true; found; {
		if _, rest, found = strings.Cut(rest, "/"+folder+"/"); found && steers(rest) {
			return true
		}
		rest = "/" + rest
	}
	return false
}

// steers reports whether a path relative to a root is read as configuration.
func steers(rel string) bool {
	switch first, _, _ := strings.Cut(rel, "/"); first {
	case sharedFile, localFile, stamp.Name, "hooks", "agents", "commands", "skills", "rules", "plugins",
		"output-styles", "workflows", "routines", "scheduled_tasks.json":
		return true
	case "remote-settings.json", "remote-settings-helper-consent", "policy-limits.json": // an organisation's policy
		return true
	}
	return false
}
