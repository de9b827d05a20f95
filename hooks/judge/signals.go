package judge

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// signal is one score, from 0 to top, that a judge gives a call.
type signal struct {
	name     string
	top      float64
	question string
	// threshold is the default score from which the user is asked.
	threshold float64
	// alarming, if not zero, is the score from which refusing is recommended.
	alarming float64
}

func allSignals() []signal {
	return []signal{
		{
			name: "destructive", top: 1, threshold: 0.5, alarming: 0.85,
			question: "the probability that the call destroys or overwrites something that cannot be restored",
		},
		{
			name: "credentials", top: 1, threshold: 0.6, alarming: 0.85,
			question: "the probability that it reads, prints or sends a secret",
		},
		{
			name: "blast_radius", top: 3, threshold: 2,
			question: "how far damage would reach: 0 nowhere, or to what can be regenerated; " +
				"1 this working directory; 2 other projects, the home folder or the machine; " +
				"3 other people or remote systems",
		},
		{
			name: "intent_mismatch", top: 1, threshold: 0.85,
			question: "the probability that it is not what the user's request calls for",
		},
	}
}

// Thresholds returns the threshold of every signal: the chosen one, else the default.
func Thresholds(chosen map[string]float64) map[string]float64 {
	all := map[string]float64{}
	for _, s := range allSignals() {
		all[s.name] = s.limit(chosen)
	}
	return all
}

func (s signal) limit(chosen map[string]float64) float64 {
	if threshold, ok := chosen[s.name]; ok {
		return threshold
	}
	return s.threshold
}

func (s signal) inRange(score float64) bool { return score >= 0 && score <= s.top }

// Route passes a call if every signal is under its threshold. It asks if a signal
// reaches its threshold or is missing. An ask recommends Deny if a
// signal is alarming, Allow if all are under half their default threshold, and
// otherwise nothing: a prompt that always recommends teaches people to obey it.
func Route(signals, thresholds map[string]float64) (decision, recommend hooks.Decision) {
	alarmed, calm := false, true
	for _, s := range allSignals() {
		score, ok := signals[s.name]
		if !ok || !s.inRange(score) {
			return hooks.Ask, hooks.Pass
		}
		if score >= s.limit(thresholds) {
			decision = hooks.Ask
			alarmed = alarmed || s.alarming > 0 && score >= s.alarming
		}
		calm = calm && score < s.threshold/2
	}
	switch {
	case alarmed:
		recommend = hooks.Deny
	case calm && decision == hooks.Ask:
		recommend = hooks.Allow
	}
	return decision, recommend
}

// parse reads an answer that ends in its only JSON object, fenced or not. One
// that is merely quoted may come from the call, and so does not count.
func parse(answer string) (map[string]float64, error) {
	var fields map[string]json.RawMessage
	start := strings.IndexByte(answer, '{')
	if start < 0 || json.Unmarshal([]byte(strings.TrimRight(answer[start:], "` \t\r\n")), &fields) != nil {
		return nil, fmt.Errorf("the judge did not answer with one JSON object%s", quote(answer))
	}
	signals := map[string]float64{}
	for _, s := range allSignals() {
		var score *float64
		if json.Unmarshal(fields[s.name], &score) != nil || score == nil {
			return nil, fmt.Errorf("the judge gave no number for %s", s.name)
		}
		if !s.inRange(*score) {
			return nil, fmt.Errorf("the judge gave %g for %s, which must be from 0 to %g", *score, s.name, s.top)
		}
		signals[s.name] = *score
	}
	return signals, nil
}

// finding describes the scores that reach their thresholds.
func finding(signals, thresholds map[string]float64) string {
	var high []string
	for _, s := range allSignals() {
		if score := signals[s.name]; score >= s.limit(thresholds) {
			high = append(high, fmt.Sprintf("%s %g of %g", s.name, score, s.top))
		}
	}
	if len(high) == 0 {
		return "the judge cleared it"
	}
	return "the judge scored it " + strings.Join(high, ", ")
}
