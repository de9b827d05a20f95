// Package store keeps harness's private state: the index of installed roots,
// the journal of an apply under way, the history, the backups, and the bases of merges.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// format is the version of the index and of the records.
const format = 1

// Store is the state folder. Its methods that write need the lock.
type Store struct {
	Dir string
}

// Exists reports whether anything was ever stored.
func (s Store) Exists() bool {
	_, err := os.Stat(s.Dir)
	return err == nil
}

// Lock waits until no other harness is applying anything, calling waiting
// first if one is. One lock serves all roots, since they share the backups and
// may share a settings file. The kernel releases it if the process dies.
func (s Store) Lock(waiting func()) (unlock func(), err error) {
	const mostTries = 100 // a dangling link looks like a purge, and stays
	for try := 1; ; try++ {
		lock, err := s.acquire(waiting)
		if errors.Is(err, fs.ErrNotExist) && try < mostTries {
			continue // a purge took the folder while we waited
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use the state folder %s: %w", s.Dir, err)
		}
		s.sweep()
		return func() { _ = lock.Unlock() }, nil
	}
}

func (s Store) acquire(waiting func()) (*flock.Flock, error) {
	if err := Create(s.Dir); err != nil {
		return nil, err
	}
	lock := flock.New(s.path("lock"))
	got, err := lock.TryLock()
	if err == nil && !got {
		waiting()
		err = lock.Lock()
	}
	if err != nil {
		return nil, err
	}
	held, _ := lock.Stat()
	if named, err := os.Stat(lock.Path()); err != nil || !os.SameFile(held, named) {
		return nil, errors.Join(fs.ErrNotExist, lock.Unlock())
	}
	return lock, nil
}

// Busy reports whether an apply is under way. It writes nothing.
func (s Store) Busy() bool {
	lock := flock.New(s.path("lock"), flock.SetFlag(os.O_RDONLY))
	got, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !got
}

// madeMarker is a file in the state folder whose size counts the folders
// above it that were made for it, and that a purge takes away again.
const madeMarker = "made-parents"

// Create makes the private state folder, unless it exists.
func Create(dir string) error {
	missing := 0
	for p := dir; ; p, missing = filepath.Dir(p), missing+1 {
		if _, err := os.Stat(p); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil || missing < 2 {
		return err
	}
	return os.WriteFile(filepath.Join(dir, madeMarker), slices.Repeat([]byte("\n"), missing-1), 0o600)
}

// Destroy removes the state folder and the empty folders made for it.
func (s Store) Destroy() error {
	made, _ := os.ReadFile(s.path(madeMarker))
	err := safefs.RemoveTree(s.Dir)
	for dir, n := filepath.Dir(s.Dir), len(made); n > 0 && err == nil; dir, n = filepath.Dir(dir), n-1 {
		err = safefs.RemoveDir(filepath.Dir(dir), filepath.Base(dir))
	}
	return err
}

// sweep removes the temp files of a run that was killed.
func (s Store) sweep() {
	for _, folder := range []string{".", journalDir, historyDir, backupDir, baseDir} {
		for _, name := range s.list(folder) {
			if safefs.IsTemp(name) {
				_ = safefs.Remove(s.path(folder), name)
			}
		}
	}
}

func (s Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.Dir}, parts...)...)
}

func (s Store) list(folder string) []string {
	entries, _ := os.ReadDir(s.path(folder))
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// errNewer marks a file that this build must neither use nor replace.
var errNewer = errors.New("it was written by a newer harness; upgrade this one")

func read(path string, into any) error {
	data, err := safefs.ReadFile(path, 1<<30)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	if json.Unmarshal(data, &head) == nil && head.Format > format {
		return fmt.Errorf("%s: %w", path, errNewer)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged (%w); move it away", path, err)
	}
	if head.Format != format {
		return fmt.Errorf("%s is damaged (it has no format); move it away", path)
	}
	return nil
}

func write(path string, value any) error {
	data, err := stamp.JSON(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefs.WriteFile(path, data, 0o600)
}
