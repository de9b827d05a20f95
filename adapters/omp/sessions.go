package omp

import (
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/sessionfile"
)

// SessionsSince dates sessions by the headers of their transcripts.
func (f Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	return sessionfile.Since(f.TranscriptDirs(site), since, func(line sessionfile.Line) string {
		if line.Type != "session" {
			return ""
		}
		return line.ID
	})
}
