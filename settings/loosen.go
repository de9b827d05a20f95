package settings

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
)

// Loosens reports whether a proposed setting may let the agent, or the bundle, do more without asking.
// Settings can run commands and redirect requests, and each release of Claude Code adds new ones. So
// every setting counts as loosening unless it is known to be safe.
func Loosens(e stamp.Entry) bool {
	return e.Noun == stamp.NounSetting && !Restricts(e) && !isHarmless(e)
}

// Restricts reports whether a proposed setting holds the agent back.
func Restricts(e stamp.Entry) bool {
	if e.Noun != stamp.NounSetting {
		return false
	}
	key := strings.TrimSuffix(strings.Join(append(slices.Clip(e.Path), e.Key), "."), ".")
	return slices.Contains(denyLists, key) || slices.Contains(strictValues[key], string(e.Value))
}

func isHarmless(e stamp.Entry) bool {
	return slices.ContainsFunc(harmless, func(key string) bool { return Names(key, e) })
}

// harmless lists the keys under which no value runs a program, sends data elsewhere,
// deletes any, instructs the model or grants a permission.
var harmless = []string{
	// What the terminal shows.
	"theme", "verbose", "editorMode", "showTurnDuration", "prefersReducedMotion", "terminalProgressBarEnabled",
	"spinnerTipsEnabled", "spinnerTipsOverride", "spinnerVerbs", "companyAnnouncements",
	// Which model answers, and how long it thinks.
	"model", "effortLevel", "alwaysThinkingEnabled",
	// Whether commits name the agent.
	"includeCoAuthoredBy",
}

// denyLists are the lists in which each item takes something away.
var denyLists = []string{
	"sandbox.filesystem.denyRead", "sandbox.filesystem.denyWrite", "sandbox.network.deniedDomains",
	"disabledMcpjsonServers", "deniedMcpServers",
}

// strictValues has, for each switch, the values in JSON that hold the agent back.
var strictValues = map[string][]string{
	// Prompts stay.
	"permissions.defaultMode":                  {`"default"`, `"plan"`, `"dontAsk"`},
	"permissions.disableBypassPermissionsMode": {`"disable"`},
	"skipDangerousModePermissionPrompt":        {"false"},
	"enableAllProjectMcpServers":               {"false"},
	// Hooks stay on.
	"disableAllHooks": {"false"},
	// The sandbox is on, and closed.
	"sandbox.enabled":                      {"true"},
	"sandbox.failIfUnavailable":            {"true"},
	"sandbox.allowUnsandboxedCommands":     {"false"},
	"sandbox.autoAllowBashIfSandboxed":     {"false"},
	"sandbox.enableWeakerNestedSandbox":    {"false"},
	"sandbox.enableWeakerNetworkIsolation": {"false"},
	"sandbox.network.allowAllUnixSockets":  {"false"},
	"sandbox.network.allowLocalBinding":    {"false"},
}
