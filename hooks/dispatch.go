package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookharness/harness/hooks/internal/stack"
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

// runEach runs the hooks and returns their answers, with the user's overrides applied.
func (d *Dispatcher) runEach(ctx context.Context, shared Call, hooks []Hook) []Answer {
	e := shared.Event
	waits := make([]func() Answer, len(hooks))
	var builtins []func()
	for i, h := range hooks {
		call := shared
		call.Event, call.Hook, call.Host = e.seenBy(h), h, hostOf(h, shared.Host)
		var run func()
		run, waits[i] = d.prepare(ctx, &call)
		if h.Run == RunBuiltin {
			builtins = append(builtins, run)
		} else {
			go run()
		}
	}
	defer relay(builtins).Stop()
	answers := make([]Answer, len(hooks))
	for i, wait := range slices.Backward(waits) { // the last of a relay first, to be woken once
		answer := wait()
		verdicts := answer.Verdicts
		answer.Verdicts = nil
		for _, v := range verdicts {
			v.Hook = hooks[i].Name
			answer.Add(d.applyOverrides(e, v))
		}
		answers[i] = answer
	}
	return answers
}

// relayTime is how long one built-in hook may hold up the others.
const relayTime = 2 * time.Millisecond

// relay runs built-in hooks one after another, since most take less time than a
// goroutine's new stack does. Those not started by relayTime then run side by side.
func relay(runs []func()) *time.Timer {
	go func() {
		stack.Grow()
		for _, run := range runs {
			run()
		}
	}()
	return time.AfterFunc(relayTime, func() {
		for _, run := range runs {
			go run()
		}
	})
}

// prepare starts a hook's clock. Only the first call of run runs the hook.
func (d *Dispatcher) prepare(ctx context.Context, c *Call) (run func(), wait func() Answer) {
	impl := d.implementation(c.Hook)
	if c.Hook.Run == RunChecks {
		impl = d.ruleScriptRunner(c)
	}
	if impl.OnFailure == Ask && c.Hook.IsScript() && !c.isBeforeCall() {
		impl.OnFailure = Pass // only a tool call can be asked about
	}
	if c.Hook.StartsInBackground(c.Event) {
		impl.OnFailure = Pass // it decides nothing, not even by failing
	}
	if c.Err != nil && !impl.Blind {
		return func() {}, func() Answer { return impl.fail(Answer{}, c.Err) }
	}
	ctx, cancel := context.WithTimeout(ctx, c.Hook.Limit())
	c.Context = ctx
	done := make(chan Answer, 1)
	var started atomic.Bool
	run = func() {
		if !started.Swap(true) {
			done <- impl.safely(c)
		}
	}
	return run, func() Answer {
		defer cancel()
		select {
		case answer := <-done:
			return answer
		case <-ctx.Done():
		}
		// Both may be ready, if we waited long for another hook.
		select {
		case answer := <-done:
			return answer
		default:
			return impl.fail(Answer{}, errors.New("it ran out of time"))
		}
	}
}

func (d *Dispatcher) implementation(h Hook) Builtin {
	if h.Run == RunBuiltin {
		if b, ok := d.Builtin(h.Name); ok {
			return b
		}
	} else if d.Script != nil {
		return Builtin{Name: h.Name, OnFailure: h.OnFailure, Run: d.Script, script: h.IsScript()}
	}
	return Builtin{Name: h.Name, OnFailure: h.OnFailure, Run: func(*Call) (Answer, error) {
		return Answer{}, errors.New("this build of harness has no such hook")
	}}
}

// safely turns an error or a panic into the hook's failure policy, so that it
// never costs another hook's verdict.
func (b Builtin) safely(c *Call) (answer Answer) {
	defer func() {
		if r := recover(); r != nil {
			answer = b.fail(Answer{}, fmt.Errorf("internal error: %v", r))
		}
	}()
	answer, err := b.Run(c)
	if err != nil {
		return b.fail(answer, err)
	}
	return answer
}

func (b Builtin) fail(answer Answer, err error) Answer {
	reason := fmt.Sprintf("could not check this call: %v", err)
	if b.script {
		reason = fmt.Sprintf("the hook failed: %v", err)
		if b.OnFailure == Pass {
			answer.Message = joinLines(answer.Message, b.Name+": "+reason)
		}
	}
	if b.FailureWarning != nil {
		warning := Warning(b.FailureWarning(err))
		answer.Message = joinLines(answer.Message, warning.Message)
		answer.Context = joinLines(answer.Context, warning.Context)
	}
	answer.Add(Verdict{Decision: b.OnFailure, Failed: true, Reason: reason})
	return answer
}

// applyOverrides applies the user's choices to a verdict: the config's [rules], the preset and muted hooks.
func (d *Dispatcher) applyOverrides(e *Event, v Verdict) Verdict {
	if v.Exception != "" {
		return v
	}
	if choice := d.Table.Choose(v.rule()); choice.Decision != v.Decision {
		v.Decision, v.Overridden, v.Preset = choice.Decision, choice.Configured, choice.Preset
	}
	switch {
	case !v.Fixed && slices.Contains(e.Muted, v.Hook):
		v.Decision, v.Overridden = Pass, true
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
