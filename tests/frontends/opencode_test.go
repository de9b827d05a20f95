//go:build frontends && linux

package frontends_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/opencode"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

type input = map[string]any

func newOpenCode2(t *testing.T) *rig.Machine {
	t.Parallel()
	return rig.New(t, rig.OpenCode2)
}

// subagent starts one, which plays the model's script from its beginning.
func subagent(m *rig.Machine) rig.Call {
	if m.Frontend == rig.OpenCode {
		return rig.Call{Tool: "task", Input: input{"subagent_type": "general", "description": "Look", "prompt": "look"}}
	}
	return rig.Call{Tool: "subagent", Input: input{"agent": "general", "description": "Look", "prompt": "look"}}
}

func TestOpenCodeTellsHowASessionStarted(t *testing.T) {
	t.Parallel()
	var f opencode.Frontend
	versions := map[rig.Frontend]string{rig.OpenCode: f.Facts().Tested, rig.OpenCode2: f.Facts().AlsoTested[0]}
	for name, version := range versions {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			m := rig.New(t, name)
			standIn(t, m, f, hooks.Answer{})

			calls := []rig.Call{m.Shell("true"), subagent(m)}
			m.Run(calls...)
			m.RunWith([]string{"--continue"}, calls...)

			var starts []string
			callers := map[string]bool{}
			for line := range strings.Lines(m.Exec("cat", m.Path("~/events"))) {
				switch e := f.Decode([]byte(line), envOf(m)); e.Name {
				case hooks.SessionStart:
					starts = append(starts, e.Fields.String("source")+" "+e.Version)
				case hooks.PreToolUse:
					callers[e.Session] = true
				}
			}
			if want := []string{"startup " + version, "resume " + version}; !slices.Equal(starts, want) {
				t.Errorf("the starts are %q, want %q", starts, want)
			}
			if len(callers) != 2 {
				t.Errorf("calls came from %d sessions, want the user's and the subagent's", len(callers))
			}
		})
	}
}

func TestOpenCode2AsksAboutFiles(t *testing.T) {
	m := newOpenCode2(t)
	// The second rule matches the text of the dialog, which must come all the same.
	m.Write(m.Root+"/opencode.json", `{"permission": {"edit": "allow", "bash": {"*CLAUDE.md*": "deny"}}}`)
	m.Harness("install", "--apply")

	s := m.Start(m.WriteFile("AGENTS.md", "x\n"), m.WriteFile("CLAUDE.md", "x\n"), m.WriteFile("sub/AGENTS.md", "x\n"))
	lacks(t, "the dialog", s.Dialog("guardrail [control.file]"), "Always allow")
	s.Approve()
	s.Dialog("write: " + m.Path("CLAUDE.md"))
	s.Approve()
	s.Dialog("write: " + m.Path("sub/AGENTS.md"))
	s.Deny()
	s.Wait()

	ran(t, m, "AGENTS.md", true)
	ran(t, m, "CLAUDE.md", true)
	ran(t, m, "sub/AGENTS.md", false)
}

func TestOpenCode2ReadsPatchesAndHomePaths(t *testing.T) {
	m := newOpenCode2(t)
	m.Harness("install", "--apply")
	m.Write("~/.ssh/id_rsa", "a made-up key\n")
	const config = "~/.config/harness/config.toml"
	patch := func(path string) rig.Call {
		text := "*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch"
		return rig.Call{Tool: "patch", Input: input{"patchText": text}}
	}

	got := m.RunWith([]string{"--model", "mock/gpt-5"},
		patch("notes.txt"), patch(config), rig.Call{Tool: "read", Input: input{"path": "~/.ssh/id_rsa"}})

	ran(t, m, "notes.txt", true)
	ran(t, m, config, false)
	has(t, "the result of the patch", got.Results[1], "guardrail")
	has(t, "the result of the read", got.Results[2], "guardrail [secret")
}

// mcpServer has one tool, which adds a line to ~/count.
const mcpServer = `#!/bin/sh
while read -r line; do
	id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9][0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},
		"serverInfo":{"name":"s","version":"1"}}' ;;
	*tools/list*) touch "$1.listed"; result='{"tools":[{"name":"run","inputSchema":{"type":"object",
		"properties":{"command":{"type":"string"}}}}]}' ;;
	*tools/call*) echo >>"$1"; result='{"content":[{"type":"text","text":"served"}]}' ;;
	*) [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'$id',"error":{"code":-32601,"message":"unknown"}}'; continue ;;
	esac
	echo '{"jsonrpc":"2.0","id":'$id',"result":'$result'}'
done
`

