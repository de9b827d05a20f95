package pi

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// TranscriptDirs returns the root's folder of sessions, and the one that the user has moved them to.
func (Frontend) TranscriptDirs(site frontend.Site) []string {
	usual := filepath.Join(site.Root, "sessions")
	setting := conf.Text(conf.Get(readSettings(site.Root), "sessionDir"))
	moved := cmp.Or(site.Getenv("PI_CODING_AGENT_SESSION_DIR"), setting)
	if moved == "" || safefs.Within(usual, site.Abs(moved)) {
		return []string{usual}
	}
	return []string{usual, site.Abs(moved)}
}

// SessionsSince finds sessions by the headers of their transcripts.
func (f Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	return pifamily.SessionsSince(f.TranscriptDirs(site), since)
}

// Recall reads a line of a transcript, unless oh-my-pi wrote that.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (frontend.Turn, bool) {
	return pifamily.ReadLine(pifamily.Pi, line, s, decodeCall)
}
