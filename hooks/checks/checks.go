// Package checks runs a bundle's rule scripts and contexts. It fails closed: if
// a check cannot decide, the call is refused with a reason that names the fix.
//
// On one event, contexts are entered first, then the rule scripts run side by
// side, and at a Stop the contexts' exit scripts run last.
package checks

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/flat"
	"github.com/hookharness/harness/hooks/checks/state"
	"github.com/hookharness/harness/hooks/process"
)

// margin is the part of a row's time that is kept for recording its answer.
const margin = 500 * time.Millisecond

// Runner returns the function that runs a row with a [hooks.Gate]. repair returns
// the command with which the user can restore the root.
func Runner(repair func() string) func(*hooks.Call) (hooks.Answer, error) {
	return LayeredRunner(func(*hooks.Call) string { return repair() })
}

// LayeredRunner is [Runner] for a table that also has the rows of a project. repair
// returns the command that restores the root of the given call's row.
func LayeredRunner(repair func(*hooks.Call) string) func(*hooks.Call) (hooks.Answer, error) {
	type roundKey struct {
		event *hooks.Event
		root  string
	}
	var rounds, unreadableStops sync.Map
	return func(c *hooks.Call) (hooks.Answer, error) {
		if c.Hook.Gate == nil {
			return hooks.Answer{}, fmt.Errorf("its row in the table is damaged; the user can run: %s", repair(c))
		}
		fresh := newRound(c, func() string { return repair(c) })
		// All roots share this count. With one each, they could take turns at refusing for ever.
		count, _ := unreadableStops.LoadOrStore(c.Event, fresh.countUnreadableStop)
		fresh.countUnreadableStop = count.(func() error)
		r, _ := rounds.LoadOrStore(roundKey{c.Event, projectRoot(c.Hook)}, fresh)
		return r.(*round).answer(c), nil
	}
}

// projectRoot returns the root of the project that a row comes from, or "" if it is the table's own.
func projectRoot(h hooks.Hook) string {
	if h.Project == nil {
		return ""
	}
	return h.Project.Root
}

// round is what the rows of one root share while they answer one event. Each step runs
// once, for whichever row needs it first.
type round struct {
	call   hooks.Call
	repair func() string
	// start is when the rows' time limits began. If end is not zero, no row may run past it.
	start, end time.Time
	session    state.Session

	contexts []hooks.Hook
	entered  func() enterResult
	verdicts map[string]func() *refusal
	// countUnreadableStop counts a Stop that could not be read, and so names no session or turn.
	countUnreadableStop func() error
}

func newRound(c *hooks.Call, repair func() string) *round {
	r := &round{
		call: *c, repair: repair, start: time.Now(),
		session:  state.Open(c.Host.StateDir, layerSessionID(c)),
		verdicts: map[string]func() *refusal{},
	}
	if deadline, ok := c.Context.Deadline(); ok {
		r.start = deadline.Add(-c.Hook.Limit())
		// The recheck of a rewritten call has only what is left of the event's time.
		if time.Since(r.start) > margin {
			r.start, r.end = time.Now(), deadline
		}
	}
	for _, h := range c.Table.Hooks {
		switch {
		case h.Gate == nil: // an ordinary hook
		case projectRoot(h) != projectRoot(c.Hook): // it has a round of its own
		case h.Gate.IsContext():
			r.contexts = append(r.contexts, h)
		default:
			r.verdicts[h.Name] = sync.OnceValue(func() *refusal { return r.runRuleScript(h) })
		}
	}
	r.entered = sync.OnceValue(r.enter)
	r.countUnreadableStop = sync.OnceValue(func() error { return r.countStop("", hooks.DefaultMaxRefusals, true) })
	return r
}

// callOf returns the event as a row sees it, with a context that ends in time
// for that limit. Scripts have their own process groups, so it also ends if the
// frontend gives up on us.
func (r *round) callOf(h hooks.Hook, limit time.Duration) (c *hooks.Call, done func()) {
	ctx, stop := process.Interruptible(context.Background())
	deadline := r.start.Add(limit)
	if !r.end.IsZero() && r.end.Before(deadline) {
		deadline = r.end
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	ctx, early := process.Early(ctx, margin)
	call := r.call
	call.Hook, call.Context = h, ctx
	return &call, func() { early(); cancel(); stop() }
}

// refusal says why a check refused, or why it could not decide. A nil refusal is a pass.
type refusal struct {
	reason string
	failed bool
	// missing is set if an installed file is gone.
	missing bool
}

func failure(format string, args ...any) *refusal {
	return &refusal{reason: fmt.Sprintf(format, args...), failed: true}
}

func unchecked(err error) *refusal { return failure("This could not be checked: %v.", err) }

func (r *round) answer(c *hooks.Call) hooks.Answer {
	var no *refusal
	switch {
	case c.Err != nil:
		no = unchecked(fmt.Errorf("%w; try again with a smaller call, or have the user run: harness doctor", c.Err))
	case c.Hook.Gate.IsContext():
		no = r.finishContext(c.Hook)
	default:
		no = r.verdicts[c.Hook.Name]()
	}
	if c.Name == hooks.Stop {
		if err := r.capStop(c.Hook, no != nil); err != nil && no != nil {
			message := fmt.Sprintf("harness let the turn end, since %v. %s", err, r.verdict(c.Hook, no))
			return hooks.Answer{Message: message}
		}
	}
	if no == nil {
		return hooks.Answer{}
	}
	return hooks.Answer{Verdicts: []hooks.Verdict{r.verdict(c.Hook, no)}}
}

func (r *round) verdict(h hooks.Hook, no *refusal) hooks.Verdict {
	reason := no.reason
	if no.missing {
		reason += " The user can restore the file with `" + r.repair() + "`."
	}
	return hooks.Verdict{Hook: h.Name, Decision: hooks.Deny, Reason: reason, Failed: no.failed, Signed: true}
}

// runRuleScript runs a rule script's checks on each of its events, up to the first refusal.
func (r *round) runRuleScript(h hooks.Hook) *refusal {
	c, done := r.callOf(h, h.Limit())
	defer done()
	events, err := flat.Of(c.Context, c, h.Gate.Trigger)
	if err != nil {
		return unchecked(err)
	}
	if len(events) == 0 {
		return nil
	}
	entered := r.entered()
	if entered.err != nil {
		return unchecked(entered.err)
	}
	no := firstRefusal(c, events, entered.contexts)
	if err := r.record(c, no == nil); err != nil && no == nil {
		return unchecked(err)
	}
	return no
}

func firstRefusal(c *hooks.Call, events []flat.Event, contexts map[string]contextState) *refusal {
	for _, e := range events {
		p := payload{Event: e, TranscriptPath: c.Transcript, Context: contexts}
		for _, check := range c.Hook.Gate.Checks {
			no := runCheck(c, check, p)
			if no == nil {
				continue
			}
			if e.Path != "" && (len(events) > 1 || c.Command != "") {
				no.reason = e.Path + ": " + no.reason
			}
			return no
		}
	}
	return nil
}

func runCheck(c *hooks.Call, check hooks.Check, p payload) *refusal {
	switch {
	case check.Script != "":
		result := runScript(c, check.Script, p)
		return result.reported(result.refusal())
	case check.Judge != "":
		return askJudge(c, check.Judge, p)
	}
	return failure("A check has neither a script nor a judge; the bundle's author must add one.")
}
