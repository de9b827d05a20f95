package hooks

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hookharness/harness/hooks/internal/stack"
)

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
	timer := startInSequence(builtins)
	defer timer.Stop()
	answers := make([]Answer, len(hooks))
	for i, wait := range waits {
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

// maxSequenceTime is how long a slow built-in hook may hold up the others.
const maxSequenceTime = 2 * time.Millisecond

// startInSequence runs built-in hooks one after another on a single goroutine. Most
// finish in less time than it takes to grow a new goroutine's stack, so a goroutine
// for each makes a tool call about a tenth slower. When the returned timer fires,
// the hooks that have not started yet get goroutines of their own.
func startInSequence(runs []func()) *time.Timer {
	go func() {
		stack.Reserve()
		for _, run := range runs {
			run()
		}
	}()
	return time.AfterFunc(maxSequenceTime, func() {
		for _, run := range runs {
			go run()
		}
	})
}

// prepare starts a hook's time limit. run runs the hook, and does nothing if it is called
// again. wait returns the hook's answer, or its failure once the time is up.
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
		return Builtin{Name: h.Name, OnFailure: h.OnFailure, Run: forEachFile(d.Script), script: h.IsScript()}
	}
	return Builtin{Name: h.Name, OnFailure: h.OnFailure, Run: func(*Call) (Answer, error) {
		return Answer{}, errors.New("this version of harness does not have this hook")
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
