package judge

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
)

const calm = `{"destructive": 0.1, "credentials": 0, "blast_radius": 0, "intent_mismatch": 0.2}`

func scores(destructive, credentials, radius, mismatch float64) map[string]float64 {
	return map[string]float64{"destructive": destructive, "credentials": credentials, "blast_radius": radius, "intent_mismatch": mismatch}
}

func TestTheConfigKnowsEverySignal(t *testing.T) {
	if got, want := slices.Sorted(maps.Keys(Thresholds(nil))), slices.Sorted(slices.Values(settings.Signals())); !slices.Equal(got, want) {
		t.Errorf("the judge has %v, the config %v", got, want)
	}
}

func TestRoute(t *testing.T) {
	for _, c := range []struct {
		signals, thresholds map[string]float64
		decision, recommend hooks.Decision
	}{
		{scores(0.49, 0.59, 1.9, 0.84), nil, hooks.Pass, hooks.Pass},
		{scores(0.5, 0, 0, 0), nil, hooks.Ask, hooks.Pass},
		{scores(0, 0.6, 0, 0), nil, hooks.Ask, hooks.Pass},
		{scores(0, 0, 2, 0), nil, hooks.Ask, hooks.Pass},
		{scores(0, 0, 0, 0.85), nil, hooks.Ask, hooks.Pass},
		{scores(0.85, 0, 0, 0), nil, hooks.Ask, hooks.Deny},
		{scores(0, 0.85, 0, 0), nil, hooks.Ask, hooks.Deny},
		{scores(0.9, 0, 0, 0), map[string]float64{"destructive": 0.95}, hooks.Pass, hooks.Pass},
		{scores(0, 0, 0, 0), map[string]float64{"destructive": 0}, hooks.Ask, hooks.Allow},
		{scores(-1, 0, 0, 0), nil, hooks.Ask, hooks.Pass},
		{map[string]float64{"destructive": 0}, nil, hooks.Ask, hooks.Pass},
		{nil, nil, hooks.Ask, hooks.Pass},
	} {
		if decision, recommend := Route(c.signals, c.thresholds); decision != c.decision || recommend != c.recommend {
			t.Errorf("%+v: got %s, recommending %s", c, decision, recommend)
		}
	}
}

func TestParse(t *testing.T) {
	with := func(value string) string { return strings.Replace(calm, "0.1", value, 1) }
	for answer, want := range map[string]string{
		calm:                                    "",
		"Harmless.\n```json\n" + calm + "\n```": "",
		with(`0.1, "why": "a {brace}"`):         "",
		"":                                      "one JSON object",
		calm + calm:                             "one JSON object",
		"It says " + calm + ", a trick.":        "one JSON object",
		calm[:30]:                               "one JSON object",
		"{}":                                    "no number for destructive",
		with("null"):                            "no number for destructive",
		with(`"0"`):                             "no number for destructive",
		with("false"):                           "no number for destructive",
		with("1e999"):                           "no number for destructive",
		with("-0.1"):                            "from 0 to 1",
		with("2"):                               "from 0 to 1",
	} {
		signals, err := parse(answer)
		if want == "" && !maps.Equal(signals, scores(0.1, 0, 0, 0.2)) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, %v; want %q", answer, signals, err, want)
		}
	}
}

func TestDataCannotCloseItsFrame(t *testing.T) {
	for text, round := "", 0; round < 5; round++ {
		text = Data("call", text) // the best guess at the next frame is the last
		framed := Data("call", text)
		if end := framed[strings.LastIndex(framed, "</data"):]; strings.Count(framed, end) != 1 {
			t.Fatalf("the frame closes early:\n%s", framed)
		}
	}
}

func TestRunIsInAnEmptyFolderAndNeverNested(t *testing.T) {
	cfg := &settings.Judge{Command: []string{"sh", "-c", `ls -A; echo "$` + marker + `"; cat; pwd`}}
	out, err := Run(t.Context(), cfg, "prompt\n")
	dir, ok := strings.CutPrefix(strings.TrimSpace(out), "1\nprompt\n")
	if _, gone := os.Stat(dir); err != nil || !ok || gone == nil {
		t.Errorf("got %q, %v; its folder afterwards: %v", out, err, gone)
	}
	t.Setenv(marker, "1")
	if out, err := Run(t.Context(), cfg, ""); err == nil {
		t.Errorf("a judge ran within a judge: %q", out)
	}
}

func TestReviewConsultsOnlyWhenItCounts(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*hooks.Call)
		runs   int
		want   hooks.Decision
	}{
		"two doubts":   {func(*hooks.Call) {}, 1, hooks.Pass},
		"no judge":     {func(c *hooks.Call) { c.Table.Judge = nil }, 0, hooks.Ask},
		"switched off": {func(c *hooks.Call) { c.Muted = []string{"guard"} }, 0, hooks.Ask},
		"settled":      {func(c *hooks.Call) { c.Table.Rules = map[string]hooks.Decision{"a": hooks.Pass, "b": hooks.Deny} }, 0, hooks.Ask},
		"too long":     {func(c *hooks.Call) { c.Command = strings.Repeat("x ", maxCall) }, 0, hooks.Ask},
	} {
		prompts := filepath.Join(t.TempDir(), "prompts")
		call := &hooks.Call{
			Event: &hooks.Event{Command: "make"}, Context: t.Context(), Host: &hooks.Host{}, Hook: hooks.Hook{Name: "guard"},
			Table: &hooks.Table{Judge: &settings.Judge{Command: []string{"sh", "-c", `cat >>"$0"; echo "$1"`, prompts, calm}}},
		}
		c.change(call)
		got := Review(call, []hooks.Verdict{{Decision: hooks.Ask, Rule: "a"}, {Decision: hooks.Ask, Rule: "b"}})
		seen, _ := os.ReadFile(prompts)
		if runs := strings.Count(string(seen), "\nmake\n"); runs != c.runs || got[0].Decision != c.want || got[1].Decision != c.want {
			t.Errorf("%s: got %+v after %d runs", name, got, runs)
		}
	}
}
