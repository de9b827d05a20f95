package hooks

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks/shell"
)

// recheckOvertime is how far past an event's deadline a recheck may run, so that the guards
// still get to run after a slow script. Every frontend waits longer than that.
const recheckOvertime = 2 * time.Second

// self is the hook name on the verdicts that the dispatcher gives itself.
const self = "harness"

// mergeAndRecheck merges the hooks' answers to a call, and runs the hooks a second time on
// what they have not seen yet. That is an input that a script rewrote, or a permission dialog
// that a script approved: a guard may have asked for that dialog. The first round started at began.
func (d *Dispatcher) mergeAndRecheck(
	ctx context.Context, began time.Time, e *Event, hooks []Hook, answers []Answer,
) Answer {
	for i, h := range hooks {
		if e.Dialect != shell.POSIX && h.takesAsShell(e) {
			answers[i] = withoutConsent(answers[i])
		}
	}
	input, authors, agreed := rewrites(e, hooks, answers)
	merged := merge(answers)
	merged.Input = input
	switch decision := merged.Decision(); {
	case decision == Deny:
		return merged
	case !agreed:
		merged.Add(conflictingRewrites(authors))
		return merged
	case e.Name == PermissionRequest && decision != Allow, e.Name == PreToolUse && input == nil:
		return merged
	}
	call, ok := d.callWith(e, input)
	if !ok {
		reason := authors[0] + " rewrote this call, and the new input does not fit the tool. " +
			"Use the shell or write tool instead."
		merged.Add(Verdict{Hook: self, Decision: Deny, Reason: reason})
		return merged
	}
	ctx, cancel := context.WithDeadline(ctx, began.Add(d.Table.Deadline(e.Name)+recheckOvertime))
	defer cancel()
	shared := d.newCall(call)
	guards := slices.DeleteFunc(shared.matching(slices.Concat(d.Table.Hooks, d.Elsewhere)), func(h Hook) bool {
		if h.StartsInBackground(e) {
			return true // it decides nothing, and is already running
		}
		if input == nil {
			return h.Run != RunBuiltin
		}
		return e.Name == PreToolUse && slices.Contains(authors, h.Name)
	})
	again := d.runEach(ctx, shared, guards)
	if _, others, _ := rewrites(call, guards, again); len(others) > 0 {
		merged.Add(conflictingRewrites(append(authors, others...)))
	}
	if e.Name == PermissionRequest {
		objections := slices.DeleteFunc(merge(again).Verdicts, func(v Verdict) bool { return v.Decision < Ask })
		again = []Answer{{Verdicts: objections}}
	} else {
		// An approval of the old input does not cover the new one.
		merged.Verdicts = slices.DeleteFunc(merged.Verdicts, func(v Verdict) bool {
			return v.Decision == Allow && !slices.Contains(authors, v.Hook)
		})
	}
	return merge(append([]Answer{merged}, again...))
}

// withoutConsent drops an approval and a rewrite. A hook that was written for
// Bash may stop another tool's command, but knows too little to let it through.
func withoutConsent(a Answer) Answer {
	a.Input = nil
	a.Verdicts = slices.DeleteFunc(a.Verdicts, func(v Verdict) bool { return v.Decision == Allow })
	return a
}

// callWith returns the tool call that would follow the event, with a new input
// unless that is nil.
func (d *Dispatcher) callWith(e *Event, input Object) (*Event, bool) {
	call := *e
	if e.Name != PreToolUse {
		call.Name, call.Raw, call.NoDefer = PreToolUse, nil, true
	}
	if input == nil {
		return &call, true
	}
	if d.Rewrite == nil {
		return nil, false
	}
	return d.Rewrite(&call, input)
}

// rewrites returns the first new input among the answers, the hooks that gave
// one, and whether they all gave the same. An unchanged input does not count.
func rewrites(e *Event, hooks []Hook, answers []Answer) (input Object, authors []string, agreed bool) {
	agreed = true
	for i, a := range answers {
		if a.Input == nil || sameJSON(a.Input, e.Input) {
			continue
		}
		authors = append(authors, hooks[i].Name)
		if input == nil {
			input = a.Input
		} else if !sameJSON(input, a.Input) {
			agreed = false
		}
	}
	return input, authors, agreed
}

func conflictingRewrites(authors []string) Verdict {
	reason := fmt.Sprintf("the hooks %s each rewrite this call, and only one rewrite can be used. "+
		"Tell the user, who can turn one off under [hooks] in the config.", strings.Join(authors, " and "))
	return Verdict{Hook: self, Decision: Deny, Reason: reason}
}

// sameJSON compares values, whatever their spacing, escapes and order of keys.
func sameJSON(a, b Object) bool {
	if len(a) != len(b) {
		return false
	}
	for key, raw := range a {
		var x, y any
		if json.Unmarshal(raw, &x) != nil || json.Unmarshal(b[key], &y) != nil || !reflect.DeepEqual(x, y) {
			return false
		}
	}
	return true
}
