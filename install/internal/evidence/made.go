package evidence

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/logfile"
)

func (r Records) made() logfile.Log {
	return logfile.Log{Path: r.path("made.jsonl"), MaxBytes: 256 << 10}
}

// WatchFolders looks at the folders of the scripts that are about to run on an
// event. The function that it returns records what has appeared there since:
// that is the hooks' work, and not the user's.
func (r Records) WatchFolders(table *hooks.Table, e *hooks.Event) (record func()) {
	dirs := map[string]bool{}
	for _, h := range table.Hooks {
		scripts := h.Scripts()
		if len(scripts) == 0 || !h.Matches(e) {
			continue
		}
		dirs[h.Dir] = true
		for _, script := range scripts {
			dirs[path.Dir(script)] = true
		}
	}
	before := r.entriesOf(dirs)
	return func() {
		for rel := range r.entriesOf(dirs) {
			if !before[rel] {
				r.add(r.made(), rel)
			}
		}
	}
}

func (r Records) entriesOf(dirs map[string]bool) map[string]bool {
	found := map[string]bool{}
	for dir := range dirs {
		entries, _ := os.ReadDir(filepath.Join(r.Root.Path, dir)) // the run reports a folder that is gone
		for _, entry := range entries {
			found[path.Join(dir, entry.Name())] = true
		}
	}
	return found
}

// Made returns the files and folders that hooks were seen to make, relative to the root.
func (r Records) Made() map[string]bool {
	paths, _, _ := entries[string](r.made())
	made := map[string]bool{}
	for _, rel := range paths {
		made[rel] = true
	}
	return made
}
