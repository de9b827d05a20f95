package settings

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
)

// Loosens reports whether a proposed setting lets the agent do more without asking.
func Loosens(e stamp.Entry) bool { return leaning(e) > 0 }

// Restricts reports whether a proposed setting holds the agent back.
func Restricts(e stamp.Entry) bool { return leaning(e) < 0 }

// leaning is 1 for a setting that loosens, -1 for one that restricts, else 0.
func leaning(e stamp.Entry) int {
	if e.Noun != "setting" {
		return 0
	}
	key, value := strings.TrimSuffix(strings.Join(append(slices.Clip(e.Path), e.Key), "."), "."), string(e.Value)
	looseIf := func(loose bool) int {
		if loose {
			return 1
		}
		return -1
	}
	name := key[strings.LastIndexByte(key, '.')+1:]
	switch key {
	case "permissions.defaultMode":
		return looseIf(!slices.Contains([]string{`"default"`, `"plan"`, `"dontAsk"`}, value))
	case "permissions.disableBypassPermissionsMode":
		return -1
	case "sandbox.enabled", "sandbox.failIfUnavailable":
		return looseIf(value == "false")
	case "disableAllHooks", "enableAllProjectMcpServers", "skipDangerousModePermissionPrompt":
		return looseIf(value != "false")
	case "permissions.additionalDirectories", "enabledMcpjsonServers":
		return 1
	}
	// Whatever else is said about the sandbox opens it, unless it is a denial.
	if strings.HasPrefix(key, "sandbox.") {
		return looseIf(!strings.HasPrefix(name, "den") && value != "false")
	}
	return 0
}
