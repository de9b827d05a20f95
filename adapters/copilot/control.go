package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// IsControl reports whether a path steers Copilot CLI. Most of .github does not, nor do the
// sessions and logs in the root. Case is ignored, as on the default file system of macOS.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	path = strings.ToLower(filepath.Clean(path)) + "/"
	if filepath.Base(path) == "agents.md" || strings.Contains(path, "/.agents/skills/") {
		return true
	}
	if strings.HasPrefix(path, managedDir+"/") {
		return true
	}
	rest, inRoot := strings.CutPrefix(path, strings.ToLower(f.Root(env))+"/")
	if inRoot && steersUser(rest) {
		return true
	}
	return slices.ContainsFunc(strings.Split(path, "/"+projectDir+"/")[1:], steersProject)
}

// steersUser takes a path relative to the user's root.
func steersUser(rel string) bool {
	switch first, _, _ := strings.Cut(rel, "/"); first {
	case "", "settings.json", stateFile, "permissions-config.json", serversFile, "lsp-config.json", "installed-plugins":
		return true
	default:
		return steersBoth(first)
	}
}

// steersProject takes a path relative to a project's root.
func steersProject(rel string) bool {
	switch first, _, _ := strings.Cut(rel, "/"); first {
	case "copilot", "mcp.json", "lsp.json":
		return true
	default:
		return steersBoth(first)
	}
}

func steersBoth(entry string) bool {
	switch entry {
	case hooksDir, hooks.BesideHooks.Folder(), stamp.Name:
		return true
	case "skills", "agents", "extensions", "instructions", "copilot-instructions.md":
		return true
	}
	return false
}
