package replay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/judge"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
)

// Trial compares two sets of thresholds on the judgments in the log.
type Trial struct {
	Judged    int     `json:"judged"`
	Current   Outcome `json:"current"`
	Candidate Outcome `json:"candidate"`
	// Cleared would pass under the candidate alone, and Flagged ask under it alone.
	Cleared []dispatch.Entry `json:"cleared"`
	Flagged []dispatch.Entry `json:"flagged"`
}

// Outcome is how one set of thresholds routes the judged calls.
type Outcome struct {
	Thresholds map[string]float64 `json:"thresholds"`
	Pass       int                `json:"pass"`
	Ask        int                `json:"ask"`
}

// Score applies two sets of thresholds to the judge's logged signals: the config's, and the
// same with some changes, each NAME=VALUE. It does not call the judge.
func Score(m *install.Machine, sel install.Selection, changes []string) (*Trial, error) {
	roots, err := m.Candidates(sel)
	if err != nil {
		return nil, err
	}
	set, err := m.SourcesOf(roots[0])
	if err != nil {
		return nil, err
	}
	t := &Trial{Cleared: []dispatch.Entry{}, Flagged: []dispatch.Entry{}}
	var chosen map[string]float64
	if set.Config.Judge != nil {
		chosen = set.Config.Judge.Thresholds
	}
	t.Current.Thresholds = judge.Thresholds(chosen)
	t.Candidate.Thresholds, err = changed(t.Current.Thresholds, changes)
	if err != nil {
		return nil, err
	}
	log, err := dispatch.ReadLog(m, dispatch.Filter{Frontends: sel.Frontends})
	for _, e := range log.Entries {
		t.add(e)
	}
	return t, err
}

func changed(thresholds map[string]float64, changes []string) (map[string]float64, error) {
	thresholds = maps.Clone(thresholds)
	for _, change := range changes {
		name, text, _ := strings.Cut(change, "=")
		if err := suggest.Check("signal", name, settings.Signals()); err != nil {
			return nil, err
		}
		value, err := strconv.ParseFloat(text, 64)
		isFinite := !math.IsNaN(value) && !math.IsInf(value, 0)
		if err != nil || !isFinite || value < 0 {
			return nil, fmt.Errorf("--threshold %s needs a number, 0 or more, as in %s=0.7", change, name)
		}
		thresholds[name] = value
	}
	return thresholds, nil
}

func (t *Trial) add(e dispatch.Entry) {
	i := slices.IndexFunc(e.Verdicts, func(v hooks.Verdict) bool { return v.Signals != nil })
	if i < 0 {
		return
	}
	t.Judged++
	signals := e.Verdicts[i].Signals
	now, then := t.Current.route(signals), t.Candidate.route(signals)
	switch {
	case then < now:
		t.Cleared = append(t.Cleared, e)
	case then > now:
		t.Flagged = append(t.Flagged, e)
	}
}

func (o *Outcome) route(signals map[string]float64) hooks.Decision {
	decision, _ := judge.Route(signals, o.Thresholds)
	if decision == hooks.Pass {
		o.Pass++
	} else {
		o.Ask++
	}
	return decision
}
