//go:build frontends && linux

package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Codex is Codex CLI. Its sessions run hooks as if the user had trusted them, unless RequireTrust was called.
const Codex Frontend = "codex"

// trustVar is set on a machine whose sessions run only trusted hooks.
const trustVar = "RIG_REQUIRE_TRUST=1"

type codex struct{}

func (codex) setUp(m *Machine) {
	m.Root = m.Path("~/.codex")
	m.program = []string{module(m.t, "@openai/codex-linux-*/vendor/*/bin/codex")}
	m.Env = append(m.Env, "MOCK_API_KEY=dummy")
	config := fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
model_context_window = %d
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = %q
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`, contextWindow, m.model.url+"/v1")
	for _, project := range []string{m.Project, m.Path("~/app")} {
		config += fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", project)
	}
	m.Write(m.Root+"/config.toml", config)
}

func (codex) shell(command string) Call { return Call{"exec_command", object{"cmd": command}} }

func (codex) write(path, content string) Call {
	patch := "*** Add File: " + path + "\n"
	for line := range strings.Lines(content) {
		patch += "+" + strings.TrimSuffix(line, "\n") + "\n"
	}
	return CodexPatch(patch)
}

// CodexPatch is a call of Codex's tool for changing files, with the text between a patch's first and last line.
func CodexPatch(body string) Call {
	return Call{"apply_patch", object{freeform: "*** Begin Patch\n" + body + "*** End Patch\n"}}
}

// skill has the shell print a skill's page, which Codex's model reads as a file.
func (c codex) skill(name string) Call {
	return c.shell("cat {~/.codex,.codex}/skills/'" + name + "'/SKILL.md 2>/dev/null; true")
}

func (codex) subagent(string) Call {
	return Call{"multi_agent_v1.spawn_agent", object{"message": SubagentTask}}
}

func (codex) args(m *Machine, first ...string) []string {
	if !slices.Contains(m.Env, trustVar) {
		first = append(first, "--dangerously-bypass-hook-trust")
	}
	return append(first, prompt)
}

func (c codex) unattended(m *Machine) []string { return c.args(m, "exec") }

func (c codex) attend(m *Machine) user {
	return haltingTerminal{m.openTerminal("esc to cancel", c.args(m, "--no-daemon")...)}
}

// RequireTrust makes Codex skip the hooks that are not trusted, as it does for a user.
func (m *Machine) RequireTrust() { m.Env = append(m.Env, trustVar) }

// Press presses a key on the terminal until that has had its effect.
func (s *Session) Press(key string, done func() bool) {
	s.m.t.Helper()
	s.check("pressing "+key, s.user.(haltingTerminal).press(key, done))
}

// A CodexHook is a hook by Codex's own account.
type CodexHook struct{ Key, CurrentHash, TrustStatus string }

// CodexHooks asks Codex for the hooks of the project.
func (m *Machine) CodexHooks() []CodexHook {
	m.t.Helper()
	cmd := m.command(m.programWith("app-server"))
	requests, err := cmd.StdinPipe()
	m.must(err)
	replies, err := cmd.StdoutPipe()
	m.must(err)
	server := m.spawn(cmd)
	defer server.stop()
	for _, request := range []object{
		{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "rig", "version": "1"}}},
		{"method": "initialized"},
		{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{m.Project}}},
	} {
		fmt.Fprintln(requests, toJSON(request))
	}
	defer time.AfterFunc(patience, server.stop).Stop()
	lines := json.NewDecoder(replies)
	for {
		var reply struct {
			Result struct{ Data []struct{ Hooks []CodexHook } }
		}
		m.must(lines.Decode(&reply))
		if len(reply.Result.Data) > 0 {
			return reply.Result.Data[0].Hooks
		}
	}
}

// TrustHooks records the user's trust in each hook that has none, if the frontend asks for that.
func (m *Machine) TrustHooks() {
	m.t.Helper()
	if m.Frontend != Codex {
		return
	}
	config, err := os.ReadFile(m.Root + "/config.toml")
	m.must(err)
	for _, h := range m.CodexHooks() {
		if h.TrustStatus == "untrusted" {
			config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash)
		}
	}
	m.Write(m.Root+"/config.toml", string(config))
}
