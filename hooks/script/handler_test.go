package script

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookharness/harness/hooks"
)

// The wanted answers are what Claude Code makes of the same output.
func TestAPluginsOutputIsReadAsInClaudeCode(t *testing.T) {
	const pre, start = hooks.PreToolUse, hooks.SessionStart
	const block = `{"decision":"block"}`
	const context = `"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"c","odd":1}`
	type answer = hooks.Answer
	for _, c := range []struct {
		event, output string
		want          answer
		fails         bool
	}{
		{event: pre, output: "text\n" + block, want: answer{Plain: "text\n" + block}},
		{event: pre, output: block + "\ntext", want: answer{Plain: block + "\ntext"}},
		{event: pre, output: "{oops", want: answer{Plain: "{oops"}},
		{event: pre, output: `{"permissionDecision":"deny",` + context + `}`, want: answer{Context: "c"}},
		{event: pre, output: `{"async":false,"decision":"block","reason":"r"}`, want: answer{
			Verdicts: []hooks.Verdict{{Decision: hooks.Deny, Reason: "r"}},
		}},
		{event: start, output: `{"additionalContext":"misplaced"}`},
		{event: start, output: "{\"a\":1}\n{\"b\":2}", want: answer{Context: "{\"a\":1}\n{\"b\":2}"}},
		{event: start, output: "{\"async\":true}\n{\"a\":1}\n{\"b\":2}"},
		{event: pre, output: "{\"async\":true}\n" + `{"decision":"block",` + context + `}`, want: answer{Context: "c"}},
		{event: pre, output: "{oops}", fails: true},
		{event: pre, output: "{}\n" + block, fails: true},
		{event: pre, output: `{"decision":"allow"}`, fails: true},
		{event: pre, output: `{"hookSpecificOutput":{"permissionDecision":"deny"}}`, fails: true},
		{event: pre, output: `{"decision":"block","suppressOutput":"x"}`, fails: true},
	} {
		got, err := Run(&hooks.Call{
			Context: t.Context(), Event: &hooks.Event{Name: c.event}, Table: &hooks.Table{},
			Host: &hooks.Host{Home: "/", Root: t.TempDir(), StateDir: t.TempDir(), Getenv: os.Getenv},
			Hook: hooks.Hook{Run: hooks.RunHandler, Handler: &hooks.Handler{Plugin: "p", Command: says(c.output)}},
		})
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" || (err != nil) != c.fails {
			t.Errorf("%q on %s: error %v\n%s", c.output, c.event, err, diff)
		}
	}
}
