//go:build frontends && linux

package frontends_test

import (
	"os/exec"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func TestSandboxedCommitsThatPassAlsoWork(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("Claude Code's sandbox needs %s", program)
		}
	}
	m := rig.New(t, rig.Claude)
	installStrict(m)
	m.Write("a.txt", "a\n")
	const commit = "git commit -m \"$(cat <<'EOF'\nAdd a file\nEOF\n)\""

	got := m.Run(
		m.Shell("git add -A && "+commit),
		m.Shell("git add a.txt && "+commit),
		// Only a command that runs outside the sandbox can write .git/config.
		m.Shell("cd "+m.Project+" && NO_COLOR=1 nice git config test.place outside"),
	)

	has(t, "the result of git add -A", got.Results[0], "sandbox-semantics")
	has(t, "the history", m.Git("log", "--stat"), "Add a file", "a.txt")
	has(t, "the config", m.Git("config", "--list"), "test.place=outside")
}
