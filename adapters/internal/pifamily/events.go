package pifamily

import (
	"cmp"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// DecodeCall translates a tool call to the protocol's tools and arguments. On entry, the event's Input
// is the frontend's own.
type DecodeCall func(r *payload.Reader, e *hooks.Event, env frontend.Env, tool string)

// Dialect is what differs between the events of the two frontends.
type Dialect struct {
	Title string
	// Switch, Prompt and Stop are the types of the events for a session that follows
	// another, for the user's prompt, and for the end of the model's turn.
	Switch, Prompt, Stop string
	// PromptKey is the member of the event Prompt that holds the text.
	PromptKey string
	Call      DecodeCall
	Native    bridge.Native
}

// Decode reads what the extension forwards: the frontend's event and context,
// the user's last request, and the hooks that are switched off.
func (d Dialect) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	event, ctx := r.Object(top, "event"), r.Object(top, "ctx")
	env = payload.Within(env, r.String(ctx, "cwd"))
	kind := r.String(event, "type")
	if len(top) == 0 {
		kind = payload.Sniff(data, "type")
	}
	e := &hooks.Event{
		Name:       d.eventName(kind),
		Session:    r.String(ctx, "sessionId"),
		Transcript: cmp.Or(r.String(ctx, "sessionFile"), r.String(event, "session_file")),
		Version:    r.String(top, "version"),
		Cwd:        env.Cwd,
		Input:      hooks.Object{},
		Fields:     hooks.Object{},
		Request:    r.String(top, "request"),
		Muted:      r.Strings(top, "muted"),
		NoDefer:    true,
	}
	if !ctx.Bool("hasUI") {
		e.Unattended, e.Headless = "this "+d.Title+" session has no dialogs", true
	}
	if bridge.ReadGathered(&r, event, e) {
		return r.Finish(e)
	}
	switch e.Name {
	case hooks.PreToolUse, hooks.PostToolUse, hooks.PermissionRequest:
		e.Input = r.Object(event, "input")
		e.Fields.Set("tool_use_id", r.String(event, "toolCallId"))
		d.Call(&r, e, env, r.String(event, "toolName"))
	case "":
		r.Fail("harness has no hooks for the %s event %q", d.Title, kind)
	}
	d.decodeFields(&r, e, event)
	return r.Finish(e)
}

func (d Dialect) eventName(kind string) string {
	switch kind {
	case "tool_call":
		return hooks.PreToolUse
	case "tool_result":
		return hooks.PostToolUse
	case "tool_approval_requested":
		return hooks.PermissionRequest
	case "session_start", d.Switch:
		return hooks.SessionStart
	case d.Prompt:
		return hooks.UserPromptSubmit
	case d.Stop:
		return hooks.Stop
	}
	return ""
}

func (d Dialect) decodeFields(r *payload.Reader, e *hooks.Event, event hooks.Object) {
	switch e.Name {
	case hooks.PostToolUse:
		payload.SetResponse(e, text(r, event))
	case hooks.PermissionRequest:
		e.Fields.Set("permission_mode", cmp.Or(r.String(event, "approvalMode"), "default"))
	case hooks.SessionStart:
		e.Fields.Set("source", startSource(r.String(event, "reason")))
	case hooks.UserPromptSubmit:
		e.Fields.Set("prompt", r.String(event, d.PromptKey))
	case hooks.Stop:
		e.Fields.Set("stop_hook_active", event.Bool("stop_hook_active"))
		e.Fields.Set("last_assistant_message", text(r, r.Object(event, "last_assistant_message")))
	}
}

// startSource translates the frontend's reason for starting a session to the protocol's "source".
func startSource(reason string) string {
	switch reason {
	case "new":
		return "clear"
	case "reload":
		return "resume"
	}
	return cmp.Or(reason, "startup")
}

// text joins the text blocks of a message's content.
func text(r *payload.Reader, message hooks.Object) string {
	var parts []string
	for _, item := range r.List(message, "content") {
		if block := r.AsObject(item, "an item of content"); block.String("type") == "text" {
			parts = append(parts, r.String(block, "text"))
		}
	}
	return strings.Join(parts, "\n")
}

// Sample returns what the extension would forward from a session with dialogs.
func (d Dialect) Sample(e *hooks.Event) ([]byte, bool) {
	event, ok := d.sampleEvent(e)
	if !ok {
		return nil, false
	}
	ctx := payload.Map{"cwd": e.Cwd, "hasUI": true, "mode": "tui", "sessionId": e.Session, "sessionFile": e.Transcript}
	return payload.Marshal(payload.Map{"event": event, "ctx": ctx}), true
}

func (d Dialect) sampleEvent(e *hooks.Event) (payload.Map, bool) {
	content := func(text string) []payload.Map { return []payload.Map{{"type": "text", "text": text}} }
	tool, input, known := d.Native(e)
	id := cmp.Or(e.Fields.String("tool_use_id"), "call_0")
	call := payload.Map{"toolName": tool, "toolCallId": id, "input": input}
	switch e.Name {
	case hooks.PreToolUse:
		call["type"] = "tool_call"
	case hooks.PostToolUse:
		call["type"], call["content"] = "tool_result", content(payload.ResponseText(e))
	case hooks.PermissionRequest:
		call["type"], call["approvalMode"] = "tool_approval_requested", e.Fields.String("permission_mode")
	case hooks.SessionStart:
		if source := e.Fields.String("source"); source != "" && source != "startup" {
			return payload.Map{"type": d.Switch, "reason": strings.Replace(source, "clear", "new", 1)}, true
		}
		return payload.Map{"type": "session_start"}, true
	case hooks.UserPromptSubmit:
		return payload.Map{"type": d.Prompt, d.PromptKey: e.Fields.String("prompt")}, true
	case hooks.Stop:
		return payload.Map{
			"type": d.Stop, "stop_hook_active": e.Fields.Bool("stop_hook_active"),
			"last_assistant_message": payload.Map{"content": content(e.Fields.String("last_assistant_message"))},
		}, true
	default:
		event := payload.Map{}
		return event, bridge.SampleGathered(e, event)
	}
	return call, known
}
