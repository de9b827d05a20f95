package checks

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/state"
)

const stopRecord = "stops"

// streak counts a rule's refusals of a Stop.
type streak struct {
	Refusals int `json:"refusals"`
	// Yielded is set if the rule let the last Stop through.
	Yielded bool `json:"yielded"`
}

// bookkeeping bounds the wait for the session's lock once a verdict is in. It
// does not end with the row's time, which a hung check has used up.
func bookkeeping() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), 2*time.Second)
}

// capStop counts a row's answer to a Stop. An error says why it may not refuse.
func (r *round) capStop(h hooks.Hook, refuses bool) error {
	if r.call.Err != nil {
		return r.unreadable()
	}
	return r.countStop(h.Name, cmp.Or(h.Gate.MaxRefusals, hooks.DefaultMaxRefusals), refuses)
}

// countStop starts a count afresh only when the rule has yielded and the
// frontend has begun a new turn. On yielding alone, two rules could take turns
// for ever; on the frontend's word alone, one that never says "continued" would trap.
func (r *round) countStop(name string, limit int, refuses bool) error {
	continued := r.call.Continued()
	if streaks, err := state.Read[streak](r.session, stopRecord); err == nil && !refuses && streaks[name].Refusals == 0 {
		return nil
	}
	ctx, cancel := bookkeeping()
	defer cancel()
	capped := false
	err := state.Update(ctx, r.session, stopRecord, func(streaks map[string]streak) {
		s := streaks[name]
		if s.Yielded && !continued {
			s.Refusals = 0
		}
		capped = s.Refusals >= limit
		if s.Yielded = capped || !refuses; !s.Yielded {
			s.Refusals++
		}
		streaks[name] = s
	})
	switch {
	case err != nil && (continued || r.call.Err != nil): // without a count, one refusal a turn
		return err
	case err == nil && capped:
		return fmt.Errorf("the cap on refusals in a row (%d) is reached", limit)
	}
	return nil
}
