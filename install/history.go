package install

import (
	"slices"
	"time"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
)

// Applied is one past apply to one root.
type Applied struct {
	// ID is shared by the roots that one command changed.
	ID int `json:"id"`
	Place
	Time    time.Time `json:"time"`
	Command Command   `json:"command"`
	Summary string    `json:"summary"`
	From    string    `json:"from,omitempty"`
	To      string    `json:"to,omitempty"`
	// Undoes is the apply that a rollback undid.
	Undoes int `json:"undoes,omitempty"`
	// Expired marks an apply that is too old to roll back.
	Expired bool `json:"expired,omitempty"`
	// Backups lists the user's own files that it replaced or changed.
	Backups []Backup `json:"backups,omitempty"`
}

// Backup says where the earlier content of a file is kept.
type Backup struct {
	// Path is relative to the root.
	Path string     `json:"path"`
	Mode stamp.Mode `json:"mode"`
	// Copy holds the content, unless the file was a symlink to Link.
	Copy string `json:"copy,omitempty"`
	Link string `json:"link,omitempty"`
}

// History lists the applies to the selected roots, or to all if the user chose
// none, newest first. If some cannot be read, it returns the rest with an error.
func (m *Machine) History(sel Selection) ([]Applied, error) {
	roots, err := m.Candidates(sel)
	if err != nil {
		return nil, err
	}
	records, err := m.store().AllHistory()
	for _, root := range roots {
		movedFrom := m.readInstalled(root).movedFrom
		for _, r := range records {
			if movedFrom != nil && r.Same(*movedFrom) {
				r.MoveTo(root.key())
			}
		}
	}
	history := []Applied{}
	for _, r := range records {
		if sel.IsDefault() || slices.ContainsFunc(roots, func(root Root) bool { return r.Same(root.key()) }) {
			history = append(history, m.applied(r))
		}
	}
	return history, err
}

func (m *Machine) applied(r *store.Record) Applied {
	a := Applied{
		ID: r.ID, Place: Place{Frontend: r.Frontend, Root: r.Path, Project: r.Repo != ""}, Time: r.Time,
		Command: Command(r.Command), Summary: r.Summary, From: versions(r.Before), To: versions(r.After),
		Undoes: r.Undoes, Expired: r.Expired,
	}
	for _, b := range filter(r.Replaced, func(b store.Backup) bool { return b.Owner != store.Ours }) {
		backup := Backup{Path: b.Path, Mode: b.Mode, Link: b.Link}
		if b.Link == "" {
			backup.Copy = m.store().BackupPath(b.SHA256)
		}
		a.Backups = append(a.Backups, backup)
	}
	return a
}
