//go:build frontends && linux

package frontends_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// These tests put a script in the binary's place, to hold the JavaScript adapters to every event
// and answer, whichever of them the embedded hooks use.

func eachAdapter(t *testing.T, test func(*testing.T, *rig.Machine, adapters.Frontend)) {
	t.Parallel()
	for _, name := range []rig.Frontend{rig.OMP, rig.OpenCode, rig.OpenCode2, rig.Pi} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			f, _ := adapters.Find(name.Name())
			test(t, rig.New(t, name), f)
		})
	}
}

func envOf(m *rig.Machine) frontend.Env {
	return frontend.Env{Home: m.Home, Cwd: m.Project, Getenv: func(string) string { return "" }}
}

// standIn installs the adapter over a script that logs each event to ~/events, and that gives
// the answer to a call of `touch` before it runs.
func standIn(t *testing.T, m *rig.Machine, f adapters.Frontend, answer hooks.Answer) {
	table := &hooks.Table{Hooks: []hooks.Hook{{On: f.Facts().Events}}}
	site := frontend.Site{Env: envOf(m), Root: m.Root, Layout: f.Facts().Layout}
	out, err := f.Render(frontend.Request{Site: site, Table: table})
	if err != nil {
		t.Fatal(err)
	}
	m.Write(m.Root+"/"+out.Files[0].Path, string(out.Files[0].Data))
	call := &hooks.Event{Name: hooks.PreToolUse, Tool: "Bash", Command: "touch", Cwd: m.Project}
	m.Write("~/answer", string(f.Encode(call, answer).Stdout))
	m.Write(installedBinary(m), `#!/bin/sh
event=$(cat)
printf '%s\n' "$event" >>~/events
case $event in *'"tool_call"'*touch* | *'"tool.execute.before"'*touch*) cat ~/answer ;; esac
`)
}

func forwarded(m *rig.Machine, f adapters.Frontend) (events []string) {
	for line := range strings.Lines(m.Exec("cat", m.Path("~/events"))) {
		e := f.Decode([]byte(line), envOf(m))
		text := fmt.Sprint(e.Name, " ", e.Command, e.Fields.String("prompt"))
		if e.Err != nil {
			text += e.Err.Error()
		}
		events = append(events, strings.TrimSpace(text))
	}
	return events
}

func TestAdapterAsksAndForwardsEveryEvent(t *testing.T) {
	eachAdapter(t, func(t *testing.T, m *rig.Machine, f adapters.Frontend) {
		standIn(t, m, f, hooks.Answer{Verdicts: []hooks.Verdict{{Hook: "guard", Decision: hooks.Ask, Reason: "it's odd"}}})

		s := m.Start(m.Shell("touch first"), m.Shell("touch second"))
		has(t, "the dialog", s.Dialog("odd"), "guard")
		ran(t, m, "first", false)
		s.Approve()
		s.Dialog("odd")
		s.Deny()
		s.Until("the Stop event", func() bool { return slices.Contains(forwarded(m, f), "Stop") })
		s.Wait()

		ran(t, m, "first", true)
		ran(t, m, "second", false)
		want := []string{
			"SessionStart", "UserPromptSubmit go",
			"PreToolUse touch first", "PermissionRequest touch first", "PostToolUse touch first",
			"PreToolUse touch second", "PermissionRequest touch second", "Stop",
		}
		if m.Frontend == rig.OpenCode2 { // where a refusal ends the turn, and the rig sends another prompt
			want = slices.Insert(want, len(want)-1, "UserPromptSubmit carry on")
		}
		if got := forwarded(m, f); !slices.Equal(got, want) {
			t.Errorf("forwarded %q\nwant %q", got, want)
		}
	})
}

func TestAdapterRewritesAndAddsContext(t *testing.T) {
	eachAdapter(t, func(t *testing.T, m *rig.Machine, f adapters.Frontend) {
		standIn(t, m, f, hooks.Answer{Context: "mind the gap", Input: hooks.Object{"command": []byte(`"touch other"`)}})

		got := m.Run(m.Shell("touch marker"))

		ran(t, m, "marker", false)
		ran(t, m, "other", true)
		has(t, "the result", got.Results[0], "mind the gap")
		if m.Frontend == rig.OpenCode2 {
			return // which shows only in its answer to a dialog that nobody attends
		}
		for line := range strings.Lines(m.Exec("cat", m.Path("~/events"))) {
			if e := f.Decode([]byte(line), envOf(m)); e.Name == hooks.PreToolUse && e.Unattended == "" {
				t.Errorf("a call of an unattended run counts as attended: %s", line)
			}
		}
	})
}
