package claude

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func TestEveryEventHasAFirstVersion(t *testing.T) {
	if got := slices.Sorted(maps.Keys(firstVersion)); !slices.Equal(got, sorted(events)) {
		t.Errorf("got %v, want %v", got, sorted(events))
	}
}

// The lists for 2.0.56 and 2.1.63 are those in the releases themselves.
func TestEventsIn(t *testing.T) {
	early := strings.Fields(`PreToolUse PostToolUse PostToolUseFailure Notification UserPromptSubmit SessionStart
		SessionEnd Stop SubagentStart SubagentStop PreCompact PermissionRequest`)
	later := strings.Fields(`Setup TeammateIdle TaskCompleted Elicitation ElicitationResult ConfigChange
		WorktreeCreate WorktreeRemove`)
	for version, want := range map[string][]string{
		"1.0.37":                  nil,
		"2.0.56":                  early,
		"2.1.63":                  slices.Concat(early, later),
		Frontend{}.Facts().Tested: events,
		"10.0.0":                  events,
		"":                        events,
		"dev":                     events,
	} {
		if got := (Frontend{}).EventsIn(version); !slices.Equal(sorted(got), sorted(want)) {
			t.Errorf("%q: got %v, want %v", version, got, want)
		}
	}
}
