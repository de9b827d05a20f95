package copilot

import (
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// progressType marks a line for the user, which may come before the answer.
const progressType = "progress"

// feedbackMark starts the reason for a refused stop. Copilot CLI sends that reason back as a prompt,
// and only this mark tells it from a prompt of the user's.
const feedbackMark = "Stop hook feedback:\n"

// output is the answer to one event.
type output struct {
	// message is for the user.
	message string

	PermissionDecision       hooks.Decision `json:"permissionDecision,omitempty"`
	PermissionDecisionReason string         `json:"permissionDecisionReason,omitempty"`
	ModifiedArgs             any            `json:"modifiedArgs,omitempty"`
	Decision                 string         `json:"decision,omitempty"`
	Reason                   string         `json:"reason,omitempty"`
	AdditionalContext        string         `json:"additionalContext,omitempty"`
}

// Encode returns an answer as JSON. The status is always 0, since Copilot CLI drops the reason with any other.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	// An allow would override the user's own --deny-tool, and Copilot CLI cannot defer a call.
	a = respond.Without(a, hooks.Allow, hooks.Defer)
	out := output{
		message:           respond.JoinLines(a.Message, a.Halt, respond.Unsupported(title, e, a)),
		AdditionalContext: a.Context,
	}
	switch e.Name {
	case hooks.PreToolUse:
		out.decideCall(e, a)
	case hooks.PostToolUse, eventname.PostToolUseFailure:
		// A block would replace the tool's output.
		out.AdditionalContext = respond.JoinLines(out.reasonToRefuse(a), a.Context, respond.HaltNote(a))
	case hooks.UserPromptSubmit:
		out.block(respond.JoinLines(out.reasonToRefuse(a), a.Halt))
	case hooks.Stop, eventname.SubagentStop:
		out.decideStop(a)
	default:
		out.message = respond.JoinLines(out.message, a.Reason())
	}
	return frontend.Reply{Stdout: out.lines()}
}

func (out *output) decideCall(e *hooks.Event, a hooks.Answer) {
	decision, reason := a.Decision(), a.Reason()
	if a.Halt != "" {
		decision, reason = hooks.Deny, respond.JoinLines(reason, respond.HaltNote(a))
	}
	if a.Input != nil && decision != hooks.Deny {
		rewritten := respond.Rewritten(e, a)
		_, args, fits := native(rewritten)
		if fits && isPatch(e) == isPatch(rewritten) {
			out.ModifiedArgs = args
		} else {
			decision, reason = hooks.Deny, respond.UnfitRewrite
		}
	}
	if decision == hooks.Ask {
		reason = respond.JoinLines(mask.Printable(reason), wire.AskNote)
	}
	out.PermissionDecision, out.PermissionDecisionReason = decision, reason
}

// decideStop also refuses the stop if a hook adds context, because the model sees that only if it continues.
func (out *output) decideStop(a hooks.Answer) {
	out.AdditionalContext = ""
	feedback := respond.JoinLines(out.reasonToRefuse(a), a.Context)
	if feedback != "" && a.Halt == "" {
		out.block(feedbackMark + feedback)
	}
}

// reasonToRefuse returns the reason of a deny. The reason of an ask is only shown to the user, because
// Copilot CLI can ask about nothing but a tool call.
func (out *output) reasonToRefuse(a hooks.Answer) string {
	if a.Decision() == hooks.Deny {
		return a.Reason()
	}
	out.message = respond.JoinLines(out.message, a.Reason())
	return ""
}

// block refuses a prompt or a stop, if there is a reason to.
func (out *output) block(reason string) {
	if reason != "" {
		out.Decision, out.Reason = "block", reason
	}
}

// lines returns the line for the user and then the answer, leaving out either if it is empty.
func (out *output) lines() (text []byte) {
	if out.message != "" {
		progress := payload.Map{"type": progressType, "message": mask.Printable(out.message)}
		text = respond.JSONLine(progress)
	}
	if answer := payload.Marshal(out); string(answer) != "{}" {
		text = append(append(text, answer...), '\n')
	}
	return text
}
