package evidence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/logfile"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// SlowRun is how long a script may run before that is logged.
	SlowRun = time.Second
	// Slow is the kind of an entry whose script worked, but ran longer than SlowRun.
	Slow hooks.Fault = "slow"

	// maxText is how many characters of an error or of stderr an entry keeps.
	maxText = 2000
	// failingDir has a file for each hook whose last run failed.
	failingDir = "failing"
)

// Failure is a run of a script that failed or was slow, with its secrets masked.
type Failure struct {
	Time     time.Time   `json:"time"`
	Frontend string      `json:"frontend"`
	Root     string      `json:"root"`
	Session  string      `json:"session,omitempty"`
	Event    string      `json:"event"`
	Hook     string      `json:"hook"`
	Kind     hooks.Fault `json:"kind"`
	// Milliseconds is how long the script ran.
	Milliseconds int64  `json:"milliseconds"`
	Error        string `json:"error,omitempty"`
	// Stderr is the end of what it printed there, where interpreters put the cause.
	Stderr string `json:"stderr,omitempty"`
	// Revision changes when the hook's settings or its script do.
	Revision string `json:"revision"`
}

func failureLog(s store.Store) logfile.Log {
	return logfile.Log{Path: filepath.Join(s.Dir, "failures.jsonl"), MaxBytes: 1 << 20}
}

// Failures returns the logged runs of all roots, oldest first, and counts the damaged lines.
func Failures(s store.Store) (all []Failure, damaged int, err error) {
	return entries[Failure](failureLog(s))
}

// AddRuns records how one hook's scripts fared on an event. Quick runs of a
// hook that was not failing write nothing.
func (r Records) AddRuns(e *hooks.Event, h hooks.Hook, runs []hooks.ScriptRun) {
	failed := false
	for _, run := range runs {
		switch {
		case run.Fault != "":
			failed = true
			entry := r.newFailure(e, h, run)
			r.add(failureLog(r.Store), entry)
			r.markFailing(entry)
		case run.Took > SlowRun:
			run.Fault = Slow
			r.add(failureLog(r.Store), r.newFailure(e, h, run))
		}
	}
	if !failed {
		r.clearFailing(h)
	}
}

func (r Records) newFailure(e *hooks.Event, h hooks.Hook, run hooks.ScriptRun) Failure {
	stderr := []rune(mask.Text(run.Stderr))
	return Failure{
		Time: now(), Frontend: r.Root.Frontend, Root: r.Root.Path,
		Session: mask.Cut(e.Session, maxName), Event: e.Name,
		Hook: h.Name, Kind: run.Fault, Milliseconds: run.Took.Milliseconds(),
		Error:    mask.Cut(run.Error, maxText),
		Stderr:   string(stderr[max(0, len(stderr)-maxText):]),
		Revision: r.revision(h),
	}
}

// revision digests a hook's row of the table and the scripts that it names.
// The row of a handler carries the digest of its plugin.
func (r Records) revision(h hooks.Hook) string {
	h.Project = nil            // a row is the same whichever root runs it
	text, _ := json.Marshal(h) // it was read from JSON
	for _, script := range h.Scripts() {
		sum, _ := stamp.SumFile(filepath.Join(r.Root.Path, script)) // a missing script has none
		text = append(text, sum...)
	}
	if h.Handler != nil && h.Handler.Options != "" {
		sum, _ := stamp.SumFile(filepath.Join(r.Root.Path, h.Handler.Options))
		text = append(text, sum...)
	}
	return stamp.Sum(text)[:16]
}

// marker names a hook's file in failingDir.
func marker(hook string) string { return stamp.Sum([]byte(hook))[:16] + ".json" }

func (r Records) markFailing(entry Failure) {
	data, err := json.Marshal(entry)
	if err == nil && r.Prepare() == nil && os.MkdirAll(r.path(failingDir), 0o700) == nil {
		_ = safefs.WriteFile(r.path(failingDir, marker(entry.Hook)), data, 0o600)
	}
}

func (r Records) clearFailing(h hooks.Hook) {
	if _, err := os.Lstat(r.path(failingDir, marker(h.Name))); err == nil {
		_ = safefs.Remove(r.path(failingDir), marker(h.Name))
	}
}

// Failing returns a hook's last failure, unless it has succeeded or changed since.
func (r Records) Failing(h hooks.Hook) (Failure, bool) {
	var last Failure
	data, err := safefs.ReadFile(r.path(failingDir, marker(h.Name)), 1<<20)
	if err != nil || json.Unmarshal(data, &last) != nil {
		return last, false
	}
	return last, last.Revision == r.revision(h)
}

// SlowRuns returns the logged slow runs of each of the hooks as it is now, oldest first.
func (r Records) SlowRuns(all []hooks.Hook, since time.Time) map[string][]Failure {
	revisions := map[string]string{}
	for _, h := range all {
		revisions[h.Name] = r.revision(h)
	}
	logged, _, _ := Failures(r.Store) // log --failures reports a log that cannot be read
	runs := map[string][]Failure{}
	for _, entry := range logged {
		sameHook := entry.Root == r.Root.Path && entry.Revision == revisions[entry.Hook]
		if sameHook && entry.Kind == Slow && entry.Time.After(since) {
			runs[entry.Hook] = append(runs[entry.Hook], entry)
		}
	}
	return runs
}
