//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// A project install hides itself from git, and must still be loaded.
func TestProjectInstallGuards(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply", "--project", "--frontend", m.Frontend.Name())
		if status := m.Git("status", "--porcelain"); status != "" {
			t.Errorf("git sees the install:\n%s", status)
		}
		if m.Frontend == rig.OpenCode {
			m.SeedOpenCode(".opencode")
		}

		got := m.Run(m.Shell("git add -nA"))

		has(t, "the result", got.Results[0], "no-blind-stage")
		lacks(t, "the context of a current install", got.Context, remedy)
	})
}
