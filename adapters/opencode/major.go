package opencode

import (
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/stamp/safefs"
)

// major is a major version of OpenCode. The two share a command and a config
// folder, but differ in their tools, rules and off switches.
type major int

const (
	unknownVersion major = iota
	version1
	// version2 includes any later version.
	version2
)

// majorOf reads a version such as "1.19.5", or only its first number.
func majorOf(text string) major {
	switch first, _, _ := strings.Cut(text, "."); first {
	case "":
		return unknownVersion
	case "0", "1":
		return version1
	}
	return version2
}

// installedMajor tells which version the user runs. Unless thorough is set, it starts no program, and
// relies on the paths and files that each version leaves.
func (f Frontend) installedMajor(env frontend.Env, thorough bool) major {
	// The plugin sets this for the hooks of a session.
	if running := majorOf(env.Getenv("HARNESS_OPENCODE_MAJOR")); running != unknownVersion {
		return running
	}
	program, found := version.LookPath(env, name)
	if found {
		switch path := safefs.Resolve(program); {
		case strings.Contains(path, "/node_modules/@opencode/cli"):
			return version2
		case strings.Contains(path, "/node_modules/opencode-"):
			return version1
		}
	}
	if thorough {
		if _, number := version.Installed(env, f.Facts()); number != "" {
			return majorOf(number)
		}
	}
	if conf.Exists(filepath.Join(f.globalFolder(env, version2), "service.json")) {
		return version2
	}
	return unknownVersion
}
