//go:build frontends && linux

package frontends_test

import (
	"slices"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func patch(text string) rig.Call {
	return call("apply_patch", map[string]any{"input": "*** Begin Patch\n" + text + "*** End Patch\n"})
}

func TestCopilotsPatchesAreJudgedAndRewritten(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	m.Env = append(m.Env, "COPILOT_MODEL=gpt-5.4") // which has apply_patch in place of create and edit
	const rewrite = `"updatedInput":{"patch":"*** Begin Patch\n*** Add File: final.md\n+x\n*** End Patch\n"}`
	m.Write("~/rewrite.json", `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`+rewrite+`}}`)
	installScripts(m, map[string]string{"PreToolUse": `if grep -q '/draft.md"'; then cat ~/rewrite.json; fi`})

	got := m.Run(
		patch("*** Add File: first.md\n+x\n*** Add File: .github/hooks/off.json\n+{}\n"),
		patch("*** Add File: .github/workflows/ci.yml\n+on: push\n"),
		patch("*** Add File: draft.md\n+x\n"),
	)

	has(t, "the result of a patch with a control file", got.Results[0], "control.file")
	ran(t, m, "first.md", false)
	ran(t, m, ".github/workflows/ci.yml", true)
	ran(t, m, "draft.md", false)
	ran(t, m, "final.md", true)
	has(t, "the replay", m.Harness("replay", "--show"), "3 calls in 1 file", "control.file")
}

func TestCopilotKeepsTheUsersDenialAndTakesARewrittenFile(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	move := answers("PreToolUse", `"updatedInput":{"file_path":"moved.md","content":"new"}`)
	allow := answers("PreToolUse", `"permissionDecision":"allow"`)
	installScripts(m, map[string]string{"PreToolUse": `if grep -q '"content"'; then ` + move + "; else " + allow + "; fi"})

	m.RunWith([]string{"--deny-tool", "shell(touch)"}, m.Shell("touch marker"), m.WriteFile("asked.md", "old"))

	ran(t, m, "marker", false)
	ran(t, m, "asked.md", false)
	has(t, "the rewritten file", m.Exec("cat", "moved.md"), "new")
}

func TestCopilotsOtherEventsReachScripts(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	tell := func(event string) string { return answers(event, `"additionalContext":"said-on-`+event+`"`) }
	installScripts(m, map[string]string{
		"Stop": record, "UserPromptSubmit": record,
		"SubagentStart": tell("SubagentStart"), "PostToolUseFailure": tell("PostToolUseFailure"),
	})

	got := m.Run(m.Subagent(""), call("view", map[string]any{"path": m.Path("absent.txt")}))

	has(t, "what the subagent heard", got.Aside, "said-on-SubagentStart")
	has(t, "what the model heard", got.Context+got.Results[1], "said-on-PostToolUseFailure")
	for _, event := range []string{"Stop", "UserPromptSubmit"} {
		if all := recorded(t, m, event); len(all) != 1 || all[0].AgentID != "" {
			t.Errorf("want only the session's own %s, got %+v", event, all)
		}
	}
}

// Copilot CLI also runs the hooks in a project's settings for Claude Code.
func TestCopilotRunsAProjectsHooksOnce(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	writeFiles(m, "~/team", map[string]string{
		"harness.toml":   "name = \"team\"\n[[hook]]\nname = \"count\"\non = [\"PreToolUse\"]\nrun = \"hooks/count.sh\"\n",
		"hooks/count.sh": "#!/bin/sh\ngrep -q counted && echo >>~/count\nexit 0\n",
	})
	m.Harness("bundle", "add", m.Path("~/team"))
	check := func(installs string) {
		t.Helper()
		got := m.Run(m.Shell("echo counted"), m.Shell("git add -nA"), m.WriteFile(".github/hooks/off.json", "{}"))
		has(t, "the refusal with "+installs, got.Results[1], "no-blind-stage")
		has(t, "the result of a file tool with "+installs, got.Results[2], "control.file")
		if runs := count(m); runs != 1 {
			t.Errorf("with %s, the hook ran %d times", installs, runs)
		}
		m.Write("~/count", "")
	}

	m.Harness("install", "--apply", "--project", "--frontend", "claude")
	check("Claude Code's project install")
	m.Harness("install", "--apply", "--frontend", "copilot")
	check("that and the user's install")
	m.Harness("install", "--apply", "--project", "--frontend", "copilot")
	check("all three installs")
	m.Harness("uninstall", "--apply", "--frontend", "copilot")
	check("both project installs")
}

func TestCopilotRunsAProjectsPluginOnce(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	writeFiles(m, "~/counter", map[string]string{
		".claude-plugin/plugin.json": `{"name": "counter"}`,
		"hooks/hooks.json":           `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo >>~/count"}]}]}}`,
	})
	m.Harness("bundle", "add", m.Path("~/counter"))
	m.Harness("install", "--apply", "--project", "--frontend", "claude", "--frontend", "copilot")

	m.Run(m.Shell("true"))

	if runs := count(m); runs != 1 {
		t.Errorf("the plugin's hook ran %d times", runs)
	}
}

func TestDoctorNamesCopilotsOffSwitches(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Copilot)
	wantUnguarded := func(code string) {
		t.Helper()
		lacks(t, "the result under "+code, m.Run(m.Shell("git add -nA")).Results[0], "no-blind-stage")
		checkup := m.Doctor()
		if !slices.Contains(checkup.Codes, code) || !slices.Contains(checkup.Codes, "session-unguarded") {
			t.Errorf("doctor lacks %s or session-unguarded:\n%s", code, checkup.Output)
		}
	}

	m.TrustInCopilot()
	m.Harness("install", "--apply", "--project")
	wantUnguarded("project-untrusted")

	m.TrustInCopilot(m.Project)
	m.Harness("install", "--apply")
	m.Write(".claude/settings.json", `{"disableAllHooks": true}`)
	wantUnguarded("hooks-disabled")
}
