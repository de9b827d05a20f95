//go:build frontends && linux

package frontends_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// writeFiles writes files, by their paths below a folder.
func writeFiles(m *rig.Machine, dir string, files map[string]string) {
	for path, content := range files {
		m.Write(dir+"/"+path, content)
	}
}

// writeMarketplace makes ~/market the marketplace acme.
func writeMarketplace(m *rig.Machine, entries ...string) {
	m.Write("~/market/.claude-plugin/marketplace.json",
		`{"name": "acme", "owner": {"name": "Acme"}, "plugins": [`+strings.Join(entries, ", ")+`]}`)
}

// fromMarket is the part of a config that takes a plugin from ~/market.
func fromMarket(name string) string {
	return "[[bundle]]\nsource = \"~/market\"\nplugin = \"" + name + "\"\n"
}

// installNatively has Claude Code itself install a plugin from ~/market.
func installNatively(m *rig.Machine, name string, flags ...string) {
	m.Program("plugin", "marketplace", "add", m.Path("~/market"))
	m.Program(append([]string{"plugin", "install", name + "@acme"}, flags...)...)
}

// said returns, in order and without repeats, what a text has between << and >>.
func said(text string) (found []string) {
	for _, match := range regexp.MustCompile(`<<([^<>\n]+)>>`).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// talker is a plugin whose hooks put all that they tell the model between << and >>.
var talker = map[string]string{
	".claude-plugin/plugin.json": `{"name": "talker", "userConfig": {
		"team":  {"type": "string", "title": "Team", "description": "A name."},
		"token": {"type": "string", "title": "Token", "description": "A key.", "sensitive": true}}}`,
	"hooks/hooks.json": `{"hooks": {
		"SessionStart": [
			{"matcher": "startup", "hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/start\""}]},
			{"matcher": "resume", "hooks": [{"type": "command", "command": "echo '<<resumed>>'"}]}],
		"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "if": "Bash(touch prod*)", "command": "echo '<<not in prod>>' >&2; exit 2"}]}],
		"PostToolUse": [
			{"matcher": "Write|Edit", "hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/after",
				"args": ["two words; $HOME", "${user_config.team}"]}]},
			{"matcher": "Bash", "hooks": [{"type": "command", "if": "Bash(git status:*)",
				"command": "\"$CLAUDE_PLUGIN_ROOT\"/after status seen"}]}]}}`,
	"start": `#!/bin/sh
echo "<<CLAUDECODE is $CLAUDECODE>> <<project is ${CLAUDE_PROJECT_DIR##*/}>>"
echo "<<options are $CLAUDE_PLUGIN_OPTION_TEAM and $CLAUDE_PLUGIN_OPTION_TOKEN>>"
test -f "$CLAUDE_PLUGIN_ROOT/start" && touch "$CLAUDE_PLUGIN_DATA/file" && echo '<<folders exist>>'
`,
	"after": `#!/bin/sh
tool=$(grep -o '"tool_name":"[A-Za-z]*' | cut -d '"' -f 4)
printf '{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"<<after %s: %s, %s>>"}}' \
	"$tool" "$1" "$2"
`,
}

func TestPluginTellsTheModelTheSameEverywhere(t *testing.T) {
	write := func(m *rig.Machine) {
		writeMarketplace(m, `{"name": "talker", "source": "./talker"}`)
		writeFiles(m, "~/market/talker", talker)
	}
	hear := func(t *testing.T, m *rig.Machine) []string {
		got := m.Run(m.Shell("true && touch prod"), m.Shell("touch staging"), m.WriteFile("notes.md", "Text.\n"),
			m.Shell("git status --short"))
		ran(t, m, "prod", false)
		ran(t, m, "staging", true)
		has(t, "the refusal", got.Results[0], "<<not in prod>>")
		return said(got.Context + strings.Join(got.Results, "\n"))
	}
	native := rig.New(t, rig.Claude)
	write(native)
	installNatively(native, "talker", "--config", "team=blue", "--config", "token=dummy")
	want := hear(t, native)
	has(t, "what the model heard natively", strings.Join(want, "\n"),
		"folders exist", "options are blue and dummy", "after Write: two words; $HOME, blue", "after Bash: status, seen")

	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		write(m)
		m.Configure(fromMarket("talker") + "[options.talker]\nteam = \"blue\"\ntoken = \"dummy\"\n")
		m.Harness("install", "--apply")
		if m.Frontend == rig.Claude { // which keeps a sensitive option in a store of its own
			m.ClaudeOnPath()
			m.Run()
			m.Exec("sh", "-c", `echo '{"token": "dummy"}' | claude plugin configure talker@harness --values-stdin`)
		}

		if got := hear(t, m); !slices.Equal(got, want) {
			t.Errorf("the model heard %q\nbut natively  %q", got, want)
		}
		m.Harness("status")
	})
}

// pages is a plugin with the front matter that makes one frontend or another drop a page, or fail to start.
var pages = map[string]string{
	".claude-plugin/plugin.json": `{"name": "kit"}`,
	"skills/tidy/SKILL.md": `---
description: Use when: the desk is untidy
argument-hint: [file] [line]
---
The skill's root is ${CLAUDE_PLUGIN_ROOT}.
`,
	"commands/greet.md": `---
description: Greets: anyone
argument-hint: [name] [title]
allowed-tools: Read, Grep
model: sonnet
---
The command's root is ${CLAUDE_PLUGIN_ROOT}, for $ARGUMENTS.
`,
	"agents/critic.md": `---
name: critic
description: Finds faults. Example: a typing error
tools: Read, Grep
color: red
model: sonnet
---
The agent's root is ${CLAUDE_PLUGIN_ROOT}.
`,
}

func TestPluginPagesAreOffered(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		if plugins := factsOf(m).Plugins; !plugins.Native && plugins.AgentsDir == "" {
			t.Skip("it takes no agents from a plugin")
		}
		waitForSubagents(m)
		writeFiles(m, "~/kit", pages)
		m.Harness("bundle", "add", m.Path("~/kit"))
		m.Harness("install", "--apply")
		root := m.Root + "/" + factsOf(m).Layout.Bundle("kit")

		s := m.Start(m.Skill("kit:tidy"), m.Subagent("kit:critic"))
		s.Until("the subagent's result", func() bool { return len(s.Heard().Results) == 2 })
		s.Sees("ScriptFinished")
		if factsOf(m).Plugins.CommandsDir != "" {
			s.Enter("/kit:greet Ada", func() bool { return strings.Contains(s.Heard().Context, "The command's root") })
			has(t, "what the model heard of the command", s.Heard().Context, "The command's root is "+root, "for Ada.")
		}
		got := s.Wait()

		has(t, "what is on offer", got.Context+got.Tools, "kit:tidy", "the desk is untidy", "kit:critic", "Finds faults")
		has(t, "what the model heard", got.Context+got.Results[0], "The skill's root is "+root)
		has(t, "what the subagent heard", got.Aside, "The agent's root is "+root)
		m.Harness("status")
	})
}
