//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

const remedy = "install --apply"

func installedBinary(m *rig.Machine) string { return m.Root + "/" + factsOf(m).Layout.Binary() }

func TestSettingsAreAccepted(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")

		switch m.Frontend {
		case rig.Claude:
			const complaint = "Invalid settings"
			lacks(t, "claude doctor", m.Program("doctor"), complaint)
			// doctor exits 0 either way, so show that it does read this file.
			installed := m.Exec("cat", m.Root+"/settings.json")
			m.Write(m.Root+"/settings.json", `{"permissions": {"allow": null}}`)
			has(t, "claude doctor on bad settings", m.Program("doctor"), complaint)
			m.Write(m.Root+"/settings.json", installed)
		case rig.OMP:
			has(t, "omp's own reading of its rules", m.Program("config", "get", "bash.patterns"), "deny")
		case rig.OpenCode:
			has(t, "opencode debug config", m.Program("debug", "config"), "harness-guards.js", `"deny"`)
		case rig.OpenCode2:
			m.UseService()
			has(t, "opencode debug config", m.Program("debug", "config"), `"shell"`, "git add -A", `"deny"`)
		}
		m.Harness("status") // exits 1 if a frontend's rewrite of its settings counts as drift
	})
}

func TestGuardRefusesUntilUninstalled(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Write("untracked.txt", "")
		m.Harness("install", "--apply")

		got := m.Run(m.Shell("git add -A"), m.Shell("git add -nA"), m.Shell("touch marker"))

		has(t, "the result of git add -A", got.Results[0], "no-blind-stage")
		has(t, "the result of git add -nA", got.Results[1], "no-blind-stage")
		lacks(t, "the index", m.Git("ls-files"), "untracked.txt")
		ran(t, m, "marker", true)
		lacks(t, "the context of a current install", got.Context, remedy)

		m.Harness("uninstall", "--apply")
		m.Run(m.Shell("git add -A"))

		has(t, "the index after uninstall", m.Git("ls-files"), "untracked.txt")
	})
}

func TestDriftWarnsUserAndModel(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Configure("")
		m.Harness("install", "--apply")
		m.Configure("[hooks]\nno-blind-stage = false\n")

		s := m.Start(m.Shell("git add -nA"))
		s.Sees(remedy)
		got := s.Wait()

		has(t, "the model's context", got.Context, remedy)
		has(t, "the result under a config that is not applied yet", got.Results[0], "no-blind-stage")
	})
}

func TestMissingBinaryAllowsAndTellsUser(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")
		m.Remove(installedBinary(m))

		s := m.Start(m.Shell("touch marker"))
		s.Sees(remedy)
		s.Wait()

		ran(t, m, "marker", true)
	})
}

func TestMissingBinaryBlocksOnRequest(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Configure(`on_failure = "block"`)
		m.Harness("install", "--apply")
		m.Run(m.Shell("touch before"))
		m.Remove(installedBinary(m))

		got := m.Run(m.Shell("touch after"))

		ran(t, m, "before", true)
		ran(t, m, "after", false)
		has(t, "the result", got.Results[0], "harness")
	})
}
