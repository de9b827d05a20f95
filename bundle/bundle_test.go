package bundle

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings"
)

func open(t *testing.T, text string) (*Set, error) {
	t.Chdir(t.TempDir())
	err := os.WriteFile("c", []byte(text), 0o644)
	config, unread := settings.Load("c", false)
	if err := errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	return Open(config, Env{Home: "/h", Frontends: []string{"claude", "omp"}})
}

func render(t *testing.T, text string, target Target) *Rendered {
	s, err := open(t, text)
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Render(target)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheEmbeddedManifestNamesWhatExists(t *testing.T) {
	b, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, g := range guards.All() {
		names = append(names, g.Name)
	}
	if got := b.HookNames(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(names))) {
		t.Errorf("the manifest has %v, and the program %v", got, names)
	}
	for _, spec := range b.manifest.Settings {
		s, _ := open(t, "")
		s.checkSkips(spec.Entries)
		if spec.Rule != "" {
			s.Config.Rules = map[string]string{spec.Rule: "deny"}
			s.checkOverride(spec.Rule)
		}
		if err := s.Config.File.Err(); err != nil || spec.Hook != "" && !slices.Contains(names, spec.Hook) {
			t.Errorf("%+v: %v", spec, err)
		}
	}
}

func TestNamesThatMeanNothing(t *testing.T) {
	for text, want := range map[string]string{
		"frontends = ['claud']":          `c:1:14: unknown frontend "claud"; did you mean "claude"?`,
		"[hooks]\nno-blind-stag = true":  `c:2:1: unknown hook "no-blind-stag"`,
		"[options.nope]":                 `c:1:10: no hook or plugin is named "nope"`,
		"[options.install-drift]\na = 1": "c:1:10: the hook install-drift has no options",
		"[rules]\n'stage.al' = 'ask'":    `c:2:1: unknown rule "stage.al"; did you mean "stage.all"?`,
		"settings.skip = ['Bash(x)']":    "c:1:18: unknown proposed entry",
		"ask = 1\nhooks.x = true":        "c:1:1: ask must be a string in quotes\nc:2:7: unknown hook",
	} {
		if _, err := open(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAProposedEntryGoesWithWhatItBacksUp(t *testing.T) {
	const all, dot = "Bash(git add -A*)", "Bash(git add .)"
	for _, c := range [][3]string{
		{"", "claude", all + dot},
		{"", "omp", ""},
		{"hooks.no-blind-stage = false", "claude", ""},
		{"rules.'stage.all' = 'ask'", "claude", dot},
		{"rules.'stage.all' = 'deny'", "claude", all + dot},
		{"settings.skip = ['" + dot + "']", "claude", all},
		{"settings.skip = ['permissions.deny']", "claude", ""},
	} {
		got := ""
		for _, e := range render(t, c[0], Target{Frontend: c[1], NoBackups: c[1] == "omp"}).Proposal {
			if e.Label == all || e.Label == dot {
				got += e.Label
			}
		}
		if got != c[2] {
			t.Errorf("%q for %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTheTableFollowsConfigAndTarget(t *testing.T) {
	target := Target{Frontend: "omp", Events: []string{hooks.PreToolUse}, MaxDeadline: 2 * time.Second}
	r := render(t, "ask = 'deny'\non_failure = 'block'\nrules.'stage.all' = 'ask'", target)
	table := r.Table
	if !table.Block || !table.NeverAsk || table.Workspace != "/h/Research" || table.Rules["stage.all"] != hooks.Ask ||
		!slices.Equal(table.Events(), target.Events) || table.Deadline(hooks.PreToolUse) != target.MaxDeadline {
		t.Errorf("rendered %+v", table)
	}
	if text := string(catalogue(table)); !strings.Contains(text, "(set in the config)") || strings.Contains(text, "install-drift") {
		t.Errorf("the catalogue is\n%s", text)
	}
	off := render(t, "hooks.no-blind-stage = false", target)
	isIt := func(h hooks.Hook) bool { return h.Name == "no-blind-stage" }
	if slices.ContainsFunc(off.Table.Hooks, isIt) || !slices.ContainsFunc(table.Hooks, isIt) {
		t.Error("the table does not follow the hook's switch")
	}
	if strings.Contains(string(catalogue(off.Table)), "no-blind-stage") || !strings.Contains(string(catalogue(table)), "no-blind-stage") {
		t.Error("the catalogue does not follow the hook's switch")
	}
}
