// Package sessionfile finds out when sessions began, from the transcripts that a frontend keeps as
// files of JSON lines.
package sessionfile

import (
	"encoding/json"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxHead is how much of a transcript is searched. One line may hold the whole system prompt.
const maxHead = 4 << 20

// Head yields the lines at the start of a transcript, each decoded into a T. It stops at the first
// line that cannot be decoded, and yields nothing if the file cannot be read.
func Head[T any](path string) iter.Seq[T] {
	return func(yield func(T) bool) {
		f, _, err := safefs.Open(path)
		if err != nil {
			return
		}
		defer f.Close()
		lines := json.NewDecoder(io.LimitReader(f, maxHead))
		for {
			var line T
			if lines.Decode(&line) != nil || !yield(line) {
				return
			}
		}
	}
}

// IsRecent reports whether path is a transcript that was written to at or after since.
func IsRecent(path string, since time.Time) bool {
	if filepath.Ext(path) != ".jsonl" {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !info.ModTime().Before(since)
}

// Line has the fields by which the frontends describe a session. Any may be absent.
type Line struct {
	Type        string
	ID          string
	SessionID   string
	Cwd         string
	Timestamp   time.Time
	IsSidechain bool
}

// Since lists the sessions that began after a moment. Each of dirs has one folder for each project,
// with the transcripts directly inside; those of sub-agents are deeper, and are not read. idOf is
// given the first line that names a directory, and returns the session's id, or "" for a sub-agent's
// session.
func Since(dirs []string, since time.Time, idOf func(Line) string) []frontend.PastSession {
	var sessions []frontend.PastSession
	for _, dir := range dirs {
		for _, path := range changedSince(dir, since) {
			if s := read(path, idOf); s.ID != "" && s.Began.After(since) {
				sessions = append(sessions, s)
			}
		}
	}
	return sessions
}

func changedSince(dir string, since time.Time) []string {
	var paths []string
	projects, _ := os.ReadDir(dir) // a frontend that never ran has none
	for _, project := range projects {
		files, _ := os.ReadDir(filepath.Join(dir, project.Name()))
		for _, file := range files {
			path := filepath.Join(dir, project.Name(), file.Name())
			if IsRecent(path, since) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// read returns the session of a file, or the zero value if it holds none.
func read(path string, idOf func(Line) string) frontend.PastSession {
	var began time.Time
	for line := range Head[Line](path) {
		if began.IsZero() {
			began = line.Timestamp
		}
		if line.Cwd != "" {
			return frontend.PastSession{ID: idOf(line), Dir: line.Cwd, Began: began}
		}
	}
	return frontend.PastSession{}
}
