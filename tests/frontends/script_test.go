//go:build frontends && linux

package frontends_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// installTeam installs a bundle of shell scripts. The entries are the tables of its manifest.
func installTeam(m *rig.Machine, entries string, scripts map[string]string) {
	m.Write("~/team/harness.toml", "name = \"team\"\nversion = \"1.0.0\"\n"+entries)
	for path, body := range scripts {
		m.Write("~/team/"+path, "#!/bin/sh\n"+body+"\n")
	}
	m.Configure(fmt.Sprintf("[[bundle]]\nsource = %q\n", m.Path("~/team")))
	m.Harness("install", "--apply")
}

// installScripts installs a hook for each event, named as the event in lower case.
func installScripts(m *rig.Machine, byEvent map[string]string) {
	entries, scripts := "", map[string]string{}
	for event, body := range byEvent {
		name := strings.ToLower(event)
		entries += fmt.Sprintf("[[hook]]\nname = %q\non = [%q]\nrun = \"hooks/%[1]s.sh\"\n", name, event)
		scripts["hooks/"+name+".sh"] = body
	}
	installTeam(m, entries, scripts)
}

func answers(event, fields string) string {
	return `echo '{"hookSpecificOutput":{"hookEventName":"` + event + `",` + fields + `}}'`
}

// count returns the number of lines that the hooks have added to ~/count.
func count(m *rig.Machine) int {
	if !m.Exists("~/count") {
		return 0
	}
	return strings.Count(m.Exec("cat", m.Path("~/count")), "\n")
}

func TestScriptAndRuleRefuse(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installTeam(m, `
[[hook]]
name = "no-prod"
on = ["PreToolUse"]
matcher = "Bash"
run = "hooks/no-prod.sh"

[[rule]]
name = "notes-have-titles"
on = ["PreFileCreate", "PreFileUpdate"]
paths = ["notes/**"]
checks = [{ script = "checks/title.sh" }]
`, map[string]string{
			"hooks/no-prod.sh": `grep -q '"command": *"touch prod' || exit 0
echo "leave $CLAUDE_PROJECT_DIR/prod alone" >&2
exit 2`,
			"checks/title.sh": `grep -q '"newContent": *"# ' && exit 0
echo "start with a title" >&2
exit 1`,
		})

		m.Write("notes/first.md", "") // not every file tool makes the folder

		got := m.Run(m.Shell("touch prod"), m.Shell("touch staging"), m.WriteFile("notes/bad.md", "text\n"), m.WriteFile("notes/good.md", "# Title\n"))

		has(t, "the hook's refusal", got.Results[0], "no-prod", "leave "+m.Project+"/prod alone")
		has(t, "the rule's refusal", got.Results[2], "notes-have-titles", "start with a title")
		ran(t, m, "prod", false)
		ran(t, m, "staging", true)
		ran(t, m, "notes/bad.md", false)
		ran(t, m, "notes/good.md", true)
	})
}

func TestScriptAddsContextAndItsFailureShows(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{
			"SessionStart":     "echo said-at-start",
			"UserPromptSubmit": "echo said-at-prompt",
			"PreToolUse":       answers("PreToolUse", `"additionalContext":"said-before"`),
			"PostToolUse":      `echo '{"decision":"block","reason":"said-after","systemMessage":"said-to-user"}'`,
			"Stop":             "echo broken-hook >&2; exit 1",
		})

		s := m.Start(m.Shell("touch marker"))
		if m.Frontend != rig.OpenCode { // whose toasts the transcript may cover
			s.Sees("said-to-user")
			s.Sees("broken-hook")
		}
		got := s.Wait()

		ran(t, m, "marker", true)
		heard := got.Context + got.Results[0]
		has(t, "what the model heard", heard, "said-at-start", "said-at-prompt", "said-before", "said-after")
		lacks(t, "what the model heard", heard, "said-to-user")
	})
}

func TestScriptRefusesAPrompt(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"UserPromptSubmit": "echo no-prompts-today >&2; exit 2"})

		got := m.RunCutShort(m.Shell("touch marker"))

		shown := "no-prompts-today"
		if m.Frontend == rig.Codex {
			shown = "UserPromptSubmit Blocked" // codex exec prints no reason
		}
		has(t, "the output", got.Output, shown)
		if got.Context != "" {
			t.Errorf("the model was asked: %.300s", got.Context)
		}
	})
}

func TestScriptSendsTheModelBack(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"UserPromptSubmit": "echo prompt >>~/prompts", "Stop": `grep -o '"stop_hook_active": *[a-z]*' >>~/count
case $(grep -c . ~/count) in
1) echo run-the-tests >&2; exit 2 ;;
2) ` + answers("Stop", `"additionalContext":"and-the-linter"`) + ` ;;
esac`})

		s := m.Start()
		s.Until("the third stop", func() bool { return count(m) >= 3 })
		got := s.Wait()

		has(t, "what the model heard", got.Context, "run-the-tests", "and-the-linter")
		has(t, "the events", m.Exec("cat", m.Path("~/count")), "false\n\"stop_hook_active\":true\n")
		if prompts := m.Exec("cat", m.Path("~/prompts")); prompts != "prompt\n" {
			t.Errorf("a hook's feedback counted as a prompt: %q", prompts)
		}
	})
}

func TestScriptCannotHoldOMPForever(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	installScripts(m, map[string]string{"Stop": "echo >>~/count; exit 2"})

	got := m.Run()

	has(t, "the output", got.Output, "8 times")
	if n := count(m); n != 9 {
		t.Errorf("the hook ran %d times", n)
	}
}

func TestScriptRewritesUnderTheGuards(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		rewrite := func(command string) string {
			return answers("PreToolUse", `"permissionDecision":"allow","updatedInput":{"command":"`+command+`"}`)
		}
		installScripts(m, map[string]string{
			"PreToolUse": "if grep -q 'touch first'; then " + rewrite("touch other") + "; else " + rewrite("git add -nA") + "; fi",
		})

		got := m.Run(m.Shell("touch first"), m.Shell("touch second"))

		ran(t, m, "first", false)
		ran(t, m, "other", true)
		ran(t, m, "second", false)
		has(t, "the result", got.Results[1], "no-blind-stage")
	})
}

func TestScriptHaltsTheRun(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"PreToolUse": `echo '{"continue":false,"stopReason":"out-of-budget"}'`})

		got := m.RunCutShort(m.Shell("touch first"), m.Shell("touch second"))

		has(t, "the output", got.Output, "out-of-budget")
		// These two cannot be halted, so their calls are refused.
		ran(t, m, "first", m.Frontend != rig.Copilot && m.Frontend != rig.Codex)
		ran(t, m, "second", false)
	})
}

func TestScriptAnswersDialogsButNotAGuards(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	m.Write("~/.claude/settings.json", `{"permissions":{"ask":["Bash(touch *)"]}}`)
	installScripts(m, map[string]string{
		"PreToolUse":        answers("PreToolUse", `"permissionDecision":"defer"`),
		"PermissionRequest": "echo >>~/count; " + answers("PermissionRequest", `"decision":{"behavior":"allow"}`),
	})
	m.Write("README.md", "An edit.\n")

	s := m.Start(m.Shell("touch marker"), m.Shell("git reset --hard"))
	s.Dialog("guardrail")
	s.Until("both dialogs' hooks", func() bool { return count(m) == 2 })
	s.Deny()
	s.Wait()

	ran(t, m, "marker", true)
	has(t, "the file", m.Exec("cat", "README.md"), "An edit.")
}
