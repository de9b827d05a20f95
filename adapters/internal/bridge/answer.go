package bridge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/mask"
)

// answer is the Answer of bridge.js.
type answer struct {
	Decision hooks.Decision `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Message  string         `json:"message,omitempty"`
	Context  string         `json:"context,omitempty"`
	Halt     bool           `json:"halt,omitempty"`
	Input    hooks.Object   `json:"input,omitempty"`
	Question *question      `json:"question,omitempty"`
}

// question is what a dialog shows. Its texts are safe to print.
type question struct {
	Subject   string         `json:"subject"`
	Dir       string         `json:"dir"`
	Reason    string         `json:"reason"`
	Scopes    []string       `json:"scopes,omitempty"`
	Recommend hooks.Decision `json:"recommend,omitempty"`
}

// Native turns a call back into the frontend's own tool and input. It reports
// false if the frontend has no such call.
type Native func(e *hooks.Event) (tool string, input hooks.Object, ok bool)

// Encode returns an answer in the form that a JavaScript adapter reads.
func Encode(e *hooks.Event, a hooks.Answer, native Native) frontend.Reply {
	// These frontends cannot defer a call, and an allow cannot skip their own permission prompt.
	a = respond.Without(a, hooks.Defer, hooks.Allow)
	out := answer{
		Decision: a.Decision(), Reason: a.Reason(), Context: a.Context,
		Message: respond.JoinLines(a.Message, respond.Unsupported("this frontend", e, a)),
	}
	isCall := e.Name == hooks.PreToolUse
	if isCall && a.Input != nil && out.Decision != hooks.Deny {
		out.rewrite(e, a, native)
	}
	cannotBeRefused := e.Name == hooks.SessionStart || e.Name == eventname.SessionEnd
	switch {
	case out.Decision == hooks.Ask && isCall:
		out.Question = newQuestion(e, a)
	case out.Decision == hooks.Ask, out.Decision == hooks.Deny && cannotBeRefused:
		out.Message = respond.JoinLines(out.Message, out.Reason)
		out.Decision, out.Reason = hooks.Pass, ""
	}
	switch e.Name {
	case hooks.Stop, eventname.SubagentStop:
		if out.Context != "" {
			out.Decision = hooks.Deny // the model sees the context only if it has to continue
		}
	case eventname.PreCompact:
		// What a PreCompact hook prints is an instruction for the summary.
		out.Context = respond.JoinLines(out.Context, a.Plain)
	}
	if a.Halt != "" {
		out.halt(e.Name, a.Halt)
	}
	out.Message = mask.Printable(out.Message)
	return frontend.Reply{Stdout: respond.JSONLine(out)}
}

// rewrite passes on a call's new input, or refuses the call if the frontend's tool cannot take that input.
func (out *answer) rewrite(e *hooks.Event, a hooks.Answer, native Native) {
	_, _, originalFits := native(e)
	_, input, rewriteFits := native(respond.Rewritten(e, a))
	if originalFits && rewriteFits {
		out.Input = input
		return
	}
	out.Decision, out.Reason = hooks.Deny, respond.UnfitRewrite
}

// halt ends the run by whatever means the event has.
func (out *answer) halt(event, why string) {
	switch event {
	case hooks.UserPromptSubmit:
		out.Decision, out.Reason = hooks.Deny, respond.JoinLines(out.Reason, why)
		return
	case hooks.Stop, eventname.SubagentStop:
		out.Decision, out.Reason, out.Context = hooks.Pass, "", ""
	case hooks.PreToolUse, hooks.PostToolUse:
		out.Halt = true
	}
	out.Message = respond.JoinLines(out.Message, why)
}

func newQuestion(e *hooks.Event, a hooks.Answer) *question {
	dir := cmp.Or(e.Dir, e.Cwd)
	q := &question{
		Subject: mask.Printable(truncate(subject(e, a))),
		Dir:     mask.Printable(dir),
		Reason:  mask.Printable(a.Reason()),
	}
	asks := a.Winning()
	if !slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Scope == "" }) {
		for _, v := range asks {
			q.Scopes = append(q.Scopes, strings.Join([]string{v.Hook, v.Rule, dir, v.Scope}, "\x00"))
		}
	}
	// Recommend refusing if any hook does, and approving only if all of them do.
	switch {
	case slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Recommend == hooks.Deny }):
		q.Recommend = hooks.Deny
	case !slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Recommend != hooks.Allow }):
		q.Recommend = hooks.Allow
	}
	return q
}

// subject describes what would run if the user approved.
func subject(e *hooks.Event, a hooks.Answer) string {
	switch {
	case a.Input != nil:
		return e.Tool + ": " + cmp.Or(a.Input.String("command"), string(payload.Marshal(a.Input)))
	case e.Command != "" || e.Code.Text != "":
		return e.Tool + ": " + e.Command + e.Code.Text
	case len(e.Files) == 0:
		return e.Tool + ": " + string(payload.Marshal(e.Input))
	}
	lines := make([]string, len(e.Files))
	for i, op := range e.Files {
		lines[i] = string(op.Action) + ": " + op.Path
	}
	return strings.Join(lines, "\n")
}

// truncate shortens a text so that its dialog fits on the screen, and says so if it cuts anything.
func truncate(text string) string {
	const maxLines, maxBytes = 12, 1200
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		lines++
		if lines > maxLines {
			break
		}
		end += len(line)
	}
	end = min(end, maxBytes)
	if end == len(text) {
		return text
	}
	return strings.ToValidUTF8(text[:end], "") + "... (the rest is not shown)"
}
