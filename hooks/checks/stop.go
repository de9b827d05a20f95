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

// streak counts how many times in a row a rule script has refused a Stop.
type streak struct {
	Refusals int `json:"refusals"`
	// Yielded is set if the rule script let the last Stop through.
	Yielded bool `json:"yielded"`
}

// storeContext returns the context for storing a verdict in the session's state. It
// is independent of the row's time limit, which a hung check may have used up.
func storeContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), 2*time.Second)
}

// capStop counts a row's answer to a Stop. An error means that the row may not refuse, and says why.
func (r *round) capStop(h hooks.Hook, refuses bool) error {
	if r.call.Err != nil {
		return r.countUnreadableStop()
	}
	return r.countStop(h.Name+projectRoot(h), cmp.Or(h.Gate.MaxRefusals, hooks.DefaultMaxRefusals), refuses)
}

// countStop counts a refusal, and returns an error once the limit is reached. The count
// is reset only if the rule script let the last Stop through and a new turn has begun.
// Without the second condition, two rule scripts could take turns refusing for ever.
// Without the first, a frontend that never reports a continued turn could never stop.
func (r *round) countStop(name string, limit int, refuses bool) error {
	continued := r.call.Continued()
	// All layers count in one record, since they share the count of unreadable stops.
	session := state.Open(r.call.Host.StateDir, sessionID(&r.call))
	stored, err := state.Read[streak](session, stopRecord)
	if err == nil && !refuses && stored[name].Refusals == 0 {
		return nil
	}
	ctx, cancel := storeContext()
	defer cancel()
	capped := false
	err = state.Update(ctx, session, stopRecord, func(streaks map[string]streak) {
		s := streaks[name]
		if s.Yielded && !continued {
			s.Refusals = 0
		}
		capped = s.Refusals >= limit
		s.Yielded = capped || !refuses
		if !s.Yielded {
			s.Refusals++
		}
		streaks[name] = s
	})
	switch {
	case err != nil && (continued || r.call.Err != nil): // without a count, refuse only once per turn
		return err
	case err == nil && capped:
		return fmt.Errorf("the limit on refusals in a row (%d) was reached", limit)
	}
	return nil
}
