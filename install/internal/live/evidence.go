package live

import (
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/judge"
)

// recordStart notes that a real session has started. A judge that is an agent
// starts sessions too, which say nothing of the user's.
func (m Home) recordStart(root Root, e *hooks.Event) {
	isStart := e.Name == hooks.SessionStart && e.Err == nil
	if isStart && e.Session != hooks.ProbeSession && !judge.IsCaller(m.Getenv) {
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
func (s *scriptRuns) record(m Home, root Root, e *hooks.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.table.Hooks {
		if runs := s.byHook[hookKey{h.Name, h.Project}]; len(runs) > 0 {
			m.Evidence(m.rootOf(root, h)).AddRuns(e, h, runs)
		}
	}
}
