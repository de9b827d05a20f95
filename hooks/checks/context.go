package checks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/flat"
	"github.com/hookharness/harness/hooks/checks/state"
	"github.com/hookharness/harness/hooks/process"
)

// The names of the session's records: the contexts' states, and the rule scripts' last verdicts.
const (
	contextRecord = "contexts"
	verdictRecord = "gates"
)

// contextState is a context as scripts see it. Its payload is never nil.
type contextState struct {
	Active  bool         `json:"active"`
	Payload hooks.Object `json:"payload"`
}

// lastVerdict is a rule script's last verdict, "pass" or "fail".
type lastVerdict struct {
	Status string `json:"status"`
}

// enterResult is the outcome of the enter scripts.
type enterResult struct {
	contexts map[string]contextState
	// refusals holds the failures of enter scripts, by the name of their context.
	refusals map[string]*refusal
	err      error
}

// contextStates returns every declared context, entered or not.
func (r *round) contextStates() (map[string]contextState, error) {
	all := map[string]contextState{}
	if len(r.contexts) == 0 {
		return all, nil
	}
	stored, err := state.Read[contextState](r.session, contextRecord)
	for _, h := range r.contexts {
		s := stored[h.Name]
		if s.Payload == nil {
			s.Payload = hooks.Object{}
		}
		all[h.Name] = s
	}
	return all, err
}

// enter runs the enter scripts side by side. Any row may be waiting for them, so
// they get the shortest time limit of all rows.
func (r *round) enter() enterResult {
	limit := r.call.Hook.Limit()
	for _, h := range r.call.Table.Hooks {
		if h.Gate != nil {
			limit = min(limit, h.Limit())
		}
	}
	refusals := make([]*refusal, len(r.contexts))
	var group sync.WaitGroup
	for i, h := range r.contexts {
		group.Go(func() {
			// Nothing above this goroutine could turn a panic into a refusal.
			defer func() {
				if p := recover(); p != nil {
					refusals[i] = unchecked(fmt.Errorf("internal error: %v; report this as a bug of harness", p))
				}
			}()
			c, done := r.callOf(h, limit)
			defer done()
			refusals[i] = r.enterOne(c)
		})
	}
	group.Wait()
	out := enterResult{refusals: map[string]*refusal{}}
	for i, h := range r.contexts {
		out.refusals[h.Name] = refusals[i]
	}
	out.contexts, out.err = r.contextStates()
	return out
}

func (r *round) enterOne(c *hooks.Call) *refusal {
	events, err := flat.Of(c.Context, c, c.Hook.Gate.Trigger)
	if err != nil {
		return unchecked(err)
	}
	for _, e := range events {
		if no := r.runContextScript(c, c.Hook.Gate.Enter, e, true); no != nil {
			return no
		}
	}
	return nil
}

// finishContext waits for a context's enter script and, at a Stop, runs its exit script
// after all rule scripts. A context refuses only if one of its scripts failed.
func (r *round) finishContext(h hooks.Hook) *refusal {
	entered := r.entered()
	if no := entered.refusals[h.Name]; no != nil {
		return no
	}
	if r.call.Name != hooks.Stop || h.Gate.Exit == "" || !entered.contexts[h.Name].Active {
		return nil
	}
	for _, verdict := range r.verdicts {
		verdict()
	}
	c, done := r.callOf(h, h.Limit())
	defer done()
	return r.runContextScript(c, h.Gate.Exit, flat.Stop(c.Event), false)
}

// runContextScript runs a context's enter or exit script. Exit status 0 sets the
// context to active, or to inactive, and 1 leaves it as it is.
func (r *round) runContextScript(c *hooks.Call, file string, e flat.Event, active bool) *refusal {
	contexts, err := r.contextStates()
	verdicts, verdictErr := state.Read[lastVerdict](r.session, verdictRecord)
	if err := cmp.Or(err, verdictErr); err != nil {
		return unchecked(err)
	}
	current := contexts[c.Hook.Name]
	result := runScript(c, file, payload{
		Event: e, TranscriptPath: c.Transcript, Context: contexts, CurrentContext: &current, LastVerdicts: verdicts,
	})
	next, no := result.nextState(current, active)
	if result.reported(no) != nil || next == nil {
		return no
	}
	store := func(all map[string]contextState) { all[c.Hook.Name] = *next }
	if err := state.Update(c.Context, r.session, contextRecord, store); err != nil {
		return unchecked(err)
	}
	return nil
}

// nextState reads the result of a context's script. It returns two nils if the context stays as it is.
func (r run) nextState(current contextState, active bool) (*contextState, *refusal) {
	printed := bytes.TrimSpace(r.Stdout)
	switch {
	case r.End == process.Exited && r.Status == 1:
		return nil, nil
	case r.Err != nil:
		said := cmp.Or(r.reason(), "no message")
		clause := fmt.Sprintf("ended with exit status %d (%s); make it exit with 0 or 1", r.Status, said)
		return nil, cmp.Or(r.runFailure(), broken(r.call, r.file, clause))
	case !active:
		return &contextState{}, nil
	case len(printed) == 0:
		return &contextState{Active: true, Payload: maps.Clone(current.Payload)}, nil
	}
	next := contextState{Active: true}
	if json.Unmarshal(printed, &next.Payload) != nil || next.Payload == nil {
		return nil, broken(r.call, r.file, "printed a payload that is not a JSON object; make it print one, or nothing")
	}
	return &next, nil
}

// record stores a rule script's verdict for the payload's "gates", which only contexts read.
func (r *round) record(c *hooks.Call, passed bool) error {
	if len(r.contexts) == 0 {
		return nil
	}
	now := lastVerdict{"fail"}
	if passed {
		now.Status = "pass"
	}
	if last, err := state.Read[lastVerdict](r.session, verdictRecord); err != nil || last[c.Hook.Name] == now {
		return err
	}
	ctx, cancel := storeContext()
	defer cancel()
	return state.Update(ctx, r.session, verdictRecord, func(all map[string]lastVerdict) { all[c.Hook.Name] = now })
}
