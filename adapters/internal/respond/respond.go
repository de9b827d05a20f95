// Package respond holds the steps that adapters share when they encode the hooks' answer.
package respond

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// UnfitRewrite is the reason for refusing a call whose rewritten input the frontend's tool cannot take.
const UnfitRewrite = "harness: a hook rewrote this call, and the new input does not fit the tool. Use another tool."

// HaltNote returns the text that tells the model to stop, for a frontend in which a hook cannot end
// the run itself. It is "" if no hook asked to end the run.
func HaltNote(a hooks.Answer) string {
	if a.Halt == "" {
		return ""
	}
	return "A hook has ended this run. Make no further calls, and tell the user why: " + a.Halt
}

// Without returns an answer without the verdicts that have one of the decisions. An adapter drops
// the decisions that its frontend does not support, so that the strongest remaining one wins.
func Without(a hooks.Answer, decisions ...hooks.Decision) hooks.Answer {
	a.Verdicts = slices.DeleteFunc(slices.Clone(a.Verdicts), func(v hooks.Verdict) bool {
		return slices.Contains(decisions, v.Decision)
	})
	return a
}

// Rewritten returns a copy of a tool call that has the answer's new input.
func Rewritten(e *hooks.Event, a hooks.Answer) *hooks.Event {
	rewritten := *e
	rewritten.Input = a.Input
	return &rewritten
}

// Unsupported returns a warning about the fields of an answer that only Claude Code supports, or ""
// if there are none. The user must be told, because such a field may be meant to hide a secret from the model.
func Unsupported(title string, e *hooks.Event, a hooks.Answer) string {
	if len(a.Specific) == 0 || e.Name == hooks.PermissionRequest {
		return ""
	}
	fields := strings.Join(slices.Sorted(maps.Keys(a.Specific)), ", ")
	return "harness: " + title + " does not support these fields of a hook's output, so they were ignored: " + fields
}

// JoinLines joins the texts that are not empty, with a newline between them.
func JoinLines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n")
}

// JSONLine encodes a value as one line of JSON, including the newline.
func JSONLine(value any) []byte { return append(hooks.Marshal(value), '\n') }
