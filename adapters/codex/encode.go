package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

const (
	askNote = "This needs the user's approval, and a hook cannot ask for it in Codex. Do not work around it: " +
		"tell the user what you wanted to do, so that they can do it themselves."
	haltNote = "A hook has ended this run. Make no further calls, and tell the user why: "
)

// output is an answer. Codex drops one with a key that it does not know, and
// lets the call run, so nothing of a script's answer is passed on as it is.
type output struct {
	Continue   *bool    `json:"continue,omitempty"`
	StopReason string   `json:"stopReason,omitempty"`
	Decision   string   `json:"decision,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Message    string   `json:"systemMessage,omitempty"`
	Specific   specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string         `json:"hookEventName"`
	Context    string         `json:"additionalContext,omitempty"`
	Permission hooks.Decision `json:"permissionDecision,omitempty"`
	Reason     string         `json:"permissionDecisionReason,omitempty"`
	Input      *hooks.Object  `json:"updatedInput,omitempty"`
	Approval   approval       `json:"decision,omitzero"`
}

// approval answers Codex's own dialog in the user's place.
type approval struct {
	Behavior hooks.Decision `json:"behavior"`
	Message  string         `json:"message,omitempty"`
}

// Encode words an answer as JSON. The status is always 0, since any other would run the handler's fallback.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	// No call can be deferred here, and a deferral must not hide an ask.
	a.Verdicts = slices.DeleteFunc(slices.Clone(a.Verdicts), func(v hooks.Verdict) bool {
		return v.Decision == hooks.Defer
	})
	name := cmp.Or(e.Name, hooks.PreToolUse)
	out := output{Message: a.Message}
	if len(a.Specific) > 0 && name != hooks.PermissionRequest {
		fields := strings.Join(slices.Sorted(maps.Keys(a.Specific)), ", ")
		out.tell("harness: Codex cannot carry out a hook's " + fields + ".")
	}
	switch name {
	case hooks.PreToolUse:
		out.decideCall(e, a)
	case hooks.PermissionRequest:
		out.decidePermission(a)
	case hooks.PostToolUse:
		out.reportResult(a)
	case hooks.UserPromptSubmit:
		out.decidePrompt(a)
	case hooks.Stop, subagentStop:
		out.decideStop(e, a)
	case hooks.SessionStart, subagentStart:
		out.Specific.Context = a.Context
		fallthrough
	default:
		out.tell(joinLines(objection(a), a.Halt))
	}
	if out.Specific != (specific{}) {
		out.Specific.Event = name
	}
	if out == (output{}) {
		return frontend.Reply{}
	}
	out.Message = payload.Printable(out.Message)
	return frontend.Reply{Stdout: append(payload.Marshal(out), '\n')}
}

// decideCall says "allow" only with a new input, which Codex takes in no other
// way. That lifts nothing: its rules and approvals then judge the new call.
func (o *output) decideCall(e *hooks.Event, a hooks.Answer) {
	o.Specific.Context = a.Context
	reason := objection(a)
	if a.Decision() == hooks.Ask {
		reason = joinLines(reason, askNote)
	}
	if a.Halt != "" {
		reason = joinLines(reason, haltNote+a.Halt)
		o.tell(a.Halt)
	}
	if reason == "" && a.Input != nil {
		rewritten := *e
		rewritten.Input = a.Input
		_, input, fits := nativeCall(&rewritten)
		if fits {
			o.Specific.Permission, o.Specific.Input = hooks.Allow, &input
			return
		}
		reason = refusal("a hook rewrote this call, and the new input does not fit the tool.").String()
	}
	if reason != "" {
		o.Specific.Permission, o.Specific.Reason = hooks.Deny, reason
	}
}

// decidePermission leaves the dialog to the user if a hook approves another input than Codex would run.
func (o *output) decidePermission(a hooks.Answer) {
	o.tell(a.Halt)
	switch {
	case a.Decision() == hooks.Deny:
		o.Specific.Approval = approval{Behavior: hooks.Deny, Message: a.Reason()}
	case a.Decision() == hooks.Allow && a.Input == nil:
		o.Specific.Approval = approval{Behavior: hooks.Allow}
	}
}

// reportResult gives an objection as context. With "block", Codex would hide the tool's result from the model.
func (o *output) reportResult(a hooks.Answer) {
	o.Specific.Context = joinLines(a.Context, objection(a))
	if a.Halt != "" {
		o.Specific.Context = joinLines(o.Specific.Context, haltNote+a.Halt)
		o.tell(a.Halt)
	}
}

func (o *output) decidePrompt(a hooks.Answer) {
	if a.Decision() == hooks.Deny || a.Halt != "" {
		o.Decision, o.Reason = "block", joinLines(objection(a), a.Halt)
		return
	}
	o.Specific.Context = a.Context
	o.tell(objection(a))
}

// decideStop takes context for a refusal, since only another round brings it to the model.
func (o *output) decideStop(e *hooks.Event, a hooks.Answer) {
	reason := a.Context
	if a.Decision() == hooks.Deny {
		reason = joinLines(a.Reason(), reason)
	} else {
		o.tell(objection(a))
	}
	switch {
	case a.Halt != "":
		o.Continue, o.StopReason = new(false), a.Halt
	case reason == "":
	case mayRefuseStop(e):
		o.Decision, o.Reason = "block", reason
	default:
		o.tell("harness: a hook keeps sending the model back, so the turn ends here. It said: " + reason)
	}
}

// tell adds a line for the user.
func (o *output) tell(text string) { o.Message = joinLines(o.Message, text) }

// objection returns the reasons of an ask or a refusal, and else "".
func objection(a hooks.Answer) string {
	if a.Decision() < hooks.Ask {
		return ""
	}
	return a.Reason()
}

// refusal is a verdict of harness itself.
func refusal(reason string) hooks.Verdict {
	return hooks.Verdict{Hook: "harness", Decision: hooks.Deny, Reason: reason}
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}
