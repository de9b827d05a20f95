package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Some of Copilot CLI's events have a name from the protocol but another meaning. They are renamed to
// these, so that no hook runs on them.
const (
	subagentPrompt  = "SubagentPrompt"
	subagentTurnEnd = "SubagentTurnEnd"
	stopFeedback    = "StopFeedback"
	permissionCheck = "PermissionCheck"
)

// Borrows reports whether Copilot CLI sent an event that reached Claude Code's registration.
// A Claude Code that runs in Copilot's shell inherits the variable, but puts no time in its events.
func (Frontend) Borrows(data []byte, env frontend.Env) bool {
	if env.Getenv("COPILOT_CLI") == "" {
		return false
	}
	var r payload.Reader
	top := r.Open(data)
	if r.Err != nil {
		return payload.Sniff(data, "timestamp") != ""
	}
	return payload.Has(top, "timestamp")
}

// Decode reads an event that is registered under its capitalised name. A few come in camel case even so.
func (f Frontend) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	payload.Rename(top, "sessionId", "session_id", "transcriptPath", "transcript_path")
	e := &hooks.Event{
		Name: eventName(&r, top),
		// In the protocol, a sub-agent's events carry the id of the session.
		Session:    cmp.Or(r.String(top, "parent_agent_id"), r.String(top, "session_id")),
		Transcript: r.String(top, "transcript_path"),
		Version:    callerVersion(env),
		Cwd:        env.Abs(r.String(top, "cwd")),
		Input:      hooks.Object{},
		Fields:     top,
		NoDefer:    true,
	}
	if len(top) == 0 {
		if sniffed := payload.Sniff(data, "hook_event_name"); slices.Contains(events(), sniffed) {
			e.Name = sniffed
		}
	}
	if e.Transcript == "" && filepath.IsLocal(e.Session) {
		e.Transcript = filepath.Join(f.Root(env), sessionsDir, e.Session, transcriptFile)
	}
	switch e.Name {
	case hooks.PreToolUse, hooks.PostToolUse, eventname.PostToolUseFailure:
		call{&r, e, payload.Within(env, e.Cwd)}.decode(r.String(top, "tool_name"), top["tool_input"])
		if e.Name == hooks.PostToolUse {
			payload.SetResponse(e, r.String(r.Object(top, "tool_result"), "text_result_for_llm"))
		}
	case hooks.SessionStart:
		if source := r.String(top, "source"); source == "new" || source == "" {
			top.Set("source", "startup")
		}
	case eventname.SessionEnd:
		top.Set("reason", endReason(r.String(top, "reason")))
	case "":
		r.Fail("the event has no hook_event_name")
	}
	payload.DeleteCommonFields(top)
	payload.Delete(top, "tool_result", "timestamp", "parent_agent_id")
	return r.Finish(e)
}

func eventName(r *payload.Reader, top hooks.Object) string {
	given, inSubagent := r.String(top, "hook_event_name"), payload.Has(top, "agent_id")
	switch {
	case given == hooks.UserPromptSubmit && inSubagent:
		return subagentPrompt
	case given == hooks.UserPromptSubmit && strings.HasPrefix(top.String("prompt"), feedbackMark):
		return stopFeedback
	case given == hooks.Stop && inSubagent:
		return subagentTurnEnd // SubagentStop follows
	case given == hooks.PermissionRequest, top.String("hookName") == "permissionRequest":
		return permissionCheck
	case given == "" && payload.Has(top, "agentName"):
		return eventname.SubagentStart
	}
	return given
}

func endReason(own string) string {
	if own == "user_exit" {
		return "prompt_input_exit"
	}
	return "other"
}

// callerVersion prefers the version of the unpacked program to that of the binary which started it.
func callerVersion(env frontend.Env) string {
	if unpacked := filepath.Base(env.Getenv("COPILOT_CLI_RESOLVED_DIST_DIR")); semver.IsValid("v" + unpacked) {
		return unpacked
	}
	return env.Getenv("COPILOT_CLI_BINARY_VERSION")
}

// Sample returns the event as Copilot CLI would send it.
func (Frontend) Sample(e *hooks.Event) ([]byte, bool) {
	if !slices.Contains(events(), e.Name) {
		return nil, false
	}
	top := payload.Clone(e.Fields)
	top.Set("hook_event_name", e.Name)
	top.Set("session_id", e.Session)
	top.Set("timestamp", "1970-01-01T00:00:00.000Z")
	top.Set("cwd", e.Cwd)
	if hooks.IsToolEvent(e.Name) {
		tool, args, ok := native(e)
		if !ok {
			return nil, false
		}
		top.Set("tool_name", tool)
		top.Set("tool_input", args)
	}
	switch {
	case e.Name == hooks.PostToolUse:
		delete(top, "tool_response")
		top.Set("tool_result", payload.Map{"result_type": "success", "text_result_for_llm": payload.ResponseText(e)})
	case e.Name == eventname.SessionEnd && top.String("reason") == endReason("user_exit"):
		top.Set("reason", "user_exit")
	}
	return payload.Marshal(top), true
}
