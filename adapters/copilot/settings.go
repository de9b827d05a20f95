package copilot

import (
	"encoding/json"
	"path/filepath"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/settings/edit"
)

const (
	// localSettings is relative to a project's root.
	localSettings = "copilot/settings.local.json"
	// claudeDir holds a project's settings for Claude Code, which Copilot CLI reads too.
	claudeDir = ".claude"
)

// Editor returns the editor of a project's local settings. The user's are never edited.
func (Frontend) Editor(path string) (edit.File, bool) {
	return edit.File{Name: path, Format: edit.JSONC, Seed: "{\n}\n"}, path == localSettings
}

// projectTop returns the folder whose settings a session at a site reads.
func projectTop(site frontend.Site) string {
	if site.Repo != "" {
		return site.Repo
	}
	if repo, found := git.Find(site.Cwd); found {
		return repo.Top
	}
	return site.Cwd
}

// projectSettings lists a project's settings files, the strongest first.
func projectSettings(top string) []string {
	return []string{
		filepath.Join(top, projectDir, localSettings),
		filepath.Join(top, projectDir, "copilot", "settings.json"),
		filepath.Join(top, claudeDir, "settings.local.json"),
		filepath.Join(top, claudeDir, "settings.json"),
	}
}

// readSetting returns the value of a key in a JSON file that may have comments, or nil.
func readSetting(path, key string) json.RawMessage {
	return conf.Get(conf.Read(edit.File{Format: edit.JSONC}, path), key)
}
