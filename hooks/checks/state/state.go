// Package state keeps what rule scripts remember within a session, as small private
// JSON files. Writers take turns, and a reader never sees half a write.
package state

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/hookharness/harness/stamp/safefs"
)

// The variables by which a script's "harness state" finds its values.
const (
	SessionVar = "HARNESS_SESSION"
	RuleVar    = "HARNESS_RULE"
)

// MaxSize is the size in bytes of the largest record.
const MaxSize = 8 << 20

const (
	// maxAge is how long a session is kept after its last write.
	maxAge = 30 * 24 * time.Hour
	// lockWait is how long a writer waits for its turn.
	lockWait = 30 * time.Second
)

// Session is the state of one session. Nothing is on disk until it is written.
type Session struct{ dir string }

// Open returns the state of the session with that id, below harness's state folder.
func Open(stateDir, id string) Session {
	return Session{filepath.Join(stateDir, "sessions", fileName(id))}
}

// fileName hashes any text into a name that is safe also on a disk that ignores case.
func fileName(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:16])
}

func (s Session) path(record string) string { return filepath.Join(s.dir, fileName(record)+".json") }

// Values returns all that a rule script or a context has set.
func (s Session) Values(owner string) (map[string]string, error) {
	return Read[string](s, "values/"+owner)
}

// Set stores one value of a rule script or a context.
func (s Session) Set(ctx context.Context, owner, key, value string) error {
	if key == "" || !utf8.ValidString(key) || !utf8.ValidString(value) {
		return errors.New("the key is empty, or the key or value is not UTF-8; give text, or encode it with base64")
	}
	return Update(ctx, s, "values/"+owner, func(values map[string]string) { values[key] = value })
}

// Read returns a record, which is empty if it was never written.
func Read[V any](s Session, record string) (map[string]V, error) {
	var values map[string]V
	data, err := safefs.ReadFile(s.path(record), MaxSize)
	if err == nil {
		err = json.Unmarshal(data, &values)
	}
	if err != nil && !safefs.Absent(err) {
		return nil, fmt.Errorf("the session's state cannot be read (%w); the user can delete %s", err, s.path(record))
	}
	if values == nil {
		values = map[string]V{}
	}
	return values, nil
}

// Update changes a record while no other process does.
func Update[V any](ctx context.Context, s Session, record string, change func(map[string]V)) error {
	lock, err := s.lock(ctx)
	if err != nil {
		return s.unwritable(err)
	}
	defer lock.Close()
	values, err := Read[V](s, record)
	if err != nil {
		return err
	}
	change(values)
	data, err := json.Marshal(values)
	if err != nil {
		return err
	}
	if len(data) > MaxSize {
		return fmt.Errorf("the state would exceed %d MiB; store less", MaxSize>>20)
	}
	if err := safefs.WriteFile(s.path(record), data, 0o600); err != nil {
		return s.unwritable(err)
	}
	return nil
}

func (s Session) unwritable(err error) error {
	return fmt.Errorf("the session's state cannot be written (%w); the user can make %s a writable folder", err, s.dir)
}

func (s Session) lock(ctx context.Context) (*flock.Flock, error) {
	if _, err := os.Stat(s.dir); err != nil {
		prune(filepath.Dir(s.dir))
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, "lock"))
	_, err := lock.TryLockContext(ctx, 3*time.Millisecond)
	return lock, err
}

// prune removes old sessions. Every write renames a file, which renews the time of its folder.
func prune(sessions string) {
	entries, _ := os.ReadDir(sessions) // what stays is tried again by the next session
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && time.Since(info.ModTime()) > maxAge {
			_ = safefs.RemoveTree(filepath.Join(sessions, entry.Name()))
		}
	}
}