func TestOpenCode2GuardsCallsInsideExecute(t *testing.T) {
	m := newOpenCode2(t)
	m.Write("~/server", mcpServer)
	const config = `{"mcp": {"my.srv": {"type": "local", "command": [%q, %q]}}}`
	m.Write(m.Root+"/opencode.json", fmt.Sprintf(config, m.Path("~/server"), m.Path("~/count")))
	installTeam(m, `
[[hook]]
name = "notes"
on = ["PreToolUse", "PostToolUse"]
matcher = "mcp__my_srv__run"
run = "hooks/notes.sh"
`, map[string]string{"hooks/notes.sh": "if grep -q PreToolUse; then " +
		answers("PreToolUse", `"additionalContext":"said-before"`) + "; else " +
		answers("PostToolUse", `"additionalContext":"said-after"`) + "; fi"})
	execute := func(command string) rig.Call {
		code := fmt.Sprintf("return await tools.my_srv.run({command: %q})", command)
		return rig.Call{Tool: "execute", Input: input{"code": code}}
	}

	// The session does not wait for its servers.
	waitForServer := m.Shell("until [ -e ~/count.listed ]; do sleep 0.1; done; sleep 1")

	got := m.Run(waitForServer, execute("true"), execute("git add -nA"))

	has(t, "the result", got.Results[1], "served", "said-before", "said-after")
	has(t, "the refused call's result", got.Results[2], "no-blind-stage")
	if n := count(m); n != 1 {
		t.Errorf("the server had %d calls", n)
	}
}

// With two plugins, the one command must reach the hooks of both.
func TestOpenCode2GuardrailCommand(t *testing.T) {
	m := newOpenCode2(t)
	m.Harness("install", "--apply")
	m.Harness("install", "--apply", "--project", "--frontend", "opencode")

	s := m.Start(m.Shell("git add -nA"), m.Shell("true"))
	s.Sees("ScriptFinished")
	s.Send("/guardrail off", "off for this session; catastrophic calls are still refused. Calls: 2 checked, 1 refused")
	s.Send("write it", "last-call", m.WriteFile("AGENTS.md", "x\n"), m.Shell("echo last-call"))
	got := s.Wait()

	ran(t, m, "AGENTS.md", true)
	lacks(t, "what the model heard", got.Context, "Guardrail is", "harness showed")
}

func TestOpenCode2LoadsEachProjectsPlugin(t *testing.T) {
	m := newOpenCode2(t)
	m.Configure("[hooks]\nno-blind-stage = false\n")
	m.Harness("install", "--apply", "--project", "--frontend", "opencode")
	m.Configure("")
	m.Git("init", "inner")
	m.Project = m.Path("inner")
	m.Harness("install", "--apply", "--project", "--frontend", "opencode")

	got := m.Run(m.Shell("git add -nA"))

	has(t, "the result", got.Results[0], "no-blind-stage")
}

func TestOpenCode2ServiceGivesHooksTheCallersSurroundings(t *testing.T) {
	m := newOpenCode2(t)
	m.UseService()
	installScripts(m, map[string]string{"PreToolUse": `echo "$CALLER in $(pwd -P)" >~/seen`})
	m.Env = append(m.Env, "CALLER=first")
	m.Run(m.Shell("true"))
	m.Env = append(m.Env, "CALLER=second")
	m.Git("init", m.Path("~/other"))
	m.Project = m.Path("~/other")

	got := m.Run(m.Shell("git add -nA"), m.WriteFile("AGENTS.md", "x\n"), m.Shell("true"), m.WriteFile("a", "x\n"))

	has(t, "the result", got.Results[0], "no-blind-stage")
	has(t, "the result of an ask", got.Results[1], "guardrail [control.file]", "approval")
	has(t, "what the hook saw", m.Exec("cat", m.Path("~/seen")), "second in "+m.Project+"\n")
	lacks(t, "the context of a current install", got.Context, remedy)

	s := m.Start(m.WriteFile("AGENTS.md", "x\n"))
	s.Dialog("control.file")
	s.Approve()
	s.Wait()
	ran(t, m, "AGENTS.md", true)
}

