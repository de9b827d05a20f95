package hooks

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/hooks/shell"
)

type run = func(*Call) (Answer, error)

// dispatch runs the hooks, which it names a, b, c and so on.
func dispatch(ctx context.Context, table Table, e Event, builtins ...Builtin) Answer {
	byName := map[string]Builtin{}
	for i, b := range builtins {
		name := string(rune('a' + i))
		byName[name] = b
		table.Hooks = append(table.Hooks, Hook{Name: name, On: []string{PreToolUse}, Run: RunBuiltin})
	}
	d := Dispatcher{Table: &table, Host: &Host{Getenv: func(string) string { return "" }}}
	d.Builtin = func(name string) (Builtin, bool) { b, ok := byName[name]; return b, ok }
	d.Rewrite = func(e *Event, input Object) (*Event, bool) { return &Event{Name: e.Name, Input: input}, true }
	e.Name = PreToolUse
	return d.Dispatch(ctx, &e)
}

func gives(a Answer) Builtin { return Builtin{Run: func(*Call) (Answer, error) { return a, nil }} }

func says(d Decision, fixed bool) Builtin {
	v := Rule{ID: "r", Decision: d, Fixed: fixed}.Verdict("why")
	return gives(Answer{Verdicts: []Verdict{v, v}})
}

func TestTheStrongestVerdictsWin(t *testing.T) {
	for _, c := range []struct {
		said   []Decision
		want   Decision
		reason string
	}{
		{nil, Pass, ""},
		{[]Decision{Pass, Pass}, Pass, ""},
		{[]Decision{Allow, Ask, Pass}, Ask, "b [r]: why"},
		{[]Decision{Deny, Ask, Defer, Deny}, Deny, "a [r]: why\nd [r]: why"},
	} {
		var builtins []Builtin
		for _, d := range c.said {
			builtins = append(builtins, says(d, false))
		}
		if a := dispatch(t.Context(), Table{}, Event{}, builtins...); a.Decision() != c.want || a.Reason() != c.reason {
			t.Errorf("%v gave %v %q", c.said, a.Decision(), a.Reason())
		}
	}
	var flood Answer
	for i := range maxReasons + 3 {
		flood.Add(Rule{Decision: Deny}.Verdict("%d", i))
	}
	if got := flood.Reason(); !strings.HasSuffix(got, "\n... and 3 more") {
		t.Errorf("a flood of reasons gave %q", got)
	}
}

func TestTextsAreJoinedAndTheFirstValueWins(t *testing.T) {
	one, two := []byte("1"), []byte("2")
	got := dispatch(t.Context(), Table{}, Event{},
		gives(Answer{Message: "a", Output: "a", Input: Object{"x": one}, Extra: Object{"x": one}}),
		gives(Answer{Message: "b", Context: "b", Output: "b", Input: Object{"x": one}, Extra: Object{"x": two, "y": two}}))
	want := Answer{Message: "a\nb", Context: "b", Output: "a", Input: Object{"x": one}, Extra: Object{"x": one, "y": two}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheUsersChoices(t *testing.T) {
	rule := func(d Decision) Table { return Table{Rules: map[string]Decision{"r": d}} }
	muted := Event{Muted: []string{"a"}}
	for name, c := range map[string]struct {
		hook  Builtin
		table Table
		event Event
		want  Decision
	}{
		"lowered":           {says(Deny, false), rule(Pass), Event{}, Pass},
		"raised":            {says(Ask, false), rule(Deny), Event{}, Deny},
		"muted":             {says(Deny, false), Table{}, muted, Pass},
		"fixed":             {says(Deny, true), rule(Pass), muted, Deny},
		"never ask":         {says(Ask, false), Table{NeverAsk: true}, Event{}, Deny},
		"unattended":        {says(Deny, false), rule(Ask), Event{Unattended: "no UI"}, Deny},
		"fixed, unattended": {says(Ask, true), Table{}, Event{Unattended: "no UI"}, Deny},
	} {
		if got := dispatch(t.Context(), c.table, c.event, c.hook).Decision(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAFailureMeetsItsPolicyAndCostsNoOtherVerdict(t *testing.T) {
	for cause, c := range map[string]struct {
		run run
		err error
	}{
		"broken":               {run: func(*Call) (Answer, error) { return Answer{}, errors.New("broken") }},
		"internal error: oops": {run: func(*Call) (Answer, error) { panic("oops") }},
		"unreadable":           {says(Allow, false).Run, errors.New("unreadable")},
	} {
		other := says(Ask, false)
		other.Blind = true
		for _, policy := range []Decision{Pass, Ask, Deny} {
			got := dispatch(t.Context(), Table{}, Event{Err: c.err}, Builtin{OnFailure: policy, Run: c.run}, other)
			want := []Verdict{
				{Hook: "a", Decision: policy, Failed: true, Reason: "could not check this call: " + cause},
				{Hook: "b", Decision: Ask, Rule: "r", Reason: "why"},
			}
			if diff := cmp.Diff(want, got.Verdicts); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestAHookThatHangsOrCannotRunMeetsItsPolicy(t *testing.T) {
	hang := func(*Call) (Answer, error) { <-t.Context().Done(); return Answer{}, nil }
	for cause, script := range map[string]run{"ran out of time": hang, "does not have this hook": nil} {
		d := Dispatcher{Table: &Table{}, Script: script, Builtin: func(string) (Builtin, bool) { return says(Ask, false), true }}
		got := d.Run(t.Context(), &Event{}, Hook{Run: "x.sh", Timeout: 0.001, OnFailure: Deny}, Hook{Run: RunBuiltin})
		if len(got.Verdicts) != 2 || got.Decision() != Deny || !strings.Contains(got.Reason(), cause) || got.Verdicts[1].Failed {
			t.Errorf("%s: got %+v", cause, got.Verdicts)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got := dispatch(ended, Table{}, Event{}, Builtin{OnFailure: Ask, Run: hang}); got.Decision() != Ask {
		t.Errorf("past the event's deadline: %+v", got)
	}
}

func TestHooksShareOneParse(t *testing.T) {
	scripts := make(chan *shell.Script, 2)
	b := Builtin{Run: func(c *Call) (Answer, error) { scripts <- c.Shell(); return Answer{}, nil }}
	if a := dispatch(t.Context(), Table{}, Event{Command: "ls", Cwd: "/"}, b, b); len(scripts) != 2 {
		t.Fatal(a)
	}
	if first, second := <-scripts, <-scripts; first == nil || first != second {
		t.Error("each hook had its own parse")
	}
}
