package guards

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
)

func TestADriftCheckThatDoesNotFinishSaysSo(t *testing.T) {
	never := make(chan string)
	defer close(never)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for cause, c := range map[string]struct {
		ctx   context.Context
		drift func() string
	}{
		"it ran out of time": {ended, func() string { return <-never }},
		"internal error":     {t.Context(), func() string { panic("broken") }},
	} {
		d := hooks.Dispatcher{Table: &hooks.Table{}, Host: &hooks.Host{Drift: c.drift}, Builtin: Find}
		hook := hooks.Hook{Name: "install-drift", Run: hooks.RunBuiltin}
		answer := d.Run(c.ctx, &hooks.Event{Name: hooks.SessionStart}, hook)
		for _, text := range []string{answer.Message, answer.Context} {
			if !strings.Contains(text, cause) || !strings.Contains(text, "run: harness status") {
				t.Errorf("after %q, the warning is %q", cause, text)
			}
		}
	}
}

func TestTheGuardrailsWorkGrowsInLineWithACommand(t *testing.T) {
	home := t.TempDir()
	host := &hooks.Host{
		Home: home, Getenv: func(string) string { return "" }, IsControl: func(string) bool { return false },
	}
	d := hooks.Dispatcher{Table: &hooks.Table{}, Host: host, Builtin: Find}
	for _, step := range []string{" | tee b%d", " | cat .env.%d", "; v%d=1"} {
		allocations := func(n int) float64 {
			var line strings.Builder
			for i := range n {
				fmt.Fprintf(&line, step, i)
			}
			e := &hooks.Event{Name: hooks.PreToolUse, Cwd: home, Tool: "Bash", Command: "cat a" + line.String()}
			hook := hooks.Hook{Name: "guardrail", Run: hooks.RunBuiltin}
			return testing.AllocsPerRun(1, func() { d.Run(t.Context(), e, hook) })
		}
		if few, many := allocations(100), allocations(1000); many > 13*few || many < 3*few {
			t.Errorf("%q: 100 steps make %v allocations, and 1,000 make %v", step, few, many)
		}
	}
}
