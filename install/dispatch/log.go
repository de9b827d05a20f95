package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/live"
)

// Entry is a call that was refused, asked about or judged, with its secrets masked.
type Entry live.Entry

// NewEntry returns the entry of an answered event, which has no time yet. It
// reports false for a call that passed without a judge.
func NewEntry(frontend string, e *hooks.Event, answer hooks.Answer) (Entry, bool) {
	entry, notable := live.NewEntry(frontend, e, answer)
	return Entry(entry), notable
}

// Filter selects entries of the log. Its zero value selects all.
type Filter struct {
	Frontends, Hooks, Rules, Decisions []string
	Since                              time.Time
	// Last, if not zero, keeps only so many of the newest.
	Last int
}

// Log is the selected part of the log.
type Log struct {
	// Entries are oldest first.
	Entries []Entry `json:"entries"`
	// Unreadable counts the damaged lines.
	Unreadable int `json:"unreadable"`
}

// ReadLog returns the entries that a filter selects, each with the verdicts that it selects.
func ReadLog(m *install.Machine, f Filter) (Log, error) {
	log := Log{Entries: []Entry{}}
	for line, err := range m.Live().DecisionLog().Lines(context.Background()) {
		if err != nil {
			return log, fmt.Errorf("cannot read the log: %w", err)
		}
		var e Entry
		if json.Unmarshal(line, &e) != nil || len(e.Verdicts) == 0 {
			log.Unreadable++
			continue
		}
		e.Verdicts = slices.DeleteFunc(e.Verdicts, func(v hooks.Verdict) bool {
			return !among(f.Hooks, v.Hook) || !among(f.Rules, v.Rule)
		})
		isSelected := among(f.Frontends, e.Frontend) && among(f.Decisions, e.Decision.String())
		if isSelected && len(e.Verdicts) > 0 && !e.Time.Before(f.Since) {
			log.Entries = append(log.Entries, e)
		}
	}
	log.Entries = newest(log.Entries, f.Last)
	return log, nil
}

// newest returns the last n entries, or all if n is zero.
func newest[T any](entries []T, n int) []T {
	if n == 0 {
		return entries
	}
	return entries[max(0, len(entries)-n):]
}

func among(wanted []string, value string) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}

// ParseSince reads a moment: an age such as 90m or 7d, or a local date and time.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 24); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a valid time; give an age such as 90m, 12h or 7d, "+
		"or a date such as 2026-01-31", text)
}

// RuleCount is the number of calls in which a rule gave a decision.
type RuleCount struct {
	Hook string `json:"hook"`
	// Rule is "" for a script's verdict and for a failure policy.
	Rule     string         `json:"rule"`
	Decision hooks.Decision `json:"decision"`
	Calls    int            `json:"calls"`
}

// Tally counts calls by rule.
type Tally map[RuleCount]int

// Add counts the verdicts of one call.
func (t Tally) Add(e Entry) {
	for _, v := range e.Verdicts {
		t[RuleCount{Hook: v.Hook, Rule: v.Rule, Decision: v.Decision}]++
	}
}

// Ranked returns the counts, the greatest first.
func (t Tally) Ranked() []RuleCount {
	counts := make([]RuleCount, 0, len(t))
	for c, calls := range t {
		c.Calls = calls
		counts = append(counts, c)
	}
	slices.SortFunc(counts, func(a, b RuleCount) int {
		return cmp.Or(
			b.Calls-a.Calls,
			cmp.Compare(a.Hook, b.Hook),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(b.Decision, a.Decision),
		)
	})
	return counts
}
