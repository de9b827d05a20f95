package codex

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/sessionfile"
)

// header is what the first line of a transcript says of its session.
type header struct {
	ID        string
	Cwd       string
	Timestamp time.Time
	Version   string `json:"cli_version"`
	// Source is a word, such as "cli", if a user started the session, and else an object.
	Source any
}

// readHeader returns the zero value if the file is no transcript.
func readHeader(path string) header {
	type firstLine struct {
		Type    string
		Payload header
	}
	for line := range sessionfile.Head[firstLine](path) {
		if line.Type != "session_meta" {
			break
		}
		return line.Payload
	}
	return header{}
}

// SessionsSince finds sessions by their transcripts, which are in a folder for each day.
func (Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	var sessions []frontend.PastSession
	visit := func(path string, _ fs.DirEntry, _ error) error {
		if !sessionfile.IsRecent(path, since) {
			return nil
		}
		h := readHeader(path)
		_, isUsers := h.Source.(string)
		if isUsers && h.Timestamp.After(since) {
			sessions = append(sessions, frontend.PastSession{ID: h.ID, Dir: h.Cwd, Began: h.Timestamp})
		}
		return nil
	}
	// The trailing slash makes the walk follow the folder if it is a symlink. Unreadable files are skipped.
	_ = filepath.WalkDir(filepath.Join(site.Root, "sessions")+"/", visit)
	return sessions
}
