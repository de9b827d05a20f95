package claude

import (
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/sessionfile"
)

// SessionsSince finds sessions by their transcripts. Older versions keep the transcripts of sub-agents
// in the same folder, marked as side chains.
func (f Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	return sessionfile.Since(f.TranscriptDirs(site), since, func(line sessionfile.Line) string {
		if line.IsSidechain {
			return ""
		}
		return line.SessionID
	})
}

// callerVersion reads the version that Claude Code gives its hooks, as in
// AI_AGENT=claude-code_2-1-358_harness. Older versions give none.
func callerVersion(env frontend.Env) string {
	rest, ok := strings.CutPrefix(env.Getenv("AI_AGENT"), "claude-code_")
	if !ok {
		return ""
	}
	version, _, _ := strings.Cut(rest, "_")
	return strings.ReplaceAll(version, "-", ".")
}
