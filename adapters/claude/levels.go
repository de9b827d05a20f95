package claude

import (
	"encoding/json"
	"fmt"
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

// A source is a kind of settings file.
type source int

// The sources, lowest precedence first. From managedFiles on they are an administrator's.
const (
	userSettings source = iota
	projectSettings
	localSettings
	managedFiles
	deviceProfile
	server
)

// level is one of the settings files that a session reads.
type level struct {
	path   string
	source source
	// values is nil if the file is absent or was not read, or if Claude Code ignores it because of err.
	values object
	err    error
	// unread is set for a file that is there, in a format that was not read.
	unread bool
	// overridden is set for a managed level that a higher source replaces.
	overridden bool
}

func (l level) managed() bool { return l.source >= managedFiles }

// object is decoded JSON.
type object = map[string]any

// lookup returns the value at a dotted key.
func lookup(o object, key string) (value any, ok bool) {
	for name := range strings.SplitSeq(key, ".") {
		value, ok = o[name]
		if !ok {
			return nil, false
		}
		o, _ = value.(object)
	}
	return value, true
}

// readLevels returns the settings of a session, lowest precedence first.
func readLevels(site frontend.Site, managed managedPaths) []level {
	var levels []level
	for _, l := range ownLevels(site) {
		if !slices.ContainsFunc(levels, func(lower level) bool { return lower.path == l.path }) {
			l.values, l.err = readSettings(l.path)
			levels = append(levels, l)
		}
	}
	levels = slices.Concat(levels, managed.readFiles(), managed.readProfile(site.Env))
	levels = append(levels, readServerCopy(site, levels)...)
	markOverridden(levels)
	return levels
}

// userRoot returns the user's root: the site's own, or for a project the one that its sessions also load.
func userRoot(site frontend.Site) string {
	if site.Repo != "" {
		return Frontend{}.Root(site.Env)
	}
	return site.Root
}

// ownLevels names the files of the user and the project. The project is where
// the session started; from a subdirectory, only the local file of the
// repository's top applies as well.
func ownLevels(site frontend.Site) []level {
	start := site.Dir("CLAUDE_PROJECT_DIR", site.Cwd)
	top := site.Repo
	if top != "" {
		if !safefs.Within(top, start) {
			start = top
		}
	} else if repo, ok := git.Find(start); ok {
		top = repo.Top
	}
	levels := []level{
		{path: filepath.Join(userRoot(site), sharedFile), source: userSettings},
		{path: filepath.Join(start, folder, sharedFile), source: projectSettings},
		{path: filepath.Join(start, folder, localFile), source: localSettings},
	}
	if top != "" {
		levels = append(levels, level{path: filepath.Join(top, folder, localFile), source: localSettings})
	}
	return levels
}

// readSettings reads a settings file. One invalid value makes Claude Code ignore all of it, and is an error here.
func readSettings(path string) (object, error) {
	values, err := readJSON(path)
	if err != nil {
		return nil, err
	}
	if err := checkSettings(values); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

// readJSON returns the object in a file, or nil if there is no file.
func readJSON(path string) (object, error) {
	data, err := safefs.ReadFile(path, maxSettings)
	if safefs.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var values object
	if json.Valid(data) && unmarshal(data, &values) == nil && values != nil {
		return values, nil
	}
	// The editor is slower, but takes a BOM or a blank file, and gives a position.
	data, err = edit.File{Name: path, Format: edit.JSON}.Read(data)
	if err != nil {
		return nil, err
	}
	if err := unmarshal(data, &values); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

// isTrue reports whether the highest level that gives a key a valid value makes it true.
func isTrue(levels []level, key string) bool {
	for _, l := range slices.Backward(levels) {
		value, _ := lookup(l.values, key)
		if on, valid := value.(bool); valid && !l.overridden {
			return on
		}
	}
	return false
}

// SandboxOn reports whether the settings enable the sandbox and the machine
// can provide it. On Linux without its two programs, commands run unconfined.
func (Frontend) SandboxOn(site frontend.Site) bool {
	return sandboxOn(site, systemManagedPaths(false), runtime.GOOS)
}

func sandboxOn(site frontend.Site, managed managedPaths, goos string) bool {
	on := isTrue(readLevels(site, managed), "sandbox.enabled")
	if !on || goos != "linux" {
		return on
	}
	_, bwrap := version.LookPath(site.Env, "bwrap")
	_, socat := version.LookPath(site.Env, "socat")
	return bwrap && socat
}
