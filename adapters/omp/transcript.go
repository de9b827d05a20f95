package omp

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/hooks"
)

// TranscriptDirs returns the root's folder of sessions, and the one that they
// move to for a user who has migrated to the XDG folders.
func (Frontend) TranscriptDirs(site frontend.Site) []string {
	dirs := []string{filepath.Join(site.Root, "sessions")}
	data := site.Dir("XDG_DATA_HOME", "")
	if rel, err := filepath.Rel(base(site.Env), site.Root); data != "" && err == nil && filepath.IsLocal(rel) {
		dirs = append(dirs, filepath.Join(data, "omp", filepath.Dir(rel), "sessions"))
	}
	return dirs
}

// SessionsSince finds sessions by the headers of their transcripts.
func (f Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	return pifamily.SessionsSince(f.TranscriptDirs(site), since)
}

// Recall reads a line of a transcript, unless pi wrote that.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (frontend.Turn, bool) {
	return pifamily.ReadLine(pifamily.OMP, line, s, decodePastCall)
}

func decodePastCall(r *payload.Reader, e *hooks.Event, env frontend.Env, tool string) {
	// A write to xd://TOOL wraps a call of that tool. Hooks see both calls, but a transcript has only
	// the outer one.
	if inner, ok := strings.CutPrefix(e.Input.String("path"), "xd://"); ok && tool == "write" {
		tool, e.Input = inner, r.Open([]byte(r.String(e.Input, "content")))
	}
	decodeCall(r, e, env, tool)
}
