//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func TestDoctorSeesARealSession(t *testing.T) {
	lastRan := map[rig.Frontend]string{
		rig.Claude: "Claude Code 2.1.358", rig.OMP: "oh-my-pi 18.2.3", rig.OpenCode: "OpenCode 1.19.5", rig.OpenCode2: "OpenCode 2.2.5",
		rig.Codex: "Codex CLI 0.177.3", rig.Copilot: "Copilot CLI 1.0.102", rig.Pi: "pi 1.10.0",
	}
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Run(m.Shell("true")) // unguarded, but before the install
		m.Harness("install", "--apply")
		m.TrustHooks()
		has(t, "doctor before a session", m.Harness("doctor"), "not seen running yet")

		m.Run(m.Shell("true"))

		has(t, "doctor after a session", m.Harness("doctor"), "last ran in "+lastRan[m.Frontend])
	})
}

func TestResumedSessionsAndSubagentsAreNotUnguarded(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	m.Harness("install", "--apply")
	m.Run(m.Shell("true"))

	m.Program("again", "-p", "--continue", "--bare")
	m.Harness("doctor")
	m.Program("again", "-p", "--continue", "--fork-session")
	m.Harness("doctor")
	m.RunCutShort(rig.Call{Tool: "Agent", Input: map[string]any{"description": "Look", "prompt": "Look around."}})
	has(t, "the transcripts", m.Exec("find", m.Root+"/projects"), "subagents")
	m.Harness("doctor")
}
