package dispatch

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/judge"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/install/internal/store"
)

// recordStart notes that a real session has started. A judge that is an agent
// starts sessions too, which say nothing of the user's.
func recordStart(m *install.Machine, root install.Root, e *hooks.Event) {
	if e.Name == hooks.SessionStart && e.Err == nil && e.Session != probeSession && !judge.IsCaller(m.Getenv) {
		m.Evidence(root).AddStart(e.Version, e.Session)
	}
}

// scriptRuns collects the runs of scripts, which end side by side, by the name of their hook.
type scriptRuns struct {
	mu     sync.Mutex
	byHook map[string][]hooks.ScriptRun
}

func (s *scriptRuns) add(h hooks.Hook, run hooks.ScriptRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byHook == nil {
		s.byHook = map[string][]hooks.ScriptRun{}
	}
	s.byHook[h.Name] = append(s.byHook[h.Name], run)
}

// record keeps what the runs show of each hook's health.
func (s *scriptRuns) record(records evidence.Records, table *hooks.Table, e *hooks.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range table.Hooks {
		if runs := s.byHook[h.Name]; len(runs) > 0 {
			records.AddRuns(e, h, runs)
		}
	}
}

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
