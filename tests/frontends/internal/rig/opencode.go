//go:build frontends && linux

package rig

import (
	"cmp"
	"os"
	"path/filepath"
)

type opencode struct{}

func (opencode) setUp(m *Machine) {
	m.setUpOpenCode("opencode-linux-*/bin/opencode", object{
		// By default a refused dialog ends the turn before the model hears of it.
		"experimental": object{"continue_loop_on_deny": true},
	})
	m.SeedOpenCode(m.Root)
	// The skill tool lists a skill's other files with ripgrep, and would download it. This one finds none.
	m.Write("~/../bin/rg", "#!/bin/sh\nexit 1\n")
}

// setUpOpenCode puts one version on the machine's PATH, where doctor looks for it, and adds the
// model to its config. The model gpt-5 gets the patch tool in place of write and edit.
func (m *Machine) setUpOpenCode(pattern string, config object) {
	m.Root = m.Path("~/.config/opencode")
	m.program = []string{module(m.t, pattern)}
	m.must(os.MkdirAll(m.Root, 0o755))
	m.must(os.Symlink(m.program[0], m.Path("~/../bin/opencode")))
	config["model"] = "mock/m1"
	config["provider"] = object{"mock": object{
		"npm":     "@ai-sdk/openai-compatible",
		"options": object{"baseURL": m.model.url + "/v1", "apiKey": "dummy"},
		"models":  object{"m1": object{"limit": object{"context": contextWindow, "output": 8000}}, "gpt-5": object{}},
	}}
	m.Env = append(m.Env,
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_CONFIG_CONTENT="+toJSON(config))
}

// SeedOpenCode makes an OpenCode config folder look as if its packages were installed. Offline,
// OpenCode waits over a minute on one that does not. The root is seeded; a project's .opencode is not.
func (m *Machine) SeedOpenCode(dir string) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Join(m.Path(dir), "node_modules"), 0o755))
	const lock = `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`
	m.Write(filepath.Join(m.Path(dir), "package-lock.json"), lock)
}

func (opencode) shell(command string) Call { return Call{"bash", object{"command": command}} }

func (opencode) write(path, content string) Call {
	return Call{"write", object{"filePath": path, "content": content}}
}

func (opencode) skill(name string) Call { return Call{"skill", object{"name": name}} }

func (opencode) subagent(agent string) Call {
	return Call{"task", object{
		"subagent_type": cmp.Or(agent, "general"), "description": "Help", "prompt": SubagentTask,
	}}
}

func (opencode) unattended(*Machine) []string { return []string{"run", prompt} }

func (opencode) attend(m *Machine) user {
	return m.openTerminal("Allow once", "--prompt", prompt)
}
