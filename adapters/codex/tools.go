package codex

import (
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

const (
	patchTool = "apply_patch"
	agentTool = "spawn_agent"
)

// decodeTool puts a call that runs in env.Cwd into the protocol's terms.
func decodeTool(r *payload.Reader, e *hooks.Event, tool string, env frontend.Env) {
	e.Tool, e.Dir = tool, env.Cwd
	switch tool {
	case "Bash":
		e.Command = r.String(e.Input, "command")
		if e.Dir != e.Cwd {
			e.Input.Set("workdir", e.Dir)
		}
	case patchTool:
		decodePatch(e, r.String(e.Input, "command"))
	case agentTool, "collaboration" + agentTool:
		e.Tool = "Agent"
		payload.Rename(e.Input, "message", "prompt", "agent_type", "subagent_type")
	case "view_image":
		path := r.String(e.Input, "path")
		if path != "" {
			e.Files = change.Read(payload.Join(e.Dir, path))
		}
	case "":
		r.Fail("the call names no tool")
	default:
		e.MCP = strings.HasPrefix(tool, "mcp__")
		fallback.Tool(e, env)
	}
}

// nativeCall is the inverse of decodeTool. It reports false if Codex has no such call.
func nativeCall(e *hooks.Event) (tool string, input hooks.Object, ok bool) {
	input = hooks.Object{}
	switch e.Tool {
	case "Bash":
		input.Set("command", e.Input.String("command"))
		return e.Tool, input, payload.Has(e.Input, "command")
	case "Write", "Edit":
		patch, ok := patchFor(e)
		input.Set("command", patch)
		return patchTool, input, ok
	case "Agent":
		input = payload.Clone(e.Input)
		payload.Rename(input, "prompt", "message", "subagent_type", "agent_type")
		return agentTool, input, true
	}
	// Claude Code's other tools start with a capital, and Codex has none of them.
	isOwn := e.Tool != "" && e.Tool[:1] == strings.ToLower(e.Tool[:1])
	return e.Tool, payload.Clone(e.Input), isOwn
}
