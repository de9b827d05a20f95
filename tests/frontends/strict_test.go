//go:build frontends && linux

package frontends_test

import (
	"slices"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func installStrict(m *rig.Machine) {
	m.Configure(`preset = "strict"`)
	m.Harness("install", "--apply")
}

func TestStrictRefusesAShellWrite(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installStrict(m)

		got := m.Run(m.Shell("echo x > by-shell.txt"), m.WriteFile("by-tool.txt", "x\n"))

		has(t, "the result", got.Results[0], "no-shell-file-write")
		ran(t, m, "by-shell.txt", false)
		ran(t, m, "by-tool.txt", true)
	})
}

func TestStrictAsksBeforeGitRm(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installStrict(m)
		m.Write("approved.txt", "")
		m.Write("denied.txt", "")
		m.Git("add", "approved.txt", "denied.txt")
		if !factsOf(m).Can.Ask {
			got := m.Run(m.Shell("git rm --cached denied.txt"))
			has(t, "the refusal in place of an ask", got.Results[0], "rm-scope", "harness allow")
			has(t, "the index", m.Git("ls-files"), "denied.txt")
			return
		}

		s := m.Start(m.Shell("git rm --cached approved.txt"), m.Shell("git rm --cached denied.txt"))
		s.Dialog("rm-scope")
		s.Approve()
		s.Dialog("denied.txt")
		s.Deny()
		s.Wait()
		unattended := m.Run(m.Shell("git rm --cached denied.txt"))

		lacks(t, "the index", m.Git("ls-files"), "approved.txt")
		has(t, "the index", m.Git("ls-files"), "denied.txt")
		has(t, "the result where nobody can be asked", unattended.Results[0], "rm-scope")
		if slices.Contains(factsOf(m).Events, "PermissionRequest") {
			log := m.Exec("cat", m.Root+"/logs/permission-requests.jsonl")
			has(t, "the prompt log", log, "git rm --cached approved.txt")
		}
	})
}

func TestWorktreeIsMadeAndRemoved(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	m.Configure("preset = \"strict\"\nworkspace = \"~/lab\"\n")
	m.Harness("install", "--apply")
	m.Git("branch", "-M", "main")
	m.Git("clone", "--bare", ".", m.Path("~/origin.git"))
	m.Git("remote", "add", "origin", m.Path("~/origin.git"))

	s := m.Start(
		rig.Call{Tool: "EnterWorktree", Input: map[string]any{"name": "topic"}},
		m.Shell("pwd"),
		rig.Call{Tool: "ExitWorktree", Input: map[string]any{"action": "remove", "discard_changes": true}},
	)
	s.Dialog("directory-scope")
	has(t, "the worktrees", m.Git("worktree", "list"), "/lab/.worktrees/", "[topic]")
	s.Approve()
	got := s.Wait()

	has(t, "the directory of the session", got.Results[1], "/lab/.worktrees/", "-topic")
	lacks(t, "the worktrees", m.Git("worktree", "list"), ".worktrees")
	has(t, "the branches", m.Git("branch"), "topic")
}
