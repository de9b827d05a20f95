package hooks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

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
}

// Dispatch runs every hook that matches the event and merges their answers.
func (d *Dispatcher) Dispatch(ctx context.Context, e *Event) Answer {
	var matching []Hook
	for _, h := range d.Table.Hooks {
		if h.Matches(e) {
			matching = append(matching, h)
		}
	}
	return d.Run(ctx, e, matching...)
}

// Run runs the given hooks side by side, whether or not they match the event.
// It returns by the time limit of the slowest, or when ctx ends.
func (d *Dispatcher) Run(ctx context.Context, e *Event, hooks ...Hook) Answer {
	script := sync.OnceValue(func() *shell.Script { return shell.Analyze(e.Command, ShellEnv(e, d.Host)) })
	waits := make([]func() Answer, len(hooks))
	for i, h := range hooks {
		waits[i] = d.start(ctx, &Call{Event: e, Host: d.Host, Table: d.Table, Hook: h, script: script})
	}
	var merged Answer
	for i, wait := range waits {
		answer := wait()
		for _, v := range answer.Verdicts {
			v.Hook = hooks[i].Name
			merged.Add(d.settle(e, v))
		}
		merged.absorb(answer)
	}
	return merged
}

// start begins one hook and returns a function that waits for its answer.
func (d *Dispatcher) start(ctx context.Context, c *Call) (wait func() Answer) {
	impl := d.implementation(c.Hook)
	if c.Err != nil && !impl.Blind {
		return func() Answer { return impl.fail(Answer{}, c.Err) }
	}
	ctx, cancel := context.WithTimeout(ctx, c.Hook.Limit())
	c.Context = ctx
	done := make(chan Answer, 1)
	go func() { done <- impl.safely(c) }()
	return func() Answer {
		defer cancel()
		select {
		case answer := <-done:
			return answer
		case <-ctx.Done():
		}
		// Both may be ready, if we waited long for an earlier hook.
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
		return Builtin{Name: h.Name, OnFailure: h.OnFailure, Run: d.Script}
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
	answer.Add(Verdict{Decision: b.OnFailure, Failed: true, Reason: fmt.Sprintf("could not check this call: %v", err)})
	return answer
}

// settle applies the user's choices to a verdict.
func (d *Dispatcher) settle(e *Event, v Verdict) Verdict {
	if decision, ok := d.Table.Rules[v.Rule]; ok && !v.Fixed && decision != v.Decision {
		v.Decision, v.Overridden = decision, true
	}
	switch {
	case !v.Fixed && slices.Contains(e.Muted, v.Hook):
		v.Decision, v.Overridden = Pass, true
	case v.Decision == Ask && d.Table.NeverAsk:
		v.refuseUnasked(`the config says ask = "deny"`)
	case v.Decision == Ask && e.Unattended != "":
		v.refuseUnasked(e.Unattended)
	}
	return v
}

func (v *Verdict) refuseUnasked(why string) {
	v.Decision = Deny
	v.Reason += fmt.Sprintf(" (This needs the user's approval, and nobody can be asked: %s. Tell the user what you wanted to do.)", why)
}

// absorb takes over all of another answer but its verdicts.
func (a *Answer) absorb(b Answer) {
	a.Message = joinLines(a.Message, b.Message)
	a.Context = joinLines(a.Context, b.Context)
	if a.Output == "" {
		a.Output = b.Output
	}
	if a.Input == nil {
		a.Input = b.Input
	}
	a.Extra = union(a.Extra, b.Extra)
	a.Specific = union(a.Specific, b.Specific)
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// union returns the fields of both objects; those of the first win.
func union(first, second Object) Object {
	if len(second) == 0 {
		return first
	}
	all := maps.Clone(second)
	maps.Copy(all, first)
	return all
}
