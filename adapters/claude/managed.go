package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/version"
)

const (
	profileFile = "com.anthropic.claudecode.plist"
	// serverFile, in the user's root, is Claude Code's copy of the settings
	// from the organisation's server.
	serverFile = "remote-settings.json"
	// behaviorKey says whether a managed source applies alone or with the lower ones.
	behaviorKey = "managedSourcesBehavior"
)

// managedPaths says where an administrator's settings are on a machine.
type managedPaths struct {
	files string
	// profiles is the folder of device profiles, or "" on a system without them.
	profiles string
	// plutil is the program that reads a profile, or "" if none may be started.
	plutil string
}

// managedDir is where an administrator's settings files are.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func systemManagedPaths(startPrograms bool) managedPaths {
	paths := managedPaths{files: managedDir()}
	if runtime.GOOS == "darwin" {
		paths.profiles = "/Library/Managed Preferences"
		if startPrograms {
			paths.plutil = "/usr/bin/plutil"
		}
	}
	return paths
}

// readFiles returns the main managed file, and then the drop-in files.
func (p managedPaths) readFiles() []level {
	levels := []level{readManagedFile(filepath.Join(p.files, "managed-settings.json"))}
	dropIns := filepath.Join(p.files, "managed-settings.d")
	entries, _ := os.ReadDir(dropIns) // most machines have none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			levels = append(levels, readManagedFile(filepath.Join(dropIns, name)))
		}
	}
	return levels
}

// readManagedFile does not check values: in a managed file, Claude Code ignores only the invalid key.
func readManagedFile(path string) level {
	values, err := readJSON(path)
	if errors.Is(err, fs.ErrPermission) {
		err = nil // the content is unknown, and may well be valid
	}
	return level{path: path, source: managedFiles, values: values, err: err}
}

// readProfile returns the user's device profile, or else the machine's.
func (p managedPaths) readProfile(env frontend.Env) []level {
	if p.profiles == "" {
		return nil
	}
	for _, dir := range []string{filepath.Join(p.profiles, env.Getenv("USER")), p.profiles} {
		path := filepath.Join(dir, profileFile)
		if conf.Exists(path) {
			values, err := p.convert(env, path)
			return []level{{path: path, source: deviceProfile, values: values, unread: err != nil}}
		}
	}
	return nil
}

func (p managedPaths) convert(env frontend.Env, profile string) (object, error) {
	if p.plutil == "" {
		return nil, errors.ErrUnsupported
	}
	text, err := version.Run(env, nil, p.plutil, "-convert", "json", "-o", "-", profile)
	if err != nil {
		return nil, err
	}
	var values object
	err = unmarshal([]byte(text), &values)
	return values, err
}

// readServerCopy returns the server's settings as Claude Code last fetched them. Claude Code does not
// use them if it reaches the model through another provider than Anthropic.
func readServerCopy(site frontend.Site, lower []level) []level {
	path := filepath.Join(userRoot(site), serverFile)
	values, _ := readJSON(path) // Claude Code ignores a broken copy
	if len(values) == 0 {
		return nil
	}
	for _, provider := range []string{"BEDROCK", "VERTEX", "FOUNDRY", "MANTLE"} {
		if variableIn(site.Env, lower, "CLAUDE_CODE_USE_"+provider).isOn() {
			return nil
		}
	}
	if base := variableIn(site.Env, lower, "ANTHROPIC_BASE_URL").value; base != "" {
		address, err := url.Parse(base)
		if err != nil || address.Host != "api.anthropic.com" {
			return nil
		}
	}
	return []level{{path: path, source: server, values: values}}
}

// markOverridden marks the managed levels that do not apply. The highest source
// that sets anything applies alone, unless it asks to be merged with the rest.
func markOverridden(levels []level) {
	for _, top := range slices.Backward(levels) {
		if !top.managed() || !top.setsPolicy() {
			continue
		}
		for i, l := range levels {
			levels[i].overridden = l.managed() && l.source < top.source && top.values[behaviorKey] != "merge"
		}
		return
	}
}

func (l level) setsPolicy() bool {
	for key := range l.values {
		if key != behaviorKey && !strings.HasPrefix(key, "$") {
			return true
		}
	}
	return l.unread
}

// brokenManagedFiles finds the invalid managed files, which keep Claude Code from starting.
func brokenManagedFiles(levels []level) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range levels {
		if l.source == managedFiles && l.err != nil {
			findings = append(findings, frontend.Finding{
				Code:    "managed-settings-invalid",
				Problem: fmt.Sprintf("Claude Code cannot read its managed settings, and will not start: %v", l.err),
				Fix:     "ask your administrator to repair or remove " + l.path,
			})
		}
	}
	return findings
}
