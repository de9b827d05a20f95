package doctor

import (
	"fmt"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
)

// slowWindow is how long doctor keeps reporting a slow run.
const slowWindow = 7 * 24 * time.Hour

// SlowHook sums up the runs of a hook that took over a second in the last week.
type SlowHook struct {
	Hook string `json:"hook"`
	Runs int    `json:"runs"`
	// The times of the newest and of the longest of those runs.
	LastMilliseconds    int64 `json:"last_milliseconds"`
	LongestMilliseconds int64 `json:"longest_milliseconds"`
}

// checkHooks reports the bundles' hooks that lack a program, fail or are slow.
func (r *Report) checkHooks(m *install.Machine, root install.Root, table *hooks.Table) {
	r.Findings = append(r.Findings, r.MissingPrograms...)
	r.MissingPrograms = nil
	records := m.Evidence(root)
	slow := records.SlowRuns(table.Hooks, time.Now().Add(-slowWindow))
	for _, h := range table.Hooks {
		if last, failing := records.Failing(h); failing {
			fix := fmt.Sprintf("read harness log --failures --hook %s, "+
				"then repair the hook or turn it off under [hooks] in the config",
				shell.Quote(h.Name))
			r.addFinding("hook-failing", fix, "the hook %s failed when it last ran, on %s at %s: %s",
				h.Name, last.Event, last.Time.Local().Format(time.DateTime), last.Error)
		}
		summary := SlowHook{Hook: h.Name, Runs: len(slow[h.Name])}
		for _, run := range slow[h.Name] {
			summary.LastMilliseconds = run.Milliseconds
			summary.LongestMilliseconds = max(summary.LongestMilliseconds, run.Milliseconds)
		}
		if summary.Runs > 0 {
			r.SlowHooks = append(r.SlowHooks, summary)
		}
	}
}
