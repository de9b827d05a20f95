package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxSettings = 8 << 20

// level is one of the settings files that a session reads.
type level struct {
	path    string
	managed bool
	// values is nil if the file is absent, or if Claude Code ignores it for fault.
	values object
	fault  error
}

// object is decoded JSON.
type object = map[string]any

// lookup returns the value at a dotted key.
func lookup(o object, key string) (value any, ok bool) {
	for name := range strings.SplitSeq(key, ".") {
		if value, ok = o[name]; !ok {
			return nil, false
		}
		o, _ = value.(object)
	}
	return value, true
}

// managedDir is where an administrator's settings are.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// readLevels returns the settings of a session, lowest precedence first.
func readLevels(site frontend.Site, managed string) []level {
	var levels []level
	for _, path := range ownPaths(site) {
		if !slices.ContainsFunc(levels, func(l level) bool { return l.path == path }) {
			levels = append(levels, readLevel(path, false))
		}
	}
	levels = append(levels, readLevel(filepath.Join(managed, "managed-settings.json"), true))
	dropIns := filepath.Join(managed, "managed-settings.d")
	entries, _ := os.ReadDir(dropIns) // most machines have none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			levels = append(levels, readLevel(filepath.Join(dropIns, name), true))
		}
	}
	return levels
}

// ownPaths lists the files of the user and the project. The project is where
// the session started; from a subdirectory, only the local file of the
// repository's top applies as well.
func ownPaths(site frontend.Site) []string {
	user, start := site.Root, site.Dir("CLAUDE_PROJECT_DIR", site.Cwd)
	top := site.Repo
	if top != "" {
		user = Frontend{}.Root(site.Env)
		if !safefs.Within(top, start) {
			start = top
		}
	} else if repo, ok := git.Find(start); ok {
		top = repo.Top
	}
	paths := []string{filepath.Join(user, sharedFile), filepath.Join(start, folder, sharedFile), filepath.Join(start, folder, localFile)}
	if top != "" {
		paths = append(paths, filepath.Join(top, folder, localFile))
	}
	return paths
}

func readLevel(path string, managed bool) level {
	values, err := readSettings(path)
	return level{path: path, managed: managed, values: values, fault: err}
}

func readSettings(path string) (object, error) {
	data, err := safefs.ReadFile(path, maxSettings)
	if safefs.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var values object
	if !json.Valid(data) || unmarshal(data, &values) != nil || values == nil {
		// The editor is slower, but takes a BOM or a blank file, and gives a position.
		if data, err = (edit.File{Name: path, Format: edit.JSON}).Read(data); err != nil {
			return nil, err
		}
		err = unmarshal(data, &values)
	}
	if err == nil {
		err = checkSettings(values)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

// winner returns the level that decides a key, if it makes it true.
func winner(levels []level, key string) (level, bool) {
	for _, l := range slices.Backward(levels) {
		if value, ok := lookup(l.values, key); ok {
			return l, value == true
		}
	}
	return level{}, false
}

// SandboxOn reports whether the settings enable the sandbox and the machine
// can provide it. On Linux without its two programs, commands run unconfined.
func (Frontend) SandboxOn(site frontend.Site) bool {
	return sandboxOn(site, managedDir(), runtime.GOOS)
}

func sandboxOn(site frontend.Site, managed, goos string) bool {
	if _, on := winner(readLevels(site, managed), "sandbox.enabled"); !on || goos != "linux" {
		return on
	}
	_, bwrap := version.LookPath(site.Env, "bwrap")
	_, socat := version.LookPath(site.Env, "socat")
	return bwrap && socat
}
