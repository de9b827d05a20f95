package hooks

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hookharness/harness/hooks/shell"
)

// Dispatcher runs the hooks of a table.
type Dispatcher struct {
	Table *Table
	Host  *Host
	// Builtin finds a compiled-in hook by name.
	Builtin func(name string) (Builtin, bool)
	// Script runs a hook that is not compiled in.
	Script func(*Call) (Answer, error)
	// Checks runs a rule script or a context.
	Checks func(*Call) (Answer, error)
	// Rewrite returns a call as the frontend would make it with another input,
	// and reports false if it cannot.
	Rewrite func(e *Event, input Object) (*Event, bool)
	// Elsewhere holds hooks that another root runs on the event. They would never
	// see a call that our scripts rewrite or approve, so they join the recheck.
	Elsewhere []Hook
}

// Dispatch runs every hook that matches the event and merges their answers. A
// call that a script rewrites or approves is then checked again.
func (d *Dispatcher) Dispatch(ctx context.Context, e *Event) Answer {
	call := d.newCall(e)
	hooks := call.matching(d.Table.Hooks)
	if e.Name != PreToolUse && e.Name != PermissionRequest {
		return merge(d.runEach(ctx, call, hooks))
	}
	began := time.Now()
	return d.mergeAndRecheck(ctx, began, e, hooks, d.runEach(ctx, call, hooks))
}

// newCall returns what all hooks share of an event: above all the one analysis
// of its command line, which is made when it is first asked for.
func (d *Dispatcher) newCall(e *Event) Call {
	script := sync.OnceValue(func() *shell.Script { return shell.Analyze(e.Command, ShellEnv(e, d.Host)) })
	return Call{Event: e, Host: d.Host, Table: d.Table, script: script}
}

// matching returns the hooks that run on the call.
func (c Call) matching(all []Hook) (hooks []Hook) {
	for _, h := range all {
		c.Hook = h
		if h.Matches(c.Event) && c.meetsCondition() && !slices.ContainsFunc(hooks, h.repeats) {
			hooks = append(hooks, h)
		}
	}
	return hooks
}

// Run runs the given hooks side by side, whether or not they match the event.
// It returns by the time limit of the slowest, or when ctx ends.
func (d *Dispatcher) Run(ctx context.Context, e *Event, hooks ...Hook) Answer {
	return merge(d.runEach(ctx, d.newCall(e), hooks))
}

// applyOverrides applies the user's choices to a verdict: the config's [rules], the preset and muted hooks.
func (d *Dispatcher) applyOverrides(e *Event, v Verdict) Verdict {
	if v.Exception != "" {
		return v
	}
	if !v.ByRepository { // otherwise the guard has applied a loosening to the command
		choice := d.Table.Choose(v.rule())
		v.ByRepository = choice.ByRepository
		if choice.Decision != v.Decision {
			v.Decision, v.Overridden, v.Preset = choice.Decision, choice.Configured, choice.Preset
		}
	}
	switch {
	case !v.Fixed && slices.Contains(e.Muted, v.Hook):
		v.Decision, v.Overridden, v.ByRepository = Pass, true, false
	case v.Decision == Defer && e.NoDefer:
		v.Decision = Pass
	case v.Decision == Ask && d.Table.NeverAsk:
		v.refuseUnasked(`the config says ask = "deny"`)
	case v.Decision == Ask && e.Unattended != "":
		v.refuseUnasked(e.Unattended)
	}
	return v
}

func (v *Verdict) refuseUnasked(why string) {
	v.Decision = Deny
	v.Reason += fmt.Sprintf(" (This needs the user's approval, and nobody can be asked: %s. "+
		"Tell the user what you wanted to do.)", why)
}
