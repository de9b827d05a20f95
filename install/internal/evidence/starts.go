package evidence

import (
	"time"

	"github.com/hookharness/harness/hooks/logfile"
)

// maxName bounds a session's id and a version, which come from outside.
const maxName = 200

// Start says that a frontend called harness when a session started.
type Start struct {
	Frontend string `json:"frontend"`
	// Version is the frontend's, or "" if it did not say.
	Version string    `json:"version,omitempty"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time"`
}

// starts keeps at least the last hundred or so: several sessions may be open at once.
func (r Records) starts() logfile.Log {
	return logfile.Log{Path: r.path("starts.jsonl"), MaxBytes: 8 << 10}
}

// AddStart records that a session starts now.
func (r Records) AddStart(version, session string) {
	r.add(r.starts(), Start{
		Frontend: r.Root.Frontend,
		Version:  version[:min(len(version), maxName)],
		Session:  session[:min(len(session), maxName)],
		Time:     now(),
	})
}

// Starts returns the recent starts, oldest first.
func (r Records) Starts() ([]Start, error) {
	all, _, err := entries[Start](r.starts())
	return all, err
}
