package omp

import (
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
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

// Recall reads a message, or the header, which alone names the session's folder.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (turn frontend.Turn, ok bool) {
	var r payload.Reader
	switch r.String(line, "type") {
	case "session":
		s.ID = r.String(line, "id")
		s.Enter(r.String(line, "cwd"))
	case "message":
		turn = recallMessage(&r, r.Object(line, "message"), s)
	default:
		return turn, false
	}
	turn.Err = r.Err
	return turn, true
}

func recallMessage(r *payload.Reader, message hooks.Object, s *frontend.Session) (turn frontend.Turn) {
	switch role := r.String(message, "role"); {
	case role == "assistant":
		for _, block := range r.Blocks(message, "toolCall") {
			turn.Calls = append(turn.Calls, pastCall(block, s))
		}
	case role == "user" && !message.Bool("synthetic") && r.String(message, "attribution") != "agent":
		var parts []string
		for _, block := range r.Blocks(message, "text") {
			parts = append(parts, r.String(block, "text"))
		}
		turn.Prompt = strings.TrimSpace(strings.Join(parts, "\n"))
	}
	return turn
}

func pastCall(block hooks.Object, s *frontend.Session) *hooks.Event {
	var r payload.Reader
	e := &hooks.Event{Name: hooks.PreToolUse, Session: s.ID, Cwd: s.Cwd, Input: r.Object(block, "arguments"), Fields: hooks.Object{}}
	e.Fields.Set("tool_use_id", r.String(block, "id"))
	tool := r.String(block, "name")
	// A transcript has only the envelope of a call that hooks also saw opened.
	if inner, ok := strings.CutPrefix(e.Input.String("path"), "xd://"); ok && tool == "write" {
		tool, e.Input = inner, r.Open([]byte(r.String(e.Input, "content")))
	}
	call{&r, e, s.Env}.decode(tool)
	return r.Finish(e)
}
