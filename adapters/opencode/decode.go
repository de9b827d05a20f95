package opencode

import (
	"cmp"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Decode reads what the plugin forwards: the arguments of one of OpenCode's
// hooks, or a bus event, with what the plugin knows of the session.
func (Frontend) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	input, output, event := r.Object(top, "input"), r.Object(top, "output"), r.Object(top, "event")
	properties := r.Object(event, "properties")
	kind := cmp.Or(r.String(event, "type"), r.String(top, "hook"))
	if len(top) == 0 {
		kind = payload.Sniff(data, "hook")
		if kind == "event" {
			kind = payload.Sniff(data, "type")
		}
	}
	e := &hooks.Event{
		Name:    eventName(kind),
		Session: cmp.Or(r.String(input, "sessionID"), r.String(properties, "sessionID")),
		Version: r.String(top, "version"),
		Cwd:     env.Abs(r.String(top, "directory")),
		Input:   hooks.Object{},
		Fields:  hooks.Object{},
		Request: r.String(top, "request"),
		Muted:   r.Strings(top, "muted"),
		NoDefer: true,
	}
	e.Headless = top.Bool("headless")
	if bridge.ReadGathered(&r, top, e) {
		return r.Finish(e)
	}
	c := call{r: &r, e: e, env: payload.Within(env, e.Cwd), servers: r.Strings(top, "servers")}
	switch e.Name {
	case hooks.PreToolUse:
		c.decode(input, r.Object(output, "args"))
		e.Unattended = unattended(e, top.Bool("headless"))
	case hooks.PostToolUse:
		c.decode(input, r.Object(input, "args"))
		payload.SetResponse(e, cmp.Or(r.String(output, "output"), text(&r, output, "content")))
	case hooks.PermissionRequest:
		c.permission(input, properties)
	case hooks.SessionStart:
		e.Fields.Set("source", cmp.Or(r.String(top, "source"), "startup"))
	case hooks.UserPromptSubmit:
		e.Fields.Set("prompt", text(&r, output, "parts"))
	case hooks.Stop:
		e.Fields.Set("stop_hook_active", top.Bool("continued"))
		e.Fields.Set("last_assistant_message", r.String(top, "reply"))
	default:
		r.Fail("harness has no hooks for the OpenCode event %q", kind)
	}
	return r.Finish(e)
}

func eventName(kind string) string {
	switch kind {
	case "tool.execute.before":
		return hooks.PreToolUse
	case "tool.execute.after":
		return hooks.PostToolUse
	case "permission.asked":
		return hooks.PermissionRequest
	case "session.created":
		return hooks.SessionStart
	case "chat.message":
		return hooks.UserPromptSubmit
	case "session.idle":
		return hooks.Stop
	}
	return ""
}

func unattended(e *hooks.Event, headless bool) string {
	switch {
	case headless:
		return "OpenCode answers its own dialogs under `run` and `--auto`"
	case e.Tool != "Bash" && majorOf(e.Version) != version2:
		return "OpenCode 1 has a dialog for shell commands only"
	}
	return ""
}

// text joins the text parts under key, but not those that a program added.
func text(r *payload.Reader, o hooks.Object, key string) string {
	var texts []string
	for _, item := range r.List(o, key) {
		if part := r.AsObject(item, "an item of "+key); part.String("type") == "text" && !part.Bool("synthetic") {
			texts = append(texts, r.String(part, "text"))
		}
	}
	return strings.Join(texts, "\n")
}

// Encode returns an answer in the form that the plugin reads.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	return bridge.Encode(e, a, native)
}

// Sample returns what the plugin would forward from a session with dialogs.
func (Frontend) Sample(e *hooks.Event) ([]byte, bool) {
	tool, args, known := native(e)
	id := cmp.Or(e.Fields.String("tool_use_id"), "call_0")
	input := payload.Map{"tool": tool, "sessionID": e.Session, "callID": id}
	top := payload.Map{"directory": e.Cwd, "input": input}
	if e.Version != "" {
		top["version"] = e.Version
	}
	if server, _, ok := payload.MCPParts(e.Tool); ok {
		top["servers"] = []string{server}
	}
	bus := func(kind string) {
		top["hook"] = "event"
		top["event"] = payload.Map{"type": kind, "properties": payload.Map{"sessionID": e.Session}}
	}
	switch e.Name {
	case hooks.PreToolUse:
		top["hook"], top["output"] = "tool.execute.before", payload.Map{"args": args}
	case hooks.PostToolUse:
		top["hook"], top["output"] = "tool.execute.after", payload.Map{"output": payload.ResponseText(e)}
		input["args"] = args
	case hooks.PermissionRequest:
		bus("permission.asked")
		input["args"] = args
	case hooks.SessionStart:
		bus("session.created")
		top["source"] = e.Fields.String("source")
		known = true
	case hooks.UserPromptSubmit:
		parts := []payload.Map{{"type": "text", "text": e.Fields.String("prompt")}}
		top["hook"], top["output"] = "chat.message", payload.Map{"parts": parts}
		known = true
	case hooks.Stop:
		bus("session.idle")
		top["continued"], top["reply"] = e.Fields.Bool("stop_hook_active"), e.Fields.String("last_assistant_message")
		known = true
	default:
		known = bridge.SampleGathered(e, top)
	}
	if !known {
		return nil, false
	}
	return payload.Marshal(top), true
}
