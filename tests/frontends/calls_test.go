//go:build frontends && linux

package frontends_test

import (
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func call(tool string, input map[string]any) rig.Call { return rig.Call{Tool: tool, Input: input} }

func TestASkillsInlineCommandIsJudged(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	skill := func(name, command string) rig.Call {
		m.Write(m.Root+"/skills/"+name+"/SKILL.md", "---\ndescription: A test\n---\nResult: !`"+command+"`\n")
		return call("Skill", map[string]any{"skill": name})
	}
	calls := []rig.Call{
		skill("refused", "touch refused && git add -nA"),
		skill("asked", "touch asked && git push --force nowhere"),
		skill("harmless", "touch harmless"),
	}
	m.Write(m.Root+"/settings.json", `{"permissions": {"allow": ["Skill"]}}`)
	m.Harness("install", "--apply", "--frontend", "claude")

	got := m.Run(calls...)

	has(t, "what the model was told", got.Context, "stage.all", "remote.push-force", "nobody can be asked")
	ran(t, m, "refused", false)
	ran(t, m, "asked", false)
	ran(t, m, "harmless", true)
}

func TestThePowerShellToolIsJudged(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	// The stand-in runs nothing: it only shows that a call got as far as the shell.
	m.Write("~/../bin/pwsh", "#!/bin/sh\necho reached pwsh\n")
	m.Exec("chmod", "+x", m.Path("~/../bin/pwsh"))
	m.Env = append(m.Env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	m.Write(m.Root+"/settings.json", `{"permissions": {"allow": ["PowerShell"]}}`)
	m.Harness("install", "--apply", "--frontend", "claude")
	powerShell := func(command string) rig.Call { return call("PowerShell", map[string]any{"command": command}) }

	got := m.Run(
		powerShell("if ($true) { git add -nA }"),
		powerShell("ri .git -Rec -Force"),
		powerShell("Get-ChildItem | Where-Object { $_.Length -gt 1kb }"),
	)

	has(t, "the result of git add", got.Results[0], "stage.all")
	has(t, "the result of the delete", got.Results[1], "destroy.git")
	has(t, "the result of the listing", got.Results[2], "reached pwsh")
}

// The tested oh-my-pi applies only the first of these formats, but hands the hooks all of them.
func TestEverySloppyEditIsJudged(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.OMP)
	m.Env = append(m.Env, "PI_EDIT_VARIANT=sloppy")
	m.Write("AGENTS.md", "old\n")
	m.Write("notes.md", "old\n")
	m.Harness("install", "--apply", "--frontend", "omp")
	edit := func(text string) rig.Call { return call("edit", map[string]any{"input": text}) }
	const swap = "\n<SM:FIND>\nold\n</SM:FIND>\n<SM:PUT>\nnew\n</SM:PUT>\n</SM:EDIT>\n"

	got := m.Run(
		edit(`<sm:edit file="AGENTS.md">`+swap),
		edit("*** SM:EDIT AGENTS.md\n*** SM:FIND\nold\n*** SM:PUT\nnew\n"),
		edit("*** Edit File: AGENTS.md\n*** Find\nold\n*** Replace\nnew\n"),
		edit("=== AGENTS.md\nold => new\n"),
		edit(`<sm:edit file="notes.md">`+swap),
	)

	for _, result := range got.Results[:3] {
		has(t, "the result of an edit of AGENTS.md", result, "control.file")
	}
	has(t, "the result of an edit in an unknown format", got.Results[3], "unseen.edit")
	has(t, "AGENTS.md", m.Exec("cat", "AGENTS.md"), "old")
	has(t, "notes.md", m.Exec("cat", "notes.md"), "new")
}
