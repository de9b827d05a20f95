package store

import (
	"os"
	"path/filepath"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// clashDir holds the copies with conflict markers, where no frontend loads them.
const clashDir = "merges"

// Clash names a merge that the user has to finish.
type Clash struct {
	// Path is the absolute path of the live file.
	Path string
	// Base, Yours and Source are the sums of the three versions.
	Base, Yours, Source string
}

// folder is the same for all roots that share the file, and for all the user's versions of it.
func (c Clash) folder() string {
	return stamp.Sum([]byte(safefs.Resolve(c.Path) + "\x00" + c.Base + c.Source))[:8]
}

// CopyPath returns where the copy of a clash is. Other versions have another
// copy, so one that is out of date is neither taken nor overwritten.
func (s Store) CopyPath(c Clash) string {
	return s.path(clashDir, c.folder(), c.Yours[:8]+"-"+filepath.Base(c.Path))
}

// CopyInPlace returns the earlier copy that the user has put in the live file's place, or "".
func (s Store) CopyInPlace(c Clash) string {
	for _, name := range s.list(filepath.Join(clashDir, c.folder())) {
		path := s.path(clashDir, c.folder(), name)
		if sum, _ := stamp.SumFile(path); sum == c.Yours {
			return path
		}
	}
	return ""
}

// WriteCopy writes the copy of a clash, unless it is there: the user may have begun to resolve it.
func (s Store) WriteCopy(path string, text []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefs.WriteFile(path, text, 0o600)
}

// RemoveCopy removes a copy whose content has been installed.
func (s Store) RemoveCopy(path string) error {
	folder := filepath.Dir(path)
	if err := safefs.Remove(folder, filepath.Base(path)); err != nil {
		return err
	}
	return safefs.RemoveDir(s.path(clashDir), filepath.Base(folder))
}
