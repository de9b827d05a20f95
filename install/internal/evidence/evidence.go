// Package evidence records what really happened at run time: that a frontend
// called harness when a session started, and how the scripts of hooks fared.
// Writing is best effort, since no record is worth a delayed or failed call.
package evidence

import (
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/hooks/logfile"
	"github.com/hookharness/harness/install/internal/store"
)

// Records is the evidence about one root.
type Records struct {
	Store store.Store
	Root  store.Root
	// Prepare makes the state folder, or says why nothing may be written there.
	Prepare func() error
}

// path names a file in the root's own folder of the state.
func (r Records) path(names ...string) string {
	return filepath.Join(r.Store.RunDir(r.Root), filepath.Join(names...))
}

func (r Records) add(log logfile.Log, entry any) {
	line, err := json.Marshal(entry)
	if err != nil || r.Prepare() != nil {
		return
	}
	_ = log.Append(context.Background(), line)
}

// entries reads a log, oldest first, and counts its damaged lines.
func entries[T any](log logfile.Log) (all []T, damaged int, err error) {
	for line, err := range log.Lines(context.Background()) {
		if err != nil {
			return all, damaged, err
		}
		var entry T
		if json.Unmarshal(line, &entry) == nil {
			all = append(all, entry)
		} else {
			damaged++
		}
	}
	return all, damaged, nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
