package copilot

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/sessionfile"
	"github.com/hookharness/harness/hooks"
)

// Each session has a folder in sessionsDir, with one transcript for itself and its sub-agents.
const (
	sessionsDir    = "session-state"
	transcriptFile = "events.jsonl"
)

// TranscriptDirs returns the folder of sessions.
func (Frontend) TranscriptDirs(site frontend.Site) []string {
	return []string{filepath.Join(site.Root, sessionsDir)}
}

// Recall reads a prompt, a call, or a line that names the session's folder.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (turn frontend.Turn, ok bool) {
	var r payload.Reader
	switch line.String("type") {
	case "session.start":
		data := r.Object(line, "data")
		s.ID = r.String(data, "sessionId")
		s.Enter(r.String(r.Object(data, "context"), "cwd"))
	case "session.resume":
		s.Enter(r.String(r.Object(r.Object(line, "data"), "context"), "cwd"))
	case "session.context_changed":
		s.Enter(r.String(r.Object(line, "data"), "cwd"))
	case "user.message":
		turn.Prompt = userText(&r, r.Object(line, "data"))
	case "tool.execution_start":
		turn.Calls = []*hooks.Event{pastCall(r.Object(line, "data"), s)}
	default:
		return turn, false
	}
	turn.Err = r.Err
	return turn, true
}

// userText returns the text of a user message, or "" if an agent or a hook sent it.
func userText(r *payload.Reader, data hooks.Object) string {
	source, text := r.String(data, "source"), r.String(data, "content")
	isUsers := source == "" || source == "user"
	if !isUsers || strings.HasPrefix(text, feedbackMark) {
		return ""
	}
	return strings.TrimSpace(text)
}

func pastCall(data hooks.Object, s *frontend.Session) *hooks.Event {
	var r payload.Reader
	e := payload.PastCall(s, r.String(data, "toolCallId"))
	call{&r, e, s.Env}.decode(r.String(data, "toolName"), data["arguments"])
	return r.Finish(e)
}

// SessionsSince finds sessions by their transcripts.
func (Frontend) SessionsSince(site frontend.Site, since time.Time) (sessions []frontend.PastSession) {
	dir := filepath.Join(site.Root, sessionsDir)
	folders, _ := os.ReadDir(dir) // there is none before the first session
	for _, folder := range folders {
		path := filepath.Join(dir, folder.Name(), transcriptFile)
		if !sessionfile.IsRecent(path, since) {
			continue
		}
		if session, ok := readSession(path); ok && session.Began.After(since) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// readSession reports false for a session without a prompt, since no hook runs before the first one.
func readSession(path string) (session frontend.PastSession, ok bool) {
	type record struct {
		Type      string
		Timestamp time.Time
		Data      json.RawMessage
	}
	for line := range sessionfile.Head[record](path) {
		switch line.Type {
		case "session.start":
			var r payload.Reader
			data := r.Open(line.Data)
			session.ID, session.Dir = data.String("sessionId"), r.Object(data, "context").String("cwd")
			session.Began = line.Timestamp
		case "user.message":
			return session, session.ID != ""
		}
	}
	return session, false
}
