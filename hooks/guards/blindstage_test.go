package guards

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
)

func stagingVerdicts(t *testing.T, command string) []hooks.Verdict {
	t.Helper()
	d := hooks.Dispatcher{
		Table: &hooks.Table{}, Builtin: Find,
		Host: &hooks.Host{Home: "/home/me", Getenv: func(string) string { return "" }},
	}
	event := &hooks.Event{Name: "PreToolUse", Tool: "Bash", Cwd: "/home/me/app", Command: command}
	return d.Run(t.Context(), event, hooks.Hook{Name: "no-blind-stage", Run: hooks.RunBuiltin}).Winning()
}

func TestNoBlindStageOnItsBundledCommands(t *testing.T) {
	data, err := os.ReadFile("../../bundle/builtin/cases/no-blind-stage.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct{ Name, Command, Expect, Rule, Works string }
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		if c.Command == "" { // raw input needs a frontend's decoder
			continue
		}
		got := stagingVerdicts(t, c.Command)
		switch {
		case c.Expect == "pass" && len(got) == 0:
		case len(got) != 1 || got[0].Decision.String() != c.Expect || got[0].Rule != c.Rule:
			t.Errorf("%s: got %v, want %s %s", c.Name, got, c.Expect, c.Rule)
		case !strings.Contains(got[0].Reason, c.Works) || len(stagingVerdicts(t, c.Works)) > 0:
			t.Errorf("%s: %q is not suggested, or does not pass", c.Name, c.Works)
		}
	}
}
