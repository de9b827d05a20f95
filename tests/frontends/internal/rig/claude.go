//go:build frontends && linux

package rig

import "cmp"

type claude struct{}

func (claude) setUp(m *Machine) {
	m.Root = m.Path("~/.claude")
	m.program = []string{module(m.t, "@anthropic-ai/claude-code-linux-*/claude")}
	m.Env = append(m.Env,
		"ANTHROPIC_BASE_URL="+m.model.url, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
	m.Write("~/.claude/CLAUDE.md", "")
	m.Write("~/.claude.json", toJSON(object{
		"hasCompletedOnboarding": true,
		"theme":                  "dark",
		"customApiKeyResponses":  object{"approved": []string{"dummy"}, "rejected": []string{}},
		"projects":               object{m.Project: object{"hasTrustDialogAccepted": true}},
	}))
}

func (claude) shell(command string) Call { return Call{"Bash", object{"command": command}} }

func (claude) write(path, content string) Call {
	return Call{"Write", object{"file_path": path, "content": content}}
}

func (claude) skill(name string) Call { return Call{"Skill", object{"skill": name}} }

func (claude) subagent(agent string) Call {
	agent = cmp.Or(agent, "general-purpose")
	return Call{"Agent", object{
		"subagent_type": agent, "description": "Help", "prompt": SubagentTask, "run_in_background": false,
	}}
}

// args allows the scripted tools, as the other frontends do by default. Hooks, deny rules and ask
// rules still win.
func (claude) args(more ...string) []string {
	return append([]string{prompt, "--permission-mode", "default", "--allowedTools", "Bash,Write,Edit"}, more...)
}

func (c claude) unattended(*Machine) []string {
	return c.args("-p", "--output-format", "stream-json", "--verbose", "--include-hook-events")
}

func (c claude) attend(m *Machine) user {
	return haltingTerminal{m.openTerminal("esc to cancel", c.args()...)}
}
