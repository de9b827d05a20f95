package copilot

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// progressType marks a line for the user, which may come before the answer.
const progressType = "progress"

// feedbackMark starts the reason for a refused stop. That comes back as a prompt,
// and nothing else tells it from the user's.
const feedbackMark = "Stop hook feedback:\n"

const (
	haltNote    = "A hook has ended this run. Make no more calls, and tell the user why: "
	rewriteNote = "harness: a hook rewrote this call, and the new input does not fit the tool. Use another tool."
)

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

// Encode words an answer. The status is always 0, since Copilot CLI drops the reason with any other.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	// An allow would beat the user's own --deny-tool. No call can be deferred, and a deferral must not hide an ask.
	a.Verdicts = slices.DeleteFunc(slices.Clone(a.Verdicts), func(v hooks.Verdict) bool {
		return v.Decision == hooks.Allow || v.Decision == hooks.Defer
	})
	out := output{message: joinLines(a.Message, a.Halt, ignored(a)), AdditionalContext: a.Context}
	switch e.Name {
	case hooks.PreToolUse:
		out.decideCall(e, a)
	case hooks.PostToolUse, postToolUseFailure:
		// A block would replace the tool's output.
		out.AdditionalContext = joinLines(out.reasonToRefuse(a), a.Context, haltText(a))
	case hooks.UserPromptSubmit:
		out.block(joinLines(out.reasonToRefuse(a), a.Halt))
	case hooks.Stop, subagentStop:
		out.decideStop(a)
	default:
		out.message = joinLines(out.message, a.Reason())
	}
	return frontend.Reply{Stdout: out.lines()}
}

func (out *output) decideCall(e *hooks.Event, a hooks.Answer) {
	decision, reason := a.Decision(), a.Reason()
	if a.Halt != "" {
		decision, reason = hooks.Deny, joinLines(reason, haltText(a))
	}
	if a.Input != nil && decision != hooks.Deny {
		rewritten := *e
		rewritten.Input = a.Input
		_, args, fits := native(&rewritten)
		if fits && isPatch(e) == isPatch(&rewritten) {
			out.ModifiedArgs = args
		} else {
			decision, reason = hooks.Deny, rewriteNote
		}
	}
	if decision == hooks.Ask {
		reason = joinLines(payload.Printable(reason), wire.AskNote)
	}
	out.PermissionDecision, out.PermissionDecisionReason = decision, reason
}

// decideStop also refuses a stop for the sake of context, which only another round brings to the model.
func (out *output) decideStop(a hooks.Answer) {
	out.AdditionalContext = ""
	feedback := joinLines(out.reasonToRefuse(a), a.Context)
	if feedback != "" && a.Halt == "" {
		out.block(feedbackMark + feedback)
	}
}

// reasonToRefuse returns the reason of a deny. Only a tool call can be asked about, so that of an ask is just shown.
func (out *output) reasonToRefuse(a hooks.Answer) string {
	if a.Decision() == hooks.Deny {
		return a.Reason()
	}
	out.message = joinLines(out.message, a.Reason())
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
		progress := payload.Map{"type": progressType, "message": payload.Printable(out.message)}
		text = append(payload.Marshal(progress), '\n')
	}
	if answer := payload.Marshal(out); string(answer) != "{}" {
		text = append(append(text, answer...), '\n')
	}
	return text
}

func haltText(a hooks.Answer) string {
	if a.Halt == "" {
		return ""
	}
	return haltNote + a.Halt
}

// ignored tells the user of the fields that only Claude Code carries out. One
// may be all that keeps a secret from the model.
func ignored(a hooks.Answer) string {
	if len(a.Specific) == 0 {
		return ""
	}
	fields := strings.Join(slices.Sorted(maps.Keys(a.Specific)), ", ")
	return "harness: " + title + " cannot carry out a hook's " + fields + "."
}

func joinLines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}
