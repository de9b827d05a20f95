package edit

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// merger is one call of Merge. An edit outdates the document's nodes, so each
// step finds the ones it needs anew.
type merger struct {
	File
	doc       *syntax.Document
	want, had []*entry
	// containers also holds, under a member's own path, a value of the user's
	// that we put ours in place of.
	containers []stamp.Container
	dropped    []Change
}

func newMerger(f File, doc *syntax.Document, want []*entry, had stamp.Settings) *merger {
	m := &merger{File: f, doc: doc, want: want}
	for _, raw := range had.Entries {
		if e, err := f.parseEntry(raw); err == nil {
			m.had = append(m.had, e)
		}
	}
	m.respell(had.Containers)
	for _, c := range had.Containers {
		if f.Format != Lines && (holdsAny(c.Path, m.had) || isMemberPath(c.Path, m.had)) {
			m.remember(c.Path, c.Original)
		}
	}
	return m
}

// converge removes before it adds, since a wanted entry may need the key of
// an unwanted one.
func (m *merger) converge() error {
	for _, step := range []func() error{m.dropUnwanted, m.sweepHandlers, m.prune, m.settleWanted, m.verify} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) dropUnwanted() error {
	for i, e := range m.had {
		if e.Kind == stamp.Handler || slices.ContainsFunc(m.want, e.sameSlot) || slices.ContainsFunc(m.had[:i], e.sameSlot) {
			continue
		}
		if err := m.drop(e); err != nil {
			return err
		}
	}
	return nil
}

// drop takes an item or a member out, unless the user has made it theirs.
func (m *merger) drop(e *entry) error {
	n, err := m.find(e)
	if n == nil {
		return err
	}
	if !m.recordedAs(e, n) {
		m.dropped = append(m.dropped, Change{e.given, Yield})
		return nil
	}
	m.dropped = append(m.dropped, Change{e.given, Remove})
	if e.Kind == stamp.Member {
		displaced := m.forget(e.valuePath())
		if displaced != nil && m.doc.Restore(n, *displaced, func(*syntax.Node) bool { return true }) {
			return nil
		}
	}
	return m.doc.Remove(n)
}

// recordedAs reports whether n has a value that we wrote for e.
func (m *merger) recordedAs(e *entry, n *syntax.Node) bool {
	return slices.ContainsFunc(m.had, func(h *entry) bool { return e.sameSlot(h) && syntax.Equal(h.value, n) })
}

// find returns the node in e's slot, whatever its value, or nil.
func (m *merger) find(e *entry) (*syntax.Node, error) {
	container, err := m.lookup(e.Path)
	switch {
	case container == nil:
		return nil, err
	case e.Kind == stamp.Member && e.Key == wildcard && m.isShorthand(e.Path, container):
		return container, nil
	case container.Kind != e.containerKind():
		return nil, nil
	case e.Kind == stamp.Member:
		return m.child(container, e.Key)
	case e.Kind == stamp.Handler:
		return m.findHandler(container, e)
	}
	// Of equal items, ours is the one nearest to where we put it.
	items := slices.Backward(container.Children)
	if e.Place == stamp.First {
		items = slices.All(container.Children)
	}
	for _, item := range items {
		if syntax.Equal(item, e.value) {
			return item, nil
		}
	}
	return nil, nil
}

func (m *merger) settleWanted() error {
	for _, e := range m.want {
		n, err := m.find(e)
		if err != nil {
			return err
		}
		if e.action, err = m.settle(e, n); err != nil {
			return err
		}
	}
	return nil
}

// settle puts e in the file, where n now stands in its slot.
func (m *merger) settle(e *entry, n *syntax.Node) (Action, error) {
	recorded := slices.ContainsFunc(m.had, e.sameSlot)
	switch {
	case e.Kind == stamp.Handler:
		return m.settleHandler(e, n)
	case n == nil && recorded:
		return Restore, m.add(e)
	case n == nil:
		return Add, m.add(e)
	case m.recordedAs(e, n):
		return m.update(e, n)
	case syntax.Equal(n, e.value):
		return Theirs, nil
	case !recorded:
		return Yield, nil
	}
	displaced := m.doc.Text(n)
	m.remember(e.valuePath(), &displaced)
	if m.isMisplaced(e, n) {
		return Restore, m.move(e, n)
	}
	return Restore, m.doc.Replace(n, e.value)
}

// update brings n, which is as we wrote it, up to date.
func (m *merger) update(e *entry, n *syntax.Node) (Action, error) {
	switch {
	case m.isMisplaced(e, n):
		return Update, m.move(e, n)
	case syntax.Equal(n, e.value):
		return Keep, nil
	case len(m.doc.Comments(n)) > 0:
		return Update, m.move(e, n)
	}
	return Update, m.doc.Replace(n, e.value)
}

func (m *merger) move(e *entry, n *syntax.Node) error {
	if err := m.doc.Remove(n); err != nil {
		return err
	}
	return m.add(e)
}

func (m *merger) add(e *entry) error {
	container, err := m.ensure(e.Path, e.containerKind())
	if err != nil {
		return err
	}
	n := e.value
	switch e.Kind {
	case stamp.Member:
		n = n.Named(e.Key)
	case stamp.Handler:
		n = newGroup(n)
	}
	return m.insert(e.Path, container, m.position(e, container), n)
}

// verify checks the outcome as a whole. That nothing else changed, the
// document has checked at each edit.
func (m *merger) verify() error {
	for _, e := range m.want {
		if e.action == Yield {
			continue
		}
		n, err := m.find(e)
		if err != nil {
			return err
		}
		if !syntax.Equal(n, e.value) {
			return m.doc.Error(m.doc.Root, fmt.Sprintf("the edited file would not hold %s", describe(e.Entry)), "add it by hand")
		}
	}
	return nil
}

func (m *merger) result(had stamp.Settings) Result {
	r := Result{Data: m.doc.Bytes(), Record: stamp.Settings{Path: had.Path}}
	var ours []*entry
	for _, e := range m.want {
		r.Changes = append(r.Changes, Change{e.given, e.action})
		if e.isOurs() {
			ours = append(ours, e)
			r.Record.Entries = append(r.Record.Entries, e.given)
		}
	}
	r.Changes = append(r.Changes, m.dropped...)
	for _, c := range m.containers {
		if holdsAny(c.Path, ours) || isMemberPath(c.Path, ours) {
			r.Record.Containers = append(r.Record.Containers, c)
		}
	}
	r.Record.Created = had.Created && len(ours) > 0
	if had.Created && len(ours) == 0 && m.onlySeedLeft() {
		r.Data = nil
	}
	return r
}

// onlySeedLeft reports whether every value and comment in the file is the seed's.
func (m *merger) onlySeedLeft() bool {
	seed, err := m.parse([]byte(m.Seed))
	if err != nil {
		return false
	}
	for _, n := range m.doc.Root.Children {
		if !slices.ContainsFunc(seed.Root.Children, func(s *syntax.Node) bool { return s.Key == n.Key && syntax.Equal(s, n) }) {
			return false
		}
	}
	seeded := seed.Comments(seed.Root)
	return !slices.ContainsFunc(m.doc.Comments(m.doc.Root), func(c string) bool { return !slices.Contains(seeded, c) })
}
