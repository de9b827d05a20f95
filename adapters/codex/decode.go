package codex

import (
	"cmp"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
)

// Decode reads a hook event. Codex's events follow the protocol, except for the names and inputs of tools.
func (Frontend) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	e := &hooks.Event{
		Name:       r.String(top, "hook_event_name"),
		Session:    r.String(top, "session_id"),
		Transcript: r.String(top, "transcript_path"),
		Cwd:        env.Abs(r.String(top, "cwd")),
		Fields:     top,
		NoDefer:    true,
	}
	if e.Name == "" {
		r.Fail("the event has no hook_event_name")
		e.Name = sniffName(data)
	}
	if protocol.Describe(e.Name).IsTool {
		// The cwd of a call is where it would run. The hook itself starts in the session's folder.
		dir := e.Cwd
		e.Cwd, e.Input = env.Abs(r.String(top, "workspace_cwd")), r.Object(top, "tool_input")
		decodeTool(&r, e, r.String(top, "tool_name"), payload.Within(env, dir))
	}
	switch {
	case e.Name == hooks.PostToolUse:
		decodeResponse(&r, e)
	case e.Name == hooks.SessionStart && top.String("source") == "startup":
		e.Version = readHeader(e.Transcript).Version
	}
	payload.DeleteCommonFields(top)
	return r.Finish(e)
}

// sniffName recovers the name of an event that cannot be parsed.
func sniffName(data []byte) string {
	name := payload.Sniff(data, "hook_event_name")
	if slices.Contains(events(), name) {
		return name
	}
	return hooks.PreToolUse
}

// decodeResponse gives a tool's result the protocol's shape.
func decodeResponse(r *payload.Reader, e *hooks.Event) {
	response := e.Fields["tool_response"]
	if len(response) == 0 {
		return
	}
	switch {
	case response[0] == '"':
		payload.SetResponse(e, e.Fields.String("tool_response"))
	case response[0] == '{' && e.MCP:
		content := r.Object(e.Fields, "tool_response")["content"]
		if content != nil {
			e.Fields["tool_response"] = content
		}
	}
}

// Sample returns the event as Codex would send it.
func (Frontend) Sample(e *hooks.Event) ([]byte, bool) {
	if !slices.Contains(events(), e.Name) {
		return nil, false
	}
	all := payload.Clone(e.Fields)
	all.Set("hook_event_name", e.Name)
	all.Set("session_id", e.Session)
	all.Set("transcript_path", e.Transcript)
	all.Set("cwd", cmp.Or(e.Dir, e.Cwd))
	if !protocol.Describe(e.Name).IsTool {
		return payload.Marshal(all), true
	}
	tool, input, ok := nativeCall(e)
	if !ok {
		return nil, false
	}
	all.Set("tool_name", tool)
	all.Set("tool_input", input)
	all.Set("workspace_cwd", e.Cwd)
	if e.Name == hooks.PostToolUse {
		all.Set("tool_response", payload.ResponseText(e))
	}
	return payload.Marshal(all), true
}
