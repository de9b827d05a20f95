//go:build frontends && linux

package frontends_test

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// The hook ends only after its call has run, so the frontend cannot have waited for it.
func TestAsyncHookReportsLater(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installTeam(m, `
[[hook]]
name = "late"
on = ["PreToolUse"]
if = "Bash(touch *)"
async = true
run = "hooks/late.sh"
`, map[string]string{
			"hooks/late.sh": `echo >> "$HOME/count"; until [ -e marker ]; do sleep 0.05; done; echo LATE-NEWS >&2; exit 2`,
		})
		// This call lasts until the session has a mailbox.
		m.Write("await.sh", `for i in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
	ls "$HOME"/.local/state/harness/*/*/mail/* && exit; sleep 0.5
done`)
		heard := m.Run(m.Shell("touch marker"), m.Shell("sh await.sh"), m.Shell("echo done"))
		ran(t, m, "marker", true)
		has(t, "what the model was told", heard.Context+strings.Join(heard.Results, "\n"), "reports: LATE-NEWS")
		if got := count(m); got != 1 {
			t.Errorf("the hook ran %d times, want once", got)
		}
	})
}
