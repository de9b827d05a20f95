package hooks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// RunHandler is the Run of a plugin's hook, whose row has a Handler.
const RunHandler = "handler"

// Handler is a command of a Claude Code plugin. The row's Dir is the plugin's root.
type Handler struct {
	Plugin string `json:"plugin"`
	// Revision changes when any file of the plugin does.
	Revision string `json:"revision,omitempty"`
	// Command is a line for /bin/sh or, with NoShell, a program that takes the row's Args.
	Command string `json:"command"`
	NoShell bool   `json:"no_shell,omitempty"`
	// Rewake runs the command in the background. Only a refusal then reaches the model,
	// with RewakeMessage in front of it.
	Rewake        bool   `json:"rewake,omitempty"`
	RewakeMessage string `json:"rewake_message,omitempty"`
	// Options names a file of the root with the user's options as a JSON object, if any are set.
	Options string `json:"options,omitempty"`
}

// StartsInBackground reports whether the event goes on without waiting for the hook. A Rewake
// hook is waited for in a headless run, which has no later turn to receive its result.
func (h Hook) StartsInBackground(e *Event) bool {
	rewakes := h.Handler != nil && h.Handler.Rewake
	return h.Async || rewakes && !e.Headless
}

// repeats reports whether two rows of one plugin would do the very same thing.
func (h Hook) repeats(other Hook) bool {
	if h.Handler == nil || other.Handler == nil {
		return false
	}
	sameTerms := h.If == other.If && h.Async == other.Async
	return sameTerms && *h.Handler == *other.Handler && slices.Equal(h.Args, other.Args)
}

// PluginData returns the folder in which a plugin keeps data across upgrades.
func PluginData(stateDir, plugin string) string {
	return filepath.Join(stateDir, "plugin-data", plugin)
}

// OptionText formats the value of a plugin's option as the plugin receives it.
func OptionText(value any) string {
	items, isList := value.([]any)
	if !isList {
		return fmt.Sprint(value)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ",")
}
