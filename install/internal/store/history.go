package store

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	journalDir = "journal"
	historyDir = "history"
	runsDir    = "runs"
)

// Record is one apply to one root. It is the journal while the apply is under
// way, and one rename makes it history.
type Record struct {
	Format int `json:"format"`
	// ID is shared by the roots that one command changed.
	ID      int       `json:"id"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Summary string    `json:"summary"`
	Root
	// Undoes is the ID of the apply that a rollback undid.
	Undoes int `json:"undoes,omitempty"`
	// ForProject is set if the apply only made a user's root fit a change to this repository.
	ForProject string `json:"for_project,omitempty"`
	// Before and After are the stamps; nil is not installed.
	Before *stamp.Stamp `json:"before,omitempty"`
	After  *stamp.Stamp `json:"after,omitempty"`
	// Attempts holds the After of each interrupted apply that this one took over.
	Attempts []*stamp.Stamp `json:"attempts,omitempty"`
	// Replaced lists what was overwritten or removed, oldest first.
	Replaced []Backup `json:"replaced,omitempty"`
	// Expired marks a record that is kept only for the user's files in it.
	Expired bool `json:"expired,omitempty"`

	// file is the name that it was read from. That differs from name once a
	// link on the way to the root has changed.
	file string
}

// Stamps lists each stamp whose files may be on disk if the apply was
// interrupted, oldest first.
func (r *Record) Stamps() []*stamp.Stamp {
	all := slices.Concat([]*stamp.Stamp{r.Before}, r.Attempts, []*stamp.Stamp{r.After})
	return slices.DeleteFunc(all, func(s *stamp.Stamp) bool { return s == nil })
}

func (r *Record) name() string { return fmt.Sprintf("%06d-%s.json", r.ID, r.id()) }

func readRecord(path string) (*Record, error) {
	r := Record{file: filepath.Base(path)}
	if err := read(path, &r); err != nil {
		return nil, err
	}
	var err error
	for _, s := range r.Stamps() {
		err = errors.Join(err, s.Validate())
	}
	for _, b := range r.Replaced {
		if _, notHex := hex.DecodeString(b.SHA256); notHex != nil || !fs.ValidPath(b.Path) {
			err = fmt.Errorf("it has a bad backup of %q", b.Path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); move it away", path, err)
	}
	return &r, nil
}

// journalName returns the file of a root's journal. One from before a link on
// the way to the root changed keeps its name.
func (s Store) journalName(root Root) string {
	name := root.id() + ".json"
	for _, other := range s.list(journalDir) {
		if other == name || safefs.IsTemp(other) {
			continue
		}
		var head struct{ Root }
		if read(s.path(journalDir, other), &head) == nil && head.Same(root) {
			return other
		}
	}
	return name
}

// Pending returns the journal of an interrupted apply, or nil.
func (s Store) Pending(root Root) (*Record, error) {
	r, err := readRecord(s.path(journalDir, s.journalName(root)))
	if safefs.Absent(err) {
		return nil, nil
	}
	return r, err
}

// Journal writes a record as the root's journal.
func (s Store) Journal(r *Record) error {
	r.Format = format
	return write(s.path(journalDir, s.journalName(r.Root)), r)
}

// Commit turns the root's journal into history.
func (s Store) Commit(r *Record) error {
	if err := os.MkdirAll(s.path(historyDir), 0o700); err != nil {
		return err
	}
	if err := safefs.Rename(s.path(journalDir, s.journalName(r.Root)), s.path(historyDir, r.name())); err != nil {
		return err
	}
	safefs.SyncDirs(s.path(historyDir), s.path(journalDir))
	return nil
}

// Abandon removes the journal of an apply that changed nothing in the end.
func (s Store) Abandon(r *Record) error {
	return safefs.Remove(s.path(journalDir), s.journalName(r.Root))
}

// NextID returns an ID above all that are in use.
func (s Store) NextID() int {
	last := 0
	for _, name := range s.list(historyDir) {
		digits, _, _ := strings.Cut(name, "-")
		id, _ := strconv.Atoi(digits)
		last = max(last, id)
	}
	journals, _ := s.records(journalDir, isRecord)
	for _, r := range journals {
		last = max(last, r.ID)
	}
	return last + 1
}

// History returns the applies to a root, newest first. The error is for those
// that cannot be read; the others are still returned.
func (s Store) History(root Root) ([]*Record, error) {
	return s.records(historyDir, isUnder(s.ids(root)))
}

// AllHistory is History for every root.
func (s Store) AllHistory() ([]*Record, error) { return s.records(historyDir, isRecord) }

func isRecord(name string) bool { return strings.HasSuffix(name, ".json") }

func (s Store) records(folder string, chosen func(name string) bool) ([]*Record, error) {
	var records []*Record
	var problems error
	for _, name := range s.list(folder) {
		if !chosen(name) {
			continue
		}
		if r, err := readRecord(s.path(folder, name)); err != nil {
			problems = errors.Join(problems, err)
		} else {
			records = append(records, r)
		}
	}
	slices.SortStableFunc(records, func(a, b *Record) int { return b.ID - a.ID })
	return records, problems
}

// RunDir is the folder for what is recorded while a root's hooks run. It needs no lock.
func (s Store) RunDir(root Root) string { return s.path(runsDir, root.id()) }

// Forget removes the history of a root, and its RunDir. Prune then takes its backups.
func (s Store) Forget(root Root) error {
	if err := safefs.RemoveTree(s.RunDir(root)); err != nil {
		return err
	}
	isOfRoot := isUnder(s.ids(root))
	for _, name := range s.list(historyDir) {
		if isOfRoot(name) {
			if err := safefs.Remove(s.path(historyDir), name); err != nil {
				return err
			}
		}
	}
	return nil
}
