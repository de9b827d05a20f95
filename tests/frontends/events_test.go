//go:build frontends && linux

package frontends_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// record is the start of a script that adds its event to ~/events.
const record = "event=$(cat); printf '%s\\n' \"$event\" >>~/events\n"

// A recordedEvent has the fields that the tests of events look at.
type recordedEvent struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`
	Active    bool   `json:"stop_hook_active"`
	Reply     string `json:"last_assistant_message"`
	Trigger   string `json:"trigger"`
	Reason    string `json:"reason"`
}

// recorded returns the events of one name in ~/events.
func recorded(t *testing.T, m *rig.Machine, name string) (events []recordedEvent) {
	t.Helper()
	if !m.Exists("~/events") {
		return nil
	}
	for line := range strings.Lines(m.Exec("cat", m.Path("~/events"))) {
		var e recordedEvent
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		if e.Name == name {
			events = append(events, e)
		}
	}
	return events
}

// waitForSubagents keeps oh-my-pi from running them in the background, where it may exit before they end.
func waitForSubagents(m *rig.Machine) {
	if m.Frontend == rig.OMP {
		m.Write(m.Root+"/config.yml", "async:\n  enabled: false\n")
	}
}

func TestSubagentIsSentBackAndTheSessionEnds(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		if !slices.Contains(factsOf(m).Events, "SubagentStop") {
			t.Skip("it has no subagents")
		}
		waitForSubagents(m)
		installScripts(m, map[string]string{
			"SessionStart": record,
			"SessionEnd":   record,
			"SubagentStop": record + `case $event in *'"stop_hook_active":false'*) echo look-again >&2; exit 2 ;; esac`,
		})

		calls := []rig.Call{m.Subagent("")}
		if m.Frontend == rig.Codex { // which does not wait for a subagent
			calls = append(calls, m.Shell(`until [ "$(grep -c SubagentStop ~/events)" = 2 ]; do sleep 0.1; done`))
		}

		got := m.Run(calls...)

		has(t, "what the subagent heard", got.Aside, "look-again")
		session := recorded(t, m, "SessionStart")[0].Session
		stops := recorded(t, m, "SubagentStop")
		if len(stops) != 2 || stops[0].Active || !stops[1].Active {
			t.Errorf("want a first stop and a repeated one, got %+v", stops)
		}
		for _, stop := range stops {
			namesAgent := stop.AgentID != "" && stop.AgentID != session && stop.AgentType != ""
			if stop.Session != session || !namesAgent || stop.Reply != "ScriptFinished" {
				t.Errorf("in the session %s, a stop is %+v", session, stop)
			}
		}
		ends := recorded(t, m, "SessionEnd")
		want := recordedEvent{Name: "SessionEnd", Session: session, Reason: "other"}
		if len(ends) != 1 || ends[0] != want {
			t.Errorf("the ends are %+v, want only %+v", ends, want)
		}
	})
}

func TestCompactionRunsHooks(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		switch m.Frontend {
		case rig.Pi, rig.Codex:
			t.Skip("it takes no instructions for a summary, and has a test of its own")
		case rig.Claude:
			t.Skip("the event is Claude Code's own")
		case rig.OMP: // which leaves a short session alone, and has ways to compact without a summary
			m.Write(m.Root+"/config.yml", "compaction:\n  keepRecentTokens: 1\n  methodOrder: [soft]\n")
		}
		installScripts(m, map[string]string{"PreCompact": record + "echo keep-the-plan"})
		compactions := func() []recordedEvent { return recorded(t, m, "PreCompact") }

		m.FillContext()
		s := m.Start(m.Shell("true"))
		s.Until("the first compaction", func() bool { return len(compactions()) > 0 })
		s.Sees("ScriptFinished")
		s.Enter("once more", func() bool { return strings.Contains(s.Heard().Context, "once more") })
		s.Until("the call's result", func() bool { return len(s.Heard().Results) > 0 })
		s.Enter("/compact", func() bool { return len(compactions()) > 1 })

		// No s.Wait: a compaction drops the results that it would count.
		if m.Frontend != rig.Copilot { // which takes no instructions for it
			has(t, "the request for a summary", s.Heard().Aside, "keep-the-plan")
		}
		if all := compactions(); len(all) != 2 || all[0].Trigger != "auto" || all[1].Trigger != "manual" {
			t.Errorf("want an automatic compaction and a manual one, got %+v", all)
		}
	})
}

func TestOMPRefusesACompactionAndEndsTheSessionThatItLeaves(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	m.Write(m.Root+"/config.yml", "compaction:\n  keepRecentTokens: 1\n")
	installScripts(m, map[string]string{
		"SessionStart": record, "SessionEnd": record, "PreCompact": "echo not-now >&2; exit 2",
	})

	s := m.Start(m.Shell("true"))
	s.Sees("ScriptFinished")
	s.Send("/compact", "not-now")
	s.Enter("/new", func() bool { return len(recorded(t, m, "SessionStart")) == 2 })

	if aside := s.Heard().Aside; aside != "" {
		t.Errorf("the model was asked for a summary: %.300s", aside)
	}
	want := recordedEvent{Name: "SessionEnd", Session: recorded(t, m, "SessionStart")[0].Session, Reason: "clear"}
	if ends := recorded(t, m, "SessionEnd"); len(ends) != 1 || ends[0] != want {
		t.Errorf("the ends are %+v, want only %+v", ends, want)
	}
}
