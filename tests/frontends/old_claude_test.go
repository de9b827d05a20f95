//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// The old release ignores a whole settings file over one event, key or value that it does not
// accept. So the user's hook runs only if it accepts all that harness can write.
func TestStrictKeepsTheUsersHooksInAnOldClaudeCode(t *testing.T) {
	t.Parallel()
	m := newProbed(t, rig.Claude)
	m.UseOldClaude()
	m.Write(claudeSettings, `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"touch own-hook"}]}]}}`)
	m.Configure("preset = \"strict\"\non_failure = \"block\"\n")

	plan := m.Harness("install", "--apply")
	got := m.RunOldClaude(m.Shell(probe))

	has(t, "the plan", plan, "StopFailure", "2.1.63")
	has(t, "the settings", m.Exec("cat", m.Path(claudeSettings)), "onFailure", "WorktreeCreate", "excludedCommands")
	ran(t, m, "own-hook", true)
	has(t, "the result", got.Results[0], "no-blind-stage")
}
