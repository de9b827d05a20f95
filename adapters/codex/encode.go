package codex

import (
	"cmp"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/mask"
)

const askNote = "This needs the user's approval, and a hook cannot ask for it in Codex. Do not work around it: " +
	"tell the user what you wanted to do, so that they can do it themselves."

// output is an answer in Codex's format. Codex ignores an answer with an unknown key and lets the call
// run, so no part of a script's answer is passed on unchanged.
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

// approval answers Codex's permission dialog for the user.
type approval struct {
	Behavior hooks.Decision `json:"behavior"`
	Message  string         `json:"message,omitempty"`
}

// Encode returns an answer as JSON. The status is always 0, since any other would run the handler's fallback.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	a = respond.Without(a, hooks.Defer) // Codex cannot defer a call
	name := cmp.Or(e.Name, hooks.PreToolUse)
	out := output{Message: respond.JoinLines(a.Message, respond.Unsupported("Codex", e, a))}
	switch name {
	case hooks.PreToolUse:
		out.decideCall(e, a)
	case hooks.PermissionRequest:
		out.decidePermission(a)
	case hooks.PostToolUse:
		out.reportResult(a)
	case hooks.UserPromptSubmit:
		out.decidePrompt(a)
	case hooks.Stop, eventname.SubagentStop:
		out.decideStop(e, a)
	case hooks.SessionStart, eventname.SubagentStart:
		out.Specific.Context = a.Context
		out.tell(respond.JoinLines(askOrDenyReason(a), a.Halt))
	default:
		out.tell(respond.JoinLines(askOrDenyReason(a), a.Halt))
	}
	if out.Specific != (specific{}) {
		out.Specific.Event = name
	}
	if out == (output{}) {
		return frontend.Reply{}
	}
	out.Message = mask.Printable(out.Message)
	return frontend.Reply{Stdout: respond.JSONLine(out)}
}

// decideCall answers PreToolUse. It says "allow" only to pass on a new input, because Codex accepts
// one in no other way. That skips no check: Codex applies its permission rules and approvals to the
// new call.
func (o *output) decideCall(e *hooks.Event, a hooks.Answer) {
	o.Specific.Context = a.Context
	reason := askOrDenyReason(a)
	if a.Decision() == hooks.Ask {
		reason = respond.JoinLines(reason, askNote)
	}
	if a.Halt != "" {
		reason = respond.JoinLines(reason, respond.HaltNote(a))
		o.tell(a.Halt)
	}
	if reason == "" && a.Input != nil {
		_, input, fits := nativeCall(respond.Rewritten(e, a))
		if fits {
			o.Specific.Permission, o.Specific.Input = hooks.Allow, &input
			return
		}
		reason = respond.UnfitRewrite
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
	o.Specific.Context = respond.JoinLines(a.Context, askOrDenyReason(a))
	if a.Halt != "" {
		o.Specific.Context = respond.JoinLines(o.Specific.Context, respond.HaltNote(a))
		o.tell(a.Halt)
	}
}

func (o *output) decidePrompt(a hooks.Answer) {
	if a.Decision() == hooks.Deny || a.Halt != "" {
		o.Decision, o.Reason = "block", respond.JoinLines(askOrDenyReason(a), a.Halt)
		return
	}
	o.Specific.Context = a.Context
	o.tell(askOrDenyReason(a))
}

// decideStop also refuses the stop if a hook adds context, because the model sees that only if it continues.
func (o *output) decideStop(e *hooks.Event, a hooks.Answer) {
	reason := a.Context
	if a.Decision() == hooks.Deny {
		reason = respond.JoinLines(a.Reason(), reason)
	} else {
		o.tell(askOrDenyReason(a))
	}
	switch {
	case a.Halt != "":
		o.Continue, o.StopReason = new(false), a.Halt
	case reason == "":
		return // no hook objects, so the turn ends
	case canRefuseStop(e):
		o.Decision, o.Reason = "block", reason
	default:
		o.tell("harness: a hook kept refusing to let the model stop, so the turn ends here. Its reason: " + reason)
	}
}

// tell adds a line for the user.
func (o *output) tell(text string) { o.Message = respond.JoinLines(o.Message, text) }

// askOrDenyReason returns the reasons of an ask or a refusal, and else "".
func askOrDenyReason(a hooks.Answer) string {
	if a.Decision() < hooks.Ask {
		return ""
	}
	return a.Reason()
}
