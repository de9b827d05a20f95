package bridge

import (
	"cmp"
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
	out := answer{Decision: a.Decision(), Reason: a.Reason(), Message: a.Message, Context: a.Context}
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
	switch {
	case out.Decision == hooks.Ask && call:
		out.Question = ask(e, a)
	case out.Decision == hooks.Ask, out.Decision == hooks.Deny && e.Name == hooks.SessionStart:
		out.Message = strings.TrimSpace(out.Message + "\n" + out.Reason)
		out.Decision, out.Reason = hooks.Pass, ""
	}
	out.Message = payload.Printable(out.Message)
	return frontend.Reply{Stdout: append(payload.Marshal(out), '\n')}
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
