//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// The control tests run without harness. When one fails, the rig or a frontend has changed.

func TestControlCallsRun(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		got := m.Run(m.WriteFile("new.txt", "written\n"), m.Shell("cat new.txt"), m.Shell("git add -A"))

		has(t, "the result of cat", got.Results[1], "written")
		has(t, "the index", m.Git("ls-files"), "new.txt")
	})
}

func TestControlDialogs(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		if factsOf(m).Can.Rules == frontend.NoRules {
			t.Skip("it has no rules that would raise a dialog")
		}
		var refusal string
		switch m.Frontend {
		case rig.Claude:
			m.Write(m.Root+"/settings.json", `{"permissions": {"ask": ["Bash(touch *)"]}}`)
			refusal = "rejected"
		case rig.OMP:
			m.Write(m.Root+"/config.yml", `bash: {patterns: [{match: "touch *", approval: prompt}]}`)
			refusal = "denied"
		case rig.OpenCode:
			m.Write(m.Root+"/opencode.json", `{"permission": {"bash": {"touch *": "ask"}}}`)
			refusal = "rejected"
		case rig.OpenCode2:
			m.Write(m.Root+"/opencode.json", `{"permissions": [{"action": "shell", "resource": "touch *", "effect": "ask"}]}`)
			refusal = "declined"
		case rig.Codex:
			m.Write(m.Root+"/rules/own.rules", `prefix_rule(pattern=["touch"], decision="prompt")`)
			refusal = "aborted"
		}

		s := m.Start(m.Shell("touch first"), m.Shell("touch second"), m.Shell("touch third"))
		s.Dialog("touch first")
		ran(t, m, "first", false)
		s.Approve()
		s.Dialog("touch second")
		s.Deny()
		s.Dialog("touch third")
		s.Approve()
		got := s.Wait()

		ran(t, m, "first", true)
		ran(t, m, "second", false)
		ran(t, m, "third", true)
		has(t, "the denied call's result", got.Results[1], refusal)
	})
}

func TestControlSelectAndInput(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	m.Write(m.Root+"/extensions/ask.js", `export default (pi) => pi.on("tool_call", async (_, { ui }) => {
		const colour = await ui.select("Which colour?", ["Red", "Green"]);
		return { block: true, reason: colour + " " + await ui.input("Which fruit?") };
	});`)

	s := m.Start(m.Shell("touch marker"))
	s.Dialog("Which colour?")
	s.Answer("Green")
	s.Dialog("Which fruit?")
	s.Answer("apple")

	has(t, "the result", s.Wait().Results[0], "Green apple")
}
