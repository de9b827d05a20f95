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

// The session's records of contexts, and of the rules' last verdicts.
const (
	contextRecord = "contexts"
	gateRecord    = "gates"
)

// standing is a context as scripts see it. Its payload is never nil.
type standing struct {
	Active  bool         `json:"active"`
	Payload hooks.Object `json:"payload"`
}

// gate is a rule's last verdict, "pass" or "fail".
type gate struct {
	Status string `json:"status"`
}

// entries is the outcome of the enter scripts.
type entries struct {
	contexts map[string]standing
	// refusals holds the scripts that broke, by their contexts.
	refusals map[string]*refusal
	err      error
}

// standings returns every declared context, entered or not.
func (r *round) standings() (map[string]standing, error) {
	all := map[string]standing{}
	if len(r.contexts) == 0 {
		return all, nil
	}
	stored, err := state.Read[standing](r.session, contextRecord)
	for _, h := range r.contexts {
		s := stored[h.Name]
		if s.Payload == nil {
			s.Payload = hooks.Object{}
		}
		all[h.Name] = s
	}
	return all, err
}

// enter runs the enter scripts side by side, in the time of the hastiest row
// that may be waiting.
func (r *round) enter() entries {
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
	out := entries{refusals: map[string]*refusal{}}
	for i, h := range r.contexts {
		out.refusals[h.Name] = refusals[i]
	}
	out.contexts, out.err = r.standings()
	return out
}

func (r *round) enterOne(c *hooks.Call) *refusal {
	events, err := flat.Of(c.Context, c, c.Hook.Gate.Trigger)
	if err != nil {
		return unchecked(err)
	}
	for _, e := range events {
		if no := r.move(c, c.Hook.Gate.Enter, e, true); no != nil {
			return no
		}
	}
	return nil
}

// settle answers for a context, which refuses only if one of its scripts broke.
func (r *round) settle(h hooks.Hook) *refusal {
	entered := r.entered()
	if no := entered.refusals[h.Name]; no != nil || r.call.Name != hooks.Stop || h.Gate.Exit == "" || !entered.contexts[h.Name].Active {
		return no
	}
	for _, verdict := range r.verdicts {
		verdict()
	}
	c, done := r.callOf(h, h.Limit())
	defer done()
	return r.move(c, h.Gate.Exit, flat.Stop(c.Event), false)
}

// move runs a context's script. Exit status 0 makes the context active or
// inactive, and 1 leaves it as it is.
func (r *round) move(c *hooks.Call, file string, e flat.Event, active bool) *refusal {
	contexts, err := r.standings()
	gates, gateErr := state.Read[gate](r.session, gateRecord)
	if err := cmp.Or(err, gateErr); err != nil {
		return unchecked(err)
	}
	current := contexts[c.Hook.Name]
	result := runScript(c, file, payload{Event: e, TranscriptPath: c.Transcript, Context: contexts, CurrentContext: &current, Gates: gates})
	next, no := result.nextStanding(current, active)
	if result.reported(no) != nil || next == nil {
		return no
	}
	if err := state.Update(c.Context, r.session, contextRecord, func(all map[string]standing) { all[c.Hook.Name] = *next }); err != nil {
		return unchecked(err)
	}
	return nil
}

// nextStanding reads the run of a context's script. It returns neither value if the context stays as it is.
func (r run) nextStanding(current standing, active bool) (*standing, *refusal) {
	printed := bytes.TrimSpace(r.Stdout)
	switch {
	case r.End == process.Exited && r.Status == 1:
		return nil, nil
	case r.Err != nil:
		clause := fmt.Sprintf("ended with exit status %d (%s); have it exit 0 or 1", r.Status, cmp.Or(r.said(), "no message"))
		return nil, cmp.Or(r.breakdown(), broken(r.call, r.file, clause))
	case !active:
		return &standing{}, nil
	case len(printed) == 0:
		return &standing{Active: true, Payload: maps.Clone(current.Payload)}, nil
	}
	next := standing{Active: true}
	if json.Unmarshal(printed, &next.Payload) != nil || next.Payload == nil {
		return nil, broken(r.call, r.file, "printed a payload that is no JSON object; have it print one, or nothing")
	}
	return &next, nil
}

// record keeps a rule's verdict for .gates, which only contexts read.
func (r *round) record(c *hooks.Call, passed bool) error {
	if len(r.contexts) == 0 {
		return nil
	}
	now := gate{"fail"}
	if passed {
		now.Status = "pass"
	}
	if gates, err := state.Read[gate](r.session, gateRecord); err != nil || gates[c.Hook.Name] == now {
		return err
	}
	ctx, cancel := bookkeeping()
	defer cancel()
	return state.Update(ctx, r.session, gateRecord, func(all map[string]gate) { all[c.Hook.Name] = now })
}