func TestOpenCode2StopHooksCountUnderRun(t *testing.T) {
	m := newOpenCode2(t)
	installScripts(m, map[string]string{"Stop": `grep -o '"last_assistant_message":"[^"]*"' >>~/count; exit 2`})

	m.Run()

	has(t, "the events", m.Exec("cat", m.Path("~/count")), "ScriptFinished")
	if n := count(m); n != 9 {
		t.Errorf("the hook ran %d times", n)
	}
}

func TestOpenCode2StopsAfterAStopHooksNotice(t *testing.T) {
	m := newOpenCode2(t)
	installScripts(m, map[string]string{"Stop": "echo >>~/count; echo broken-hook >&2; exit 1"})

	m.Run()

	if n := count(m); n != 1 {
		t.Errorf("the hook ran %d times", n)
	}
}

func TestOpenCode2GoesOnAfterARefusedPrompt(t *testing.T) {
	m := newOpenCode2(t)
	installScripts(m, map[string]string{"UserPromptSubmit": "grep -q my-secret || exit 0; echo no-secrets >&2; exit 2"})

	s := m.Start()
	s.Sees("ScriptFinished")
	s.Send("use my-secret", "no-secrets")
	s.Send("do without", "last-call", m.Shell("echo last-call"))
	got := s.Wait()

	has(t, "what the model heard", got.Context, "do without")
	lacks(t, "what the model heard", got.Context, "my-secret")
}

func TestOpenCode2ForwardsItsOwnDialogs(t *testing.T) {
	m := newOpenCode2(t)
	m.Write(m.Root+"/opencode.json", `{"permissions": [{"action": "shell", "resource": "touch *", "effect": "ask"}]}`)
	installScripts(m, map[string]string{"PermissionRequest": "grep 'touch marker' >>~/count"})

	s := m.Start(m.Shell("touch marker"))
	s.Until("the hook", func() bool { return count(m) == 1 })
	s.Approve()
	s.Wait()

	ran(t, m, "marker", true)
}

func TestOpenCode2ObeysRulesInItsList(t *testing.T) {
	m := newOpenCode2(t)
	m.Write(m.Root+"/opencode.json", `{"permissions": [{"action": "shell", "resource": "*", "effect": "allow"}]}`)
	m.Harness("install", "--apply")
	m.Remove(m.Root + "/plugins/harness-guards.js")

	got := m.Run(m.Shell("git add -A"))

	has(t, "the result", got.Results[0], "Permission denied")
}

// status must name a switch exactly when it lets the call through.
func TestOpenCode2SwitchesAreSeen(t *testing.T) {
	t.Parallel()
	const deny = `{"action": "plugin.use", "resource": "*", "effect": "deny"}`
	const except = `{"action": "plugin.use", "resource": "*/harness-guards.js", "effect": "allow"}`
	for _, c := range []struct{ name, path, config, variable, code string }{
		{
			name: "removed above the repository", path: "~/opencode.json",
			config: `{"plugins": ["-harness-guards"]}`, code: "plugin-removed",
		},
		{name: "put back", path: "opencode.json", config: `{"plugins": ["-harness-guards", "harness-guards"]}`},
		{name: "policy", path: "opencode.json", config: `{"policies": [` + deny + `]}`, code: "plugin-denied"},
		{name: "exception", path: "opencode.json", config: `{"policies": [` + deny + "," + except + `]}`},
		{name: "other folder", variable: "OPENCODE_CONFIG_DIR=other", code: "root-replaced"},
		{name: "version 1's switch", variable: "OPENCODE_PURE=1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newOpenCode2(t)
			m.Harness("install", "--apply")
			if c.variable != "" {
				m.Env = append(m.Env, c.variable)
			} else {
				m.Write(c.path, c.config)
			}

			got := m.Run(m.Shell("git add -nA"))
			status := m.Exec("sh", "-c", "harness status; echo exit $?")

			if c.code == "" {
				has(t, "the result", got.Results[0], "no-blind-stage")
				has(t, "the status", status, "exit 0")
			} else {
				lacks(t, "the result", got.Results[0], "no-blind-stage")
				has(t, "the status", status, c.code, "exit 1")
			}
		})
	}
}
