package store

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// newestFiles returns the name of the newest record under each id of a root.
// A root gets another id when a link on the way to it changes.
func (s Store) newestFiles() map[string]string {
	newest := map[string]string{}
	for _, name := range s.list(historyDir) { // in the order of their numbers
		if _, rest, ok := strings.Cut(name, "-"); ok && !safefs.IsTemp(name) {
			newest[strings.TrimSuffix(rest, ".json")] = name
		}
	}
	return newest
}

// ids lists the ids under which a root has history.
func (s Store) ids(root Root) []string {
	ids := []string{root.id()}
	for id, name := range s.newestFiles() {
		if id == ids[0] {
			continue
		}
		var head struct{ Root }
		if read(s.path(historyDir, name), &head) == nil && head.Same(root) {
			ids = append(ids, id)
		}
	}
	return ids
}

// isUnder reports whether a record's file bears one of the ids.
func isUnder(ids []string) func(name string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.HasSuffix(name, id+".json") })
	}
}

// WroteLast returns the root whose newest apply left exactly this stamp.
func (s Store) WroteLast(st *stamp.Stamp) (Root, bool) {
	found, _ := st.Encode() // it was read from JSON
	for _, name := range s.newestFiles() {
		r, err := readRecord(s.path(historyDir, name))
		if err != nil || r.After == nil {
			continue
		}
		if written, _ := r.After.Encode(); bytes.Equal(written, found) {
			return r.Root, true
		}
	}
	return Root{}, false
}

// MoveTo points a record at a root's new location. Its stamps keep the old one.
func (r *Record) MoveTo(root Root) {
	for _, st := range r.Stamps() {
		if st.Root == "" && st != r.After {
			st.Root = r.Path
		}
	}
	r.Root = root
}

// Move files the history of a root under its new location. The newest record goes
// last, so that WroteLast still leads to the rest after an interruption.
func (s Store) Move(from, to Root) error {
	history, err := s.History(from)
	if err != nil {
		return err
	}
	for _, r := range slices.Backward(history) {
		r.MoveTo(to)
		if err := write(s.path(historyDir, r.file), r); err != nil {
			return err
		}
		if err := safefs.Rename(s.path(historyDir, r.file), s.path(historyDir, r.name())); err != nil {
			return err
		}
	}
	if err := safefs.RemoveTree(s.RunDir(from)); err != nil {
		return err
	}
	return s.SetListed(from, false)
}
