package store

import (
	"archive/zip"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// baseDir holds the installed files as their sources had them, for merges. An
// apply adds one zip archive of the contents that are new, named by their
// SHA-256, since flushing thousands of small files would double its time.
const baseDir = "bases"

// Bases reads the stored bases. It must be closed.
type Bases struct {
	// archives are those that can be read, by file name.
	archives map[string]*zip.ReadCloser
	entries  map[string]*zip.File
}

// OpenBases opens the archives. A damaged one counts as empty.
func (s Store) OpenBases() *Bases {
	b := &Bases{archives: map[string]*zip.ReadCloser{}, entries: map[string]*zip.File{}}
	for _, name := range slices.DeleteFunc(s.list(baseDir), safefs.IsTemp) {
		archive, err := zip.OpenReader(s.path(baseDir, name))
		if err != nil {
			continue
		}
		b.archives[name] = archive
		for _, entry := range archive.File {
			b.entries[entry.Name] = entry
		}
	}
	return b
}

// Close releases the archives.
func (b *Bases) Close() {
	for _, archive := range b.archives {
		_ = archive.Close() // it was only read
	}
}

// Has reports whether content of that sum was stored, if only as an empty entry.
func (b *Bases) Has(sum string) bool { return b.entries[sum] != nil }

// Read returns the content of that sum, if it is stored and whole.
func (b *Bases) Read(sum string) ([]byte, bool) {
	if !b.Has(sum) {
		return nil, false
	}
	r, err := b.entries[sum].Open()
	if err != nil {
		return nil, false
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return data, err == nil && stamp.Sum(data) == sum
}

// KeepBases durably stores the content of each file that is not stored yet.
// read reports false to skip a file. If it returns no bytes, an empty entry is stored,
// so that the file is not read again.
func (s Store) KeepBases(files []stamp.File, read func(stamp.File) (data []byte, ok bool)) error {
	stored := s.OpenBases()
	defer stored.Close()
	seen := map[string]bool{}
	files = slices.DeleteFunc(slices.Clone(files), func(f stamp.File) bool {
		isRepeat := seen[f.SHA256]
		seen[f.SHA256] = true
		return isRepeat || stored.Has(f.SHA256)
	})
	if len(files) == 0 {
		return nil
	}
	return s.addArchive(func(archive *zip.Writer) error {
		for _, f := range files {
			data, ok := read(f)
			if !ok {
				continue
			}
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: f.SHA256, Method: zip.Store})
			if err != nil {
				return err
			}
			if _, err := entry.Write(data); err != nil {
				return err
			}
		}
		return nil
	})
}

// addArchive writes a new archive, whole or not at all, without holding it in memory.
func (s Store) addArchive(fill func(*zip.Writer) error) error {
	if err := os.MkdirAll(s.path(baseDir), 0o700); err != nil {
		return err
	}
	path := s.path(baseDir, rand.Text()+".zip")
	r, w := io.Pipe()
	filled := make(chan struct{})
	go func() {
		defer close(filled)
		archive := zip.NewWriter(w)
		w.CloseWithError(errors.Join(fill(archive), archive.Close()))
	}()
	err := safefs.Stage(path, r, 0o600)
	r.CloseWithError(err)
	<-filled
	if err == nil {
		err = safefs.Sync(safefs.TempName(path))
	}
	if err == nil {
		err = safefs.Commit(path)
	}
	if err != nil {
		return errors.Join(err, safefs.Unstage(path))
	}
	safefs.SyncDirs(s.path(baseDir))
	return nil
}

// neededBases returns the sums that a merge may ask for: in an installed root
// as it is, or after any rollback that the records allow.
func (s Store) neededBases(records []*Record) map[string]bool {
	var stamps []*stamp.Stamp
	for _, r := range records {
		stamps = append(stamps, r.Stamps()...)
	}
	for _, root := range s.Roots() {
		// A root outlives its history if the user has moved that away.
		if st, err := stamp.Read(root.Path); err == nil && st != nil {
			stamps = append(stamps, st)
		}
	}
	needed := map[string]bool{}
	for _, st := range stamps {
		for _, f := range st.Files {
			needed[f.SHA256] = true
		}
		for _, e := range st.Edits {
			needed[e.Base] = true
		}
	}
	return needed
}

// collectBases removes each archive that is mostly waste, after copying what is still needed of it.
func (s Store) collectBases(records []*Record) error {
	needed, stored := s.neededBases(records), s.OpenBases()
	defer stored.Close()
	for name, archive := range stored.archives {
		var live []*zip.File
		var liveBytes, wastedBytes uint64
		for _, entry := range archive.File {
			if needed[entry.Name] && stored.entries[entry.Name] == entry {
				live = append(live, entry)
				liveBytes += entry.CompressedSize64
			} else {
				wastedBytes += entry.CompressedSize64
			}
		}
		if len(live) > 0 && wastedBytes <= liveBytes {
			continue
		}
		if err := s.copyBases(live); err != nil {
			return err
		}
		if err := safefs.Remove(s.path(baseDir), name); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) copyBases(entries []*zip.File) error {
	if len(entries) == 0 {
		return nil
	}
	return s.addArchive(func(archive *zip.Writer) error {
		for _, entry := range entries {
			if err := archive.Copy(entry); err != nil {
				return err
			}
		}
		return nil
	})
}
