package claude

import (
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/bom"
)

// Decode reads a hook event. Any field may be missing: an event without a name
// keeps none, and a "command" without a tool is taken for Bash.
func (Frontend) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	e := &hooks.Event{
		Name:       r.String(top, "hook_event_name"),
		Session:    r.String(top, "session_id"),
		Transcript: r.String(top, "transcript_path"),
		Version:    callerVersion(env),
		Cwd:        env.Abs(r.String(top, "cwd")),
		Tool:       r.String(top, "tool_name"),
		Input:      r.Object(top, "tool_input"),
		Fields:     top,
		Raw:        bom.Trim(data),
	}
	payload.DeleteCommonFields(top)
	if r.Err != nil && e.Name == "" {
		if name := payload.Sniff(data, "hook_event_name"); protocol.Describe(name).Name != "" {
			e.Name = name
		}
	}
	if e.Tool == "" && payload.Has(e.Input, "command") {
		e.Tool = "Bash"
	}
	// A call can be deferred only in a run without the terminal interface.
	e.NoDefer = env.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli"
	if e.Name == hooks.PreSkillShellCommand {
		e.Unattended = "Claude Code shows no dialog for a command in the text of a skill"
	}
	decodeTool(&r, e, payload.Within(env, e.Cwd))
	return r.Finish(e)
}

func decodeTool(r *payload.Reader, e *hooks.Event, env frontend.Env) {
	path := func(key string) string {
		if p := r.String(e.Input, key); p != "" {
			return env.Abs(p)
		}
		return ""
	}
	replace := func(o hooks.Object) change.Result {
		return change.Replace(r.String(o, "old_string"), r.String(o, "new_string"), o.Bool("replace_all"))
	}
	write := func(key string, result change.Result) {
		e.Files = change.Write(path(key), result)
		fallback.Edit(e, "")
	}
	switch e.Tool {
	case "Bash", "Monitor":
		e.Command, e.Dir = r.String(e.Input, "command"), e.Cwd
	case "PowerShell":
		e.Command, e.Dir, e.Dialect = r.String(e.Input, "command"), e.Cwd, shell.PowerShell
	case "Write":
		write("file_path", change.Content(r.String(e.Input, "content")))
	case "Edit":
		write("file_path", replace(e.Input))
	case "MultiEdit":
		var steps []change.Result
		for _, item := range r.List(e.Input, "edits") {
			steps = append(steps, replace(r.AsObject(item, "an item of edits")))
		}
		write("file_path", change.Chain(steps...))
	case "NotebookEdit":
		write("notebook_path", nil)
	case "Read":
		e.Files = change.Read(path("file_path"))
	case "Grep":
		e.Files = change.Read(path("path"))
	case "Workflow": // its script is JavaScript, and each call that it makes raises an event
	default:
		e.MCP = strings.HasPrefix(e.Tool, "mcp__")
		fallback.Tool(e, env)
	}
}

// Sample returns the event as Claude Code would send it.
func (Frontend) Sample(e *hooks.Event) ([]byte, bool) {
	if protocol.Describe(e.Name).Name == "" {
		return nil, false
	}
	fresh := *e
	fresh.Raw = nil
	return fresh.JSON(), true
}
