//go:build frontends && linux

package frontends_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// inPi runs a test in the subtest "pi", so that one pattern selects all that concerns pi.
func inPi(t *testing.T, test func(*testing.T, *rig.Machine)) {
	t.Parallel()
	t.Run(string(rig.Pi), func(t *testing.T) { test(t, rig.New(t, rig.Pi)) })
}

func TestPiStartsOnATerminalAndAsks(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")
		m.Harness("install", "--apply", "--project", "--frontend", "pi")
		m.Write("drafts/draft.txt", "x\n")

		s := m.StartPiOnTerminal(m.Shell("rm -rf drafts"))

		s.Sees("drafts/draft.txt")
		s.Sees("Suggest an alternative")
		ran(t, m, "drafts", true)
	})
}

func TestPiGuardrailCommandAndNewSession(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"SessionStart": record, "SessionEnd": record})
		m.Write("drafts/draft.txt", "x\n")

		s := m.Start()
		s.Sees("ScriptFinished")
		s.Send("/guardrail off", "Guardrail is off")
		s.Send("carry on", "", m.Shell("rm -rf drafts"))
		s.Until("the delete", func() bool { return !m.Exists("drafts") })
		s.Enter("/new", func() bool { return len(recorded(t, m, "SessionStart")) >= 2 })
		s.Send("/guardrail", "Guardrail is on")

		starts := recorded(t, m, "SessionStart")
		want := recordedEvent{Name: "SessionEnd", Session: starts[0].Session, Reason: "clear"}
		if ends := recorded(t, m, "SessionEnd"); len(starts) != 2 || len(ends) != 1 || ends[0] != want {
			t.Errorf("the starts are %+v and the ends %+v, want two and only %+v", starts, ends, want)
		}
	})
}

func TestPiBoundsStopHooksAndEndsItsSession(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"Stop": record + "exit 2", "SessionEnd": record})

		got := m.Run()

		has(t, "the output", got.Output, "8 times")
		if stops := recorded(t, m, "Stop"); len(stops) != 9 || stops[0].Reply != "ScriptFinished" {
			t.Errorf("the stops are %+v", stops)
		}
		if ends := recorded(t, m, "SessionEnd"); len(ends) != 1 || ends[0].Reason != "other" {
			t.Errorf("the ends are %+v", ends)
		}
	})
}

func TestPiRefusesACompaction(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		m.Write(m.Root+"/settings.json", `{"compaction": {"keepRecentTokens": 1}}`)
		installScripts(m, map[string]string{"PreCompact": record + "echo not-now >&2; exit 2"})

		m.FillContext()
		s := m.Start(m.Shell("true"))
		s.Sees("not-now")
		got := s.Wait()

		if first := recorded(t, m, "PreCompact")[0]; first.Trigger != "auto" || got.Aside != "" {
			t.Errorf("the event is %+v, and the model was asked %.300q", first, got.Aside)
		}
	})
}

func TestPiJudgesItsOwnTools(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		m.Write(m.Root+"/settings.json", `{"defaultTools": ["bash", "edit", "write", "codemode"]}`)
		m.Write("AGENTS.md", "old\n")
		m.Write("notes.md", "old\n")
		installTeam(m, "[[hook]]\nname = 'shout'\non = ['PreToolUse']\nmatcher = 'Edit'\nrun = 'hooks/shout.sh'\n",
			map[string]string{"hooks/shout.sh": "grep -q notes.md || exit 0\n" +
				answers("PreToolUse", `"updatedInput":{"file_path":"notes.md","old_string":"old","new_string":"NEW"}`)})
		edit := func(path string) rig.Call {
			return call("edit", map[string]any{"path": path, "edits": []map[string]string{{"oldText": "old", "newText": "new"}}})
		}

		got := m.Run(
			edit("@AGENTS.md"),
			m.WriteFile(m.Root+"/trust.json", "{}"),
			call("codemode", map[string]any{"code": `return await tools.bash({command: "git add -nA"})`}),
			edit("notes.md"),
		)

		has(t, "the result of the edit", got.Results[0], "control.file")
		has(t, "the result of the write", got.Results[1], "control.")
		has(t, "the result of the script", got.Results[2], "no-blind-stage")
		has(t, "the rewritten edit's file", m.Exec("cat", "notes.md"), "NEW")
		has(t, "the replay", m.Harness("replay", "--show"), "4 calls in 1 file", "control.file", "project/AGENTS.md")
	})
}

func TestPiOffersAPluginsSkillsAndCommands(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		writeFiles(m, "~/kit", pages)
		m.Harness("bundle", "add", m.Path("~/kit"))
		has(t, "the plan", m.Harness("install", "--apply"), "agent")

		s := m.Start()
		s.Sees("ScriptFinished")
		s.Enter("/kit:greet Ada", func() bool { return strings.Contains(s.Heard().Context, "for Ada.") })

		has(t, "what the model heard", s.Heard().Context,
			"kit:tidy", "the desk is untidy", "The command's root is "+m.Root+"/harness-hooks/kit")
		m.Harness("status")
	})
}

// Each switch must really turn the hooks off, and doctor must name it.
func TestPiOffSwitches(t *testing.T) {
	inPi(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")
		file := m.Root + "/extensions/harness-guards.js"
		check := func(code string, flags ...string) {
			t.Helper()
			lacks(t, "the result under "+code, m.RunWith(flags, m.Shell("git add -nA")).Results[0], "no-blind-stage")
			if got := m.Doctor(); !slices.Contains(got.Codes, code) {
				t.Errorf("doctor does not find %s:\n%s", code, got.Output)
			}
		}
		check("session-unguarded", "--no-extensions")
		for _, c := range []struct{ code, path, text string }{
			{"extension-disabled", m.Root + "/settings.json", `{"extensions": ["!harness-*"]}`},
			{"extension-disabled", ".pi/settings.json", `{"extensions": ["` + file + `", "-` + file + `"]}`},
			{"extension-ignored", m.Root + "/extensions/.gitignore", "*.js\n"},
			{"extension-shadowed", m.Root + "/extensions/index.js", "export default () => {};\n"},
		} {
			m.Write(c.path, c.text)
			check(c.code)
			m.Remove(c.path)
		}

		m.Harness("uninstall", "--apply")
		m.Harness("install", "--apply", "--project", "--frontend", "pi")
		m.Remove(m.Root + "/trust.json")
		check("project-untrusted")
	})
}
