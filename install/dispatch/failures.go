package dispatch

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/install/internal/store"
)

// Failure is a run of a script that failed or was slow.
type Failure = evidence.Failure

// FailureLog is the selected part of the log of such runs.
type FailureLog struct {
	// Entries are oldest first.
	Entries []Failure `json:"entries"`
	// Unreadable counts the damaged lines.
	Unreadable int `json:"unreadable"`
}

// ReadFailures returns the runs that a filter selects by frontend, hook and time.
func ReadFailures(m *install.Machine, f Filter) (FailureLog, error) {
	all, damaged, err := evidence.Failures(store.Store{Dir: m.StateDir()})
	if err != nil {
		return FailureLog{}, fmt.Errorf("cannot read the log of failures: %w", err)
	}
	all = slices.DeleteFunc(all, func(e Failure) bool {
		return !among(f.Frontends, e.Frontend) || !among(f.Hooks, e.Hook) || e.Time.Before(f.Since)
	})
	return FailureLog{Entries: append([]Failure{}, newest(all, f.Last)...), Unreadable: damaged}, nil
}
