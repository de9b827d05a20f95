package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

const backupDir = "backups"

// Owner says whose bytes a backup holds.
type Owner string

// The owners.
const (
	// Ours is a file as harness wrote it.
	Ours Owner = "harness"
	// Shared is a settings file.
	Shared Owner = "settings"
	// Theirs is a file that the user edited or put there.
	Theirs Owner = "user"
)

// Backup is something that an apply replaced. Its content is stored by SHA256.
type Backup struct {
	stamp.File
	Owner Owner `json:"owner"`
	// Link is set, and SHA256 is not, if it was a symlink.
	Link string `json:"link,omitempty"`
}

// BackupPath returns the file that holds content of that sum.
func (s Store) BackupPath(sum string) string { return s.path(backupDir, sum) }

// Has reports whether content of that sum is stored.
func (s Store) Has(sum string) bool {
	info, err := os.Stat(s.BackupPath(sum))
	return err == nil && info.Mode().IsRegular()
}

// Keep stores the content of files, given by the sum that each must still
// have, durably.
func (s Store) Keep(paths map[string]string) error {
	sums := slices.Sorted(maps.Keys(paths))
	staged := make([]bool, len(sums))
	if err := parallel.Try(len(sums), func(i int) error {
		if stored, err := stamp.SumFile(s.BackupPath(sums[i])); err == nil && stored == sums[i] {
			return nil
		}
		staged[i] = true
		return s.stage(sums[i], paths[sums[i]])
	}); err != nil {
		return err
	}
	var targets, temps []string
	for i, sum := range sums {
		if staged[i] {
			targets, temps = append(targets, s.BackupPath(sum)), append(temps, safefs.TempName(s.BackupPath(sum)))
		}
	}
	if err := safefs.Sync(temps...); err != nil || len(targets) == 0 {
		return err
	}
	for _, target := range targets {
		if err := safefs.Commit(target); err != nil {
			return err
		}
	}
	safefs.SyncDirs(s.path(backupDir))
	return nil
}

// KeepBytes is Keep for content that is in memory.
func (s Store) KeepBytes(data []byte) error {
	path := s.BackupPath(stamp.Sum(data))
	if stored, err := os.ReadFile(path); err == nil && bytes.Equal(stored, data) {
		return nil
	}
	if err := os.MkdirAll(s.path(backupDir), 0o700); err != nil {
		return err
	}
	return safefs.WriteFile(path, data, 0o600)
}

func (s Store) stage(sum, path string) error {
	if err := os.MkdirAll(s.path(backupDir), 0o700); err != nil {
		return err
	}
	err := stamp.StageCopy(s.BackupPath(sum), path, sum, 0o600)
	if errors.Is(err, stamp.ErrChanged) {
		return fmt.Errorf("%w; run the command again", err)
	}
	return err
}
