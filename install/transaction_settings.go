package install

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

func (s *settingsChange) stage() error {
	if err := safefs.Stage(s.target, bytes.NewReader(s.result.Data), s.mode); err != nil {
		return err
	}
	safefs.KeepOwner(s.target)
	return nil
}

func (s *settingsChange) remove() error {
	return safefs.Remove(filepath.Dir(s.target), filepath.Base(s.target))
}

// restore writes the file's old content back, unless another program has written to it since.
func (s *settingsChange) restore() error {
	switch now, err := s.read(); {
	case err != nil:
		return err
	case !sameBytes(now, s.result.Data):
		return fmt.Errorf("%s %w", s.path, stamp.ErrChanged)
	case s.old == nil:
		return s.remove()
	}
	return safefs.WriteText(s.target, s.old, s.mode)
}

func (t *transaction) backUpSettings(s *settingsChange) error {
	if s.old == nil {
		return nil
	}
	file := stamp.File{Path: s.had.Path, Mode: stamp.ModeOf(s.mode), SHA256: stamp.Sum(s.old)}
	t.record.Replaced = append(t.record.Replaced, store.Backup{File: file, Owner: store.Shared})
	return t.store.KeepBytes(s.old)
}

func (t *transaction) putSettings() error {
	for _, s := range t.settings {
		if err := t.putSettingsFile(s); err != nil {
			return err
		}
	}
	return nil
}

// putSettingsFile renames a staged settings file into place. Frontends and
// editors do not take our lock, so it reads the file once more just before,
// and merges afresh if it has changed.
func (t *transaction) putSettingsFile(s *settingsChange) error {
	const tries = 10
	for range tries {
		stale := false
		unchanged := func() bool {
			now, err := s.read()
			stale = err != nil || !sameBytes(now, s.old)
			return !stale
		}
		var err error
		switch {
		case s.acts() && s.result.Data != nil:
			err = safefs.CommitIf(s.target, unchanged)
		case unchanged() && s.acts():
			err = s.remove()
		}
		if err == nil && stale {
			err = t.mergeAgain(s)
		} else if err == nil && s.acts() {
			t.onAbort(s.restore)
			safefs.SyncDirs(filepath.Dir(s.target))
		}
		if err != nil || !stale {
			return err
		}
	}
	return fmt.Errorf("%s keeps changing; stop whatever is writing it", s.path)
}

func (t *transaction) mergeAgain(s *settingsChange) error {
	if err := safefs.Unstage(s.target); err != nil {
		return err
	}
	if err := s.merge(); err != nil {
		return err
	}
	var temps []string
	if after := t.record.After; after != nil {
		after.Settings = t.settingsRecords()
		if err := t.stageStamp(); err != nil {
			return err
		}
		temps = append(temps, safefs.TempName(t.root.abs(stamp.Name)))
	}
	if s.acts() {
		if err := t.backUpSettings(s); err != nil {
			return err
		}
	}
	if s.acts() && s.result.Data != nil {
		if err := s.stage(); err != nil {
			return err
		}
		temps = append(temps, safefs.TempName(s.target))
	}
	if err := safefs.Sync(temps...); err != nil {
		return err
	}
	return t.store.Journal(t.record)
}
