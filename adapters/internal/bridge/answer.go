package bridge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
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

// Encode words an answer for a JavaScript adapter.
func Encode(e *hooks.Event, a hooks.Answer, native Native) frontend.Reply {
	// No call can be deferred here, and a deferral must not hide an ask. An
	// allow is no opinion: it cannot lift the frontend's own prompt.
	a.Verdicts = slices.DeleteFunc(slices.Clone(a.Verdicts), func(v hooks.Verdict) bool {
		return v.Decision == hooks.Defer || v.Decision == hooks.Allow
	})
	out := answer{Decision: a.Decision(), Reason: a.Reason(), Message: joinLines(a.Message, ignored(e, a)), Context: a.Context}
	call := e.Name == hooks.PreToolUse
	if call && a.Input != nil && out.Decision != hooks.Deny {
		rewritten := *e
		rewritten.Input = a.Input
		_, _, reversible := native(e)
		if _, input, ok := native(&rewritten); ok && reversible {
			out.Input = input
		} else {
			out.Decision = hooks.Deny
			out.Reason = "harness: a hook rewrote this call, and the new input does not fit the tool. Use the shell or write tool instead."
		}
	}
	cannotBeRefused := e.Name == hooks.SessionStart || e.Name == SessionEnd
	switch {
	case out.Decision == hooks.Ask && call:
		out.Question = ask(e, a)
	case out.Decision == hooks.Ask, out.Decision == hooks.Deny && cannotBeRefused:
		out.Message = joinLines(out.Message, out.Reason)
		out.Decision, out.Reason = hooks.Pass, ""
	}
	switch e.Name {
	case hooks.Stop, SubagentStop:
		if out.Context != "" {
			out.Decision = hooks.Deny // only another round brings it to the model
		}
	case PreCompact:
		out.Context = joinLines(out.Context, a.Plain) // what such a hook prints is an instruction for the summary
	}
	if a.Halt != "" {
		out.halt(e.Name, a.Halt)
	}
	out.Message = payload.Printable(out.Message)
	return frontend.Reply{Stdout: append(payload.Marshal(out), '\n')}
}

// halt ends the run by whatever means the event has.
func (out *answer) halt(event, why string) {
	switch event {
	case hooks.UserPromptSubmit:
		out.Decision, out.Reason = hooks.Deny, joinLines(out.Reason, why)
		return
	case hooks.Stop, SubagentStop:
		out.Decision, out.Reason, out.Context = hooks.Pass, "", ""
	case hooks.PreToolUse, hooks.PostToolUse:
		out.Halt = true
	}
	out.Message = joinLines(out.Message, why)
}

// ignored tells the user of the fields that only Claude Code carries out. One
// may be all that keeps a secret from the model.
func ignored(e *hooks.Event, a hooks.Answer) string {
	if len(a.Specific) == 0 || e.Name == hooks.PermissionRequest {
		return ""
	}
	return "harness: this frontend cannot carry out a hook's " + strings.Join(slices.Sorted(maps.Keys(a.Specific)), ", ") + "."
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

func ask(e *hooks.Event, a hooks.Answer) *question {
	dir := cmp.Or(e.Dir, e.Cwd)
	q := &question{
		Subject: payload.Printable(abridge(subject(e, a))),
		Dir:     payload.Printable(dir),
		Reason:  payload.Printable(a.Reason()),
	}
	asks := a.Winning()
	if !slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Scope == "" }) {
		for _, v := range asks {
			q.Scopes = append(q.Scopes, strings.Join([]string{v.Hook, v.Rule, dir, v.Scope}, "\x00"))
		}
	}
	// One voice against is enough to advise no; yes takes them all.
	switch {
	case slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Recommend == hooks.Deny }):
		q.Recommend = hooks.Deny
	case !slices.ContainsFunc(asks, func(v hooks.Verdict) bool { return v.Recommend != hooks.Allow }):
		q.Recommend = hooks.Allow
	}
	return q
}

// subject names what would run if the user approved.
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

// abridge keeps a dialog on the screen, and says when it hides something.
func abridge(text string) string {
	const maxLines, maxBytes = 12, 1200
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		if lines++; lines > maxLines {
			break
		}
		end += len(line)
	}
	if end = min(end, maxBytes); end == len(text) {
		return text
	}
	return strings.ToValidUTF8(text[:end], "") + "... (the rest is not shown)"
}
