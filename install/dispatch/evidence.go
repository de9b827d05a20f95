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
	if e.Name == hooks.SessionStart && e.Err == nil && e.Session != hooks.ProbeSession && !judge.IsCaller(m.Getenv) {
		m.Evidence(root).AddStart(e.Version, e.Session)
	}
}

// scriptRuns collects the runs of a table's scripts, which end side by side.
type scriptRuns struct {
	table *hooks.Table

	mu     sync.Mutex
	byHook map[hookKey][]hooks.ScriptRun
}

// hookKey tells a project's hook from the user's of the same name.
type hookKey struct {
	name    string
	project *hooks.Project
}

func (s *scriptRuns) add(h hooks.Hook, run hooks.ScriptRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byHook == nil {
		s.byHook = map[hookKey][]hooks.ScriptRun{}
	}
	key := hookKey{h.Name, h.Project}
	s.byHook[key] = append(s.byHook[key], run)
}

// record keeps what the runs show of each hook's health, for the root that the hook comes from.
func (s *scriptRuns) record(m *install.Machine, root install.Root, e *hooks.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.table.Hooks {
		if runs := s.byHook[hookKey{h.Name, h.Project}]; len(runs) > 0 {
			m.Evidence(rootOf(m, root, h)).AddRuns(e, h, runs)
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
