package claude

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/stamp"
)

// firstVersion gives the version of Claude Code from which an event is known.
// It comes from the changelog or, where marked, is the earliest release in which
// the event was seen, so it may be later than the truth but never earlier.
var firstVersion = map[string]string{
	"PreToolUse":           "1.0.38",
	"PostToolUse":          "1.0.38",
	"Notification":         "1.0.38",
	"Stop":                 "1.0.38",
	"SubagentStop":         "1.0.41",
	"PreCompact":           "1.0.48",
	"UserPromptSubmit":     "1.0.54",
	"SessionStart":         "1.0.62",
	"SessionEnd":           "1.0.85",
	"SubagentStart":        "2.0.43",
	"PermissionRequest":    "2.0.45",
	"PostToolUseFailure":   "2.0.56", // seen
	"Setup":                "2.1.10",
	"TeammateIdle":         "2.1.33",
	"TaskCompleted":        "2.1.33",
	"ConfigChange":         "2.1.49",
	"WorktreeCreate":       "2.1.50",
	"WorktreeRemove":       "2.1.50",
	"Elicitation":          "2.1.63", // seen
	"ElicitationResult":    "2.1.63", // seen
	"InstructionsLoaded":   "2.1.69",
	"PostCompact":          "2.1.76",
	"StopFailure":          "2.1.78",
	"CwdChanged":           "2.1.83",
	"FileChanged":          "2.1.83",
	"TaskCreated":          "2.1.84",
	"PermissionDenied":     "2.1.89",
	"UserPromptExpansion":  "2.1.116", // seen
	"PostToolBatch":        "2.1.118", // seen
	"MessageDisplay":       "2.1.152",
	"DirectoryAdded":       "2.1.219",
	"PreModelSwitch":       "2.1.251", // seen
	"PostModelSwitch":      "2.1.251", // seen
	"Interrupt":            "2.1.345", // seen
	"PreSkillShellCommand": "2.1.345", // seen
}

// EventsIn returns the hook events that a version of Claude Code, such as "2.1.63", knows. Versions
// before 2.1.101 ignore a whole settings file that names any other event. If version is not a valid
// version, all events are returned.
func (Frontend) EventsIn(version string) []string {
	return slices.DeleteFunc(protocol.EventNames(), func(event string) bool {
		return older(version, firstVersion[event])
	})
}

// forVersion leaves out the handlers of the events that a version does not know, and adds a note about
// them. Such a handler might make that version ignore the user's whole file.
func (f Frontend) forVersion(out frontend.Rendering, version string) frontend.Rendering {
	known := f.EventsIn(version)
	var kept []stamp.Entry
	var leftOut []string
	for _, e := range out.Entries {
		if e.Kind == stamp.Handler && !slices.Contains(known, eventOf(e)) {
			leftOut = append(leftOut, eventOf(e))
		} else {
			kept = append(kept, e)
		}
	}
	out.Entries = kept
	if len(leftOut) > 0 {
		out.Notes = append(out.Notes, fmt.Sprintf(
			"no hook is registered for %s, which Claude Code %s does not know; upgrade it, then install again",
			strings.Join(leftOut, ", "), version))
	}
	return out
}

// eventOf returns the event of a handler's entry, whose path is hooks.EVENT.
func eventOf(handler stamp.Entry) string { return handler.Path[1] }

// older reports whether version is a version, and comes before other.
func older(version, other string) bool {
	return semver.IsValid("v"+version) && semver.Compare("v"+version, "v"+other) < 0
}
