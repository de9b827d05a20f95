//go:build frontends && linux

package frontends_test

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

const teamPolicies = `
[[policy]]
command = "touch by-npm"
decision = "deny"
message = "This team uses pnpm."

[[policy]]
paths = ["migrations/**"]
decision = "deny"
message = "Migrations are generated."
`

// refuser is a hook that counts its runs on the call with a word in it, and refuses that call.
func refuser(word, reason string) string {
	return "#!/bin/sh\ngrep -q " + word + " || exit 0\necho ran >>\"$HOME/" + word + "\"\necho '" + reason + "' >&2\nexit 2\n"
}

// declareHooks commits, as the team's lead, a plugin, a local script and two policies.
func declareHooks(m *rig.Machine) {
	writeFiles(m, "~/plugin", map[string]string{
		".claude-plugin/plugin.json": `{"name": "guard"}`,
		"hooks/hooks.json": `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/refuse\""}]}]}}`,
		"refuse":                refuser("by-plugin", "the plugin refuses"),
		"skills/notes/SKILL.md": "---\nname: notes\ndescription: How to take notes\n---\nWrite <<short notes>>.\n",
	})
	m.Git("-C", m.Path("~/plugin"), "init")
	m.Git("-C", m.Path("~/plugin"), "add", ".")
	m.Git("-C", m.Path("~/plugin"), "commit", "-m", "Start")
	writeFiles(m, ".harness", map[string]string{
		"config.toml": teamPolicies,
		"team/harness.toml": `name = "team"
			[[hook]]
			name = "local"
			on = ["PreToolUse"]
			run = "hooks/local.sh"
			[[hook]]
			name = "after"
			on = ["PostToolUse"]
			run = "hooks/after.sh"`,
		"team/hooks/local.sh": refuser("by-script", "the first version refuses"),
		"team/hooks/after.sh": "#!/bin/sh\necho ran >>\"$HOME/after\"\n",
	})
	m.Write("src/main.go", "package main\n")
	m.Harness("bundle", "add", "--project", "file://"+m.Path("~/plugin"))
	m.Harness("bundle", "add", "--project", ".harness/team")
	m.Git("add", ".harness", "src")
	m.Git("commit", "-m", "Declare hooks")
}

// wantTeamHooks checks that each of the team's hooks holds, and runs once, in a session in the current folder.
func wantTeamHooks(t *testing.T, m *rig.Machine, top string) {
	t.Helper()
	got := m.Run(
		m.Shell("touch by-plugin"), m.Shell("touch by-script"), m.Shell("sh -c 'touch by-npm'"),
		m.Shell("touch "+m.Path(top)+"/migrations/1.sql"), m.Shell("git add -nA"), m.Shell("git status"),
	)
	reasons := []string{"the plugin refuses", "the first version", "uses pnpm", "are generated", "no-blind-stage"}
	for i, reason := range reasons {
		has(t, "the result in "+m.Project, got.Results[i], reason)
	}
	lacks(t, "the context in "+m.Project, got.Context, "declares")
	for _, counter := range []string{"~/by-plugin", "~/by-script", "~/after"} {
		if runs := strings.Count(m.Exec("cat", m.Path(counter)), "ran"); runs != 1 {
			t.Errorf("%s ran %d times in %s", counter, runs, m.Project)
		}
		m.Remove(counter)
	}
}

func TestARepositoryDeclaresItsHooks(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		lead := m.Project
		enter := func(dir string) { m.Project = m.Path(dir) }
		declareHooks(m)

		m.Harness("install", "--apply")
		m.Git("clone", lead, m.Path("~/app"))
		enter("~/app")
		got := m.Run(m.Shell("echo by-script"))
		has(t, "the context of a clone", got.Context, "harness install --project --apply")
		lacks(t, "the result in a clone", got.Results[0], "refuses")

		has(t, "the diff", m.Exec("sh", "-c", "harness diff --project || true"), "the first version refuses")
		m.Harness("install", "--project", "--apply")
		if status := m.Git("status", "--porcelain"); status != "" {
			t.Errorf("git sees the install:\n%s", status)
		}
		if m.Frontend == rig.OpenCode {
			m.SeedOpenCode(".opencode")
		}
		wantTeamHooks(t, m, "~/app")
		got = m.Run(m.Skill("guard:notes"))
		has(t, "the plugin's skill", got.Results[0]+got.Context, "<<short notes>>")
		m.Remove("~/after")
		enter("~/app/src")
		wantTeamHooks(t, m, "~/app")
		m.Git("worktree", "add", m.Path("~/side"))
		enter("~/side")
		wantTeamHooks(t, m, "~/side")

		enter(lead)
		lacks(t, "the result in another repository", m.Run(m.Shell("echo by-script")).Results[0], "refuses")
		m.Write(".harness/team/hooks/local.sh", refuser("by-script", "the second version refuses"))
		m.Git("commit", "-am", "Upgrade")

		enter("~/app")
		m.Git("pull")
		got = m.Run(m.Shell("touch by-script"))
		has(t, "the context after a pull", got.Context, "has changed its hooks")
		has(t, "the result after a pull", got.Results[0], "the first version")
		m.Harness("install", "--project", "--apply")
		got = m.Run(m.Shell("touch by-script"))
		lacks(t, "the context after the apply", got.Context, "declares")
		has(t, "the result after the apply", got.Results[0], "the second version")
	})
}
