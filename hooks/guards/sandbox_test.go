package guards_test

import (
	"testing"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
)

func TestSandboxIsAskedAboutOnlyAfterAFinding(t *testing.T) {
	for _, c := range []struct {
		command    string
		direct, on bool
		want       hooks.Decision
		questions  int
	}{
		{command: "cd x && gh pr list", on: true, want: hooks.Deny, questions: 1},
		{command: "cd x && gh pr list", want: hooks.Pass, questions: 1},
		{command: "cd x && gh pr list", direct: true, want: hooks.Deny},
		{command: "cd /app && gh pr list", on: true, want: hooks.Pass},
		{command: "cd /app/ && gh pr list", on: true, want: hooks.Deny, questions: 1},
		{command: "cd /app && gh pr list | head", on: true, want: hooks.Deny, questions: 1},
		{command: "cd /app && git commit -m 'Fix `x`'", on: true, want: hooks.Pass},
		{command: "cd x && ls", on: true, want: hooks.Pass},
	} {
		questions := 0
		d := hooks.Dispatcher{Table: &hooks.Table{}, Builtin: guards.Find, Host: &hooks.Host{
			Direct:    c.direct,
			Getenv:    func(string) string { return "" },
			SandboxOn: func(string) bool { questions++; return c.on },
		}}
		event := &hooks.Event{Name: hooks.PreToolUse, Tool: "Bash", Cwd: "/app", Command: c.command}
		got := d.Run(t.Context(), event, hooks.Hook{Name: "sandbox-semantics", Run: hooks.RunBuiltin}).Decision()
		if got != c.want || questions != c.questions {
			t.Errorf("%+v: got %s after %d questions", c, got, questions)
		}
	}
}
