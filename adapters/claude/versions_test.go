package claude

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/protocol"
)

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func TestEveryEventHasAFirstVersion(t *testing.T) {
	if got := slices.Sorted(maps.Keys(firstVersion)); !slices.Equal(got, sorted(protocol.EventNames())) {
		t.Errorf("got %v, want %v", got, sorted(protocol.EventNames()))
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
		Frontend{}.Facts().Tested: protocol.EventNames(),
		"10.0.0":                  protocol.EventNames(),
		"":                        protocol.EventNames(),
		"dev":                     protocol.EventNames(),
	} {
		if got := (Frontend{}).EventsIn(version); !slices.Equal(sorted(got), sorted(want)) {
			t.Errorf("%q: got %v, want %v", version, got, want)
		}
	}
}
