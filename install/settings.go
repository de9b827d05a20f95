package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxSettings = 8 << 20

// EntryChange is what a plan does about one entry of a settings file.
type EntryChange struct {
	// File is relative to the root.
	File string `json:"file"`
	// Noun and Label name the entry, as in "deny rule" and "Bash(git add .)".
	Noun   string      `json:"kind"`
	Label  string      `json:"name"`
	State  stamp.State `json:"state"`
	Action Action      `json:"action"`
	Detail string      `json:"detail,omitempty"`
}

// DisplayNoun is what a plan calls the entry. A hook in a settings file only registers harness.
func (e EntryChange) DisplayNoun() string {
	if e.Noun == stamp.NounHook {
		return "registration"
	}
	return e.Noun
}

// settingsChange is the merge of one settings file.
type settingsChange struct {
	// path is where the frontend looks, and target the file behind any links.
	path, target string
	editor       edit.File
	want         []stamp.Entry
	had          stamp.Settings
	// sharedContainers are those that other roots have made in the file.
	sharedContainers []stamp.Container

	// old is nil if the file does not exist.
	old    []byte
	mode   fs.FileMode
	result edit.Result
	err    error
	// warning is a warning about a value that the frontend may not accept.
	warning string
}

func (s *settingsChange) acts() bool {
	return s.err == nil && !sameBytes(s.old, s.result.Data)
}

// sameBytes is bytes.Equal, except that an empty file differs from a missing one (nil).
func sameBytes(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// read returns the file as it is now, or nil if there is none.
func (s *settingsChange) read() ([]byte, error) {
	data, err := safefs.ReadFile(s.path, maxSettings)
	if safefs.Absent(err) {
		return nil, nil
	}
	return data, err
}

// merge reads the file and works out its next content.
func (s *settingsChange) merge() (err error) {
	s.target, err = safefs.Target(s.path)
	if err != nil {
		return err
	}
	s.old, err = s.read()
	if err != nil {
		return err
	}
	s.mode = safefs.Masked(0o644)
	if info, err := os.Stat(s.target); err == nil {
		s.mode = info.Mode().Perm()
	}
	had := s.had
	if s.target != s.path {
		had.Created = false // the user has made it theirs by linking to it
	}
	if s.old == nil && len(s.want) == 0 {
		s.result = edit.Result{}
		return nil
	}
	s.result, err = s.editor.Merge(s.old, s.want, had)
	if err != nil {
		return err
	}
	return s.validate()
}

// validate refuses to put entries into a file that the frontend would ignore.
// Taking them out is never refused.
func (s *settingsChange) validate() error {
	if s.editor.Check == nil || len(s.want) == 0 {
		return nil
	}
	doc, err := s.editor.Read(s.result.Data)
	if err != nil {
		return err
	}
	err = s.editor.Check(doc)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w, so the frontend would ignore this whole file; fix or remove that value", s.path, err)
	if errors.Is(err, edit.ErrUnfamiliar) {
		s.warning = err.Error()
		return nil
	}
	return err
}

func (s *settingsChange) checkWritable() error {
	if !s.acts() {
		return nil
	}
	err := safefs.Writable(filepath.Dir(s.target))
	if s.old != nil && (s.mode&0o222 == 0 || unix.Access(s.target, unix.W_OK) != nil) {
		err = fmt.Errorf("%s is read-only; make it writable", s.target)
	}
	if err == nil || len(s.want) == 0 {
		return err
	}
	alone, _ := s.editor.Merge(nil, s.want, stamp.Settings{})
	return fmt.Errorf("%w, or add this to %s by hand and run the command again:\n%s",
		err, s.path, bytes.TrimSpace(alone.Data))
}

// planSettings merges each settings file that has, or is to have, entries of ours.
func (p *Plan) planSettings(m *Machine) {
	for _, rel := range p.settingsFiles() {
		editor, path, ok := p.root.editor(rel)
		if !ok {
			continue
		}
		s := &settingsChange{path: path, editor: editor, want: p.wanted.entries[rel], had: p.owned.settings[rel]}
		s.had.Path = rel
		s.share(p.shared.settings[rel])
		s.err = s.merge()
		if s.err == nil && rel != excludePath {
			s.err = p.root.confine(path)
		}
		p.settings = append(p.settings, s)
		if s.err != nil {
			p.problems = append(p.problems, s.err)
			continue
		}
		if s.acts() && safefs.HasOtherLinks(s.target) {
			p.Notes = append(p.Notes,
				s.target+" is a hard link, so it is rewritten in place and changes under all its names")
		}
		if s.warning != "" {
			p.Notes = append(p.Notes, s.warning)
		}
		for _, c := range s.result.Changes {
			if c.Action != edit.Keep {
				p.Entries = append(p.Entries, entryChange(rel, c))
			}
		}
		isBlank := s.old != nil && len(bytes.TrimSpace(s.old)) == 0
		if isBlank && len(s.had.Entries) > 0 && p.installed.pending == nil {
			note := m.blankNote(p.root, s)
			p.Notes, p.blankNotes = append(p.Notes, note), append(p.blankNotes, note)
		}
	}
}

func entryChange(file string, c edit.Change) EntryChange {
	e := EntryChange{File: file, Noun: c.Entry.Noun, Label: c.Entry.Label, State: stamp.Outdated}
	switch c.Action {
	case edit.Add:
		e.Action = Add
	case edit.Update:
		e.Action = Update
	case edit.Remove:
		e.Action = Remove
	case edit.Restore:
		e.State, e.Action, e.Detail = stamp.Unregistered, Repair, "it is gone or changed"
	case edit.Theirs:
		e.State, e.Action, e.Detail = stamp.Current, Keep, "you already have it"
	default:
		e.State, e.Action, e.Detail = stamp.Current, Keep, "your own value stays instead"
	}
	return e
}

// blankNote returns the note about a settings file that something has emptied.
func (m *Machine) blankNote(r Root, s *settingsChange) string {
	note := s.path + " is blank, though it held harness's entries: something emptied it"
	history, _ := m.store().History(r.key())
	for _, record := range history {
		for _, b := range slices.Backward(record.Replaced) {
			if b.Path == s.had.Path && b.Owner == store.Shared && b.SHA256 != stamp.Sum(s.old) {
				return note + "; its last backup is " + m.store().BackupPath(b.SHA256)
			}
		}
	}
	return note + "; harness has no backup of it"
}
