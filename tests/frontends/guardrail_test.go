//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// Each command here touches only the test's own throwaway project.

func TestGuardrailRefusesWithoutADialog(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")

		got := m.Run(m.Shell("rm .git/index"), m.WriteFile("AGENTS.md", "x\n"), m.Shell("rm -r nothing; touch done.txt"))

		has(t, "the result", got.Results[0], "guardrail [destroy.git]")
		has(t, "the result of a file tool", got.Results[1], "guardrail [control.file]", "approval")
		has(t, "the log", m.Harness("log"), "destroy.git", "rm .git/index")
		ran(t, m, ".git/index", true)
		ran(t, m, "AGENTS.md", false)
		ran(t, m, "done.txt", true)
	})
}

func TestGuardrailDialogHasThreeAnswers(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	m.Harness("install", "--apply")
	for _, dir := range []string{"approved", "denied", "suggested"} {
		m.Write(dir+"/draft.txt", "x\n")
	}

	s := m.Start(m.Shell("rm -rf approved"), m.Shell("rm -rf denied"), m.Shell("rm -rf suggested"))
	has(t, "the dialog", s.Dialog("1 untracked file: approved/draft.txt"), "Deny\nApprove\nSuggest an alternative")
	s.Approve()
	s.Dialog("denied/draft.txt")
	s.Deny()
	s.Dialog("suggested/draft.txt")
	s.Answer("Suggest")
	s.Answer("move it to the attic")
	got := s.Wait()

	ran(t, m, "approved", false)
	ran(t, m, "denied", true)
	ran(t, m, "suggested", true)
	has(t, "the denied call's result", got.Results[1], "The user denied this call")
	has(t, "the result with a suggestion", got.Results[2], "move it to the attic")
}

func TestGuardrailGrantCoversOneFile(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	m.Harness("install", "--apply")

	s := m.Start(m.WriteFile("AGENTS.md", "one\n"), m.WriteFile("AGENTS.md", "two\n"), m.WriteFile("CLAUDE.md", "three\n"))
	s.Dialog("AGENTS.md")
	s.Approve()
	s.Dialog("CLAUDE.md")
	s.Deny()
	s.Wait()

	has(t, "the approved file", m.Exec("cat", "AGENTS.md"), "two")
	ran(t, m, "CLAUDE.md", false)
}
