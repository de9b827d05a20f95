package hooks

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func command(text string) Object {
	o := Object{}
	o.Set("command", text)
	return o
}

// rechecked dispatches a command. Each script is "COMMAND DECISION NEW":
// what it answers to that command, or to any for "*". The guard asks about "odd"
// and refuses "bad".
func rechecked(t *testing.T, e Event, elsewhere bool, scripts ...string) Answer {
	guard := Builtin{Run: func(c *Call) (Answer, error) {
		d := map[string]Decision{"odd": Ask, "bad": Deny}[c.Command]
		return Answer{Verdicts: []Verdict{{Decision: d}}, Context: "seen"}, nil
	}}
	d := Dispatcher{
		Table: &Table{}, Builtin: func(string) (Builtin, bool) { return guard, true },
		Rewrite: func(e *Event, input Object) (*Event, bool) {
			text := input.String("command")
			return &Event{Name: e.Name, Command: text, Input: input}, text != "unfit"
		},
		Script: func(c *Call) (a Answer, err error) {
			words := strings.Fields(c.Hook.Run)
			if words[0] != "*" && words[0] != c.Command {
				return a, nil
			}
			if len(words) > 2 {
				a.Input = command(words[2])
			}
			a.Add(Verdict{Decision: Decision(slices.Index(decisionNames[:], words[1]))})
			return a, nil
		},
	}
	if row := []Hook{{Name: "guard", On: []string{PreToolUse}, Run: RunBuiltin}}; elsewhere {
		d.Elsewhere = row
	} else {
		d.Table.Hooks = row
	}
	for i, script := range scripts {
		d.Table.Hooks = append(d.Table.Hooks, Hook{Name: string(rune('a' + i)), On: []string{e.Name}, Run: script})
	}
	e.Input = command(e.Command)
	return d.Dispatch(t.Context(), &e)
}

func TestRecheck(t *testing.T) {
	call := func(text string) Event { return Event{Name: PreToolUse, Command: text} }
	dialog := func(text string) Event { return Event{Name: PermissionRequest, Command: text} }
	for name, c := range map[string]struct {
		event     Event
		scripts   []string
		want      Decision
		by, input string
	}{
		"harmless rewrite":          {call("old"), []string{"* allow new"}, Allow, "a", "new"},
		"rewrite into a refusal":    {call("old"), []string{"* allow bad"}, Deny, "guard", "bad"},
		"rewrite into a question":   {call("old"), []string{"* allow odd"}, Ask, "guard", "odd"},
		"rewrite out of a refusal":  {call("bad"), []string{"* allow new"}, Deny, "guard", "new"},
		"rewrite out of a question": {call("odd"), []string{"* allow new"}, Ask, "guard", "new"},
		"allow lifts no question":   {call("odd"), []string{"* allow"}, Ask, "guard", ""},
		"a script judges it too":    {call("old"), []string{"* pass new", "new deny"}, Deny, "b", "new"},
		"old approval is void":      {call("old"), []string{"* pass new", "old allow"}, Pass, "", "new"},
		"competing":                 {call("old"), []string{"* pass new", "* pass other"}, Deny, self, "new"},
		"competing in turn":         {call("old"), []string{"* pass new", "new pass other"}, Deny, self, "new"},
		"agreeing":                  {call("old"), []string{"* pass new", "* pass new"}, Pass, "", "new"},
		"an echo is no rewrite":     {call("old"), []string{"old pass old", "* pass new"}, Pass, "", "new"},
		"unfit":                     {call("old"), []string{"* allow unfit"}, Deny, self, "unfit"},
		"defer beats ask":           {call("odd"), []string{"* defer"}, Defer, "a", ""},
		"unless it is ignored":      {Event{Name: PreToolUse, Command: "odd", NoDefer: true}, []string{"* defer"}, Ask, "guard", ""},
		"dialog approved":           {dialog("old"), []string{"* allow"}, Allow, "a", ""},
		"a guard's dialog stays":    {dialog("odd"), []string{"* allow"}, Ask, "guard", ""},
		"dialog rewritten":          {dialog("old"), []string{"* allow bad"}, Deny, "guard", "bad"},
	} {
		got := rechecked(t, c.event, false, c.scripts...)
		by, _, _ := strings.Cut(got.Reason(), ":")
		if got.Decision() != c.want || by != c.by || got.Input.String("command") != c.input || len(got.Context) > len("seen") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestGuardsOfAnotherRootJoinTheRecheck(t *testing.T) {
	if got := rechecked(t, Event{Name: PreToolUse, Command: "old"}, true, "* allow bad"); got.Decision() != Deny {
		t.Errorf("got %+v", got)
	}
}

func TestTheStrongerAnswersFieldsHold(t *testing.T) {
	answer := func(d Decision, path string) Answer {
		a := Answer{Verdicts: []Verdict{{Decision: d}}, Specific: Object{}}
		a.Specific.Set("decision", d)
		a.Specific.Set("watchPaths", []string{path})
		return a
	}
	got := merge([]Answer{answer(Allow, "a"), answer(Deny, "b"), answer(Allow, "c")}).Specific
	if diff := cmp.Diff(Object{"decision": []byte(`"deny"`), "watchPaths": []byte(`["b","a","c"]`)}, got); diff != "" {
		t.Error(diff)
	}
}
