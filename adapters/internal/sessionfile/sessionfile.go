// Package sessionfile dates the sessions that a frontend keeps as files of JSON
// lines, in one folder for each project.
package sessionfile

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxHead bounds the part of a file that is searched for its session.
const maxHead = 4 << 20

// Line has the fields by which the frontends describe a session. Any may be absent.
type Line struct {
	Type        string
	ID          string
	SessionID   string
	Cwd         string
	Timestamp   time.Time
	IsSidechain bool
}

// Since lists the sessions below the folders that began after a moment.
// Sub-agents' files lie deeper, and are not read. idOf returns the session's
// id from the first line that names a directory, or "" for a sub-agent's.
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
			if filepath.Ext(file.Name()) != ".jsonl" {
				continue
			}
			if info, err := file.Info(); err == nil && !info.ModTime().Before(since) {
				paths = append(paths, filepath.Join(dir, project.Name(), file.Name()))
			}
		}
	}
	return paths
}

// read returns the session of a file, or the zero value if it holds none.
func read(path string, idOf func(Line) string) frontend.PastSession {
	f, _, err := safefs.Open(path)
	if err != nil {
		return frontend.PastSession{}
	}
	defer f.Close()
	var began time.Time
	lines := json.NewDecoder(io.LimitReader(f, maxHead))
	for {
		var line Line
		if lines.Decode(&line) != nil {
			return frontend.PastSession{}
		}
		if began.IsZero() {
			began = line.Timestamp
		}
		if line.Cwd != "" {
			return frontend.PastSession{ID: idOf(line), Dir: line.Cwd, Began: began}
		}
	}
}
