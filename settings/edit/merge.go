package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// merger is the state of one call of Merge. An edit invalidates the document's nodes, so each step
// looks up the ones it needs again. Edits of items and members are queued in a batch, so call flush
// before editing the document directly.
type merger struct {
	File
	doc       *syntax.Document
	want, had []*entry
	// containers records the lists and objects that we created or reshaped. It also records, under a
	// member's own path, any value of the user's that our member replaced.
	containers []stamp.Container
	dropped    []Change
	// records lists the indexes in had of each slot.
	records map[string][]int
	// siblings lists the wanted entries of each container and Place, in order.
	siblings map[siblingKey][]*entry
	current  *view
}

func newMerger(f File, doc *syntax.Document, want []*entry, had stamp.Settings) *merger {
	m := &merger{File: f, doc: doc, want: want, records: map[string][]int{}, siblings: map[siblingKey][]*entry{}}
	for _, raw := range had.Entries {
		if e, err := f.parseEntry(raw); err == nil {
			m.had = append(m.had, e)
		}
	}
	m.convertToItems(had.Containers)
	for i, e := range m.had {
		m.records[e.slotName()] = append(m.records[e.slotName()], i)
	}
	for _, e := range m.want {
		m.siblings[e.siblingKey()] = append(m.siblings[e.siblingKey()], e)
	}
	for _, c := range had.Containers {
		if f.Format != Lines && (holdsAny(c.Path, m.had) || isMemberPath(c.Path, m.had)) {
			m.remember(c.Path, c.Original)
		}
	}
	return m
}

// run makes all edits. It removes before it adds, since a wanted entry may need the key of an unwanted
// one.
func (m *merger) run() error {
	for _, step := range []func() error{m.dropUnwanted, m.dropUnwantedHandlers, m.prune, m.applyWanted, m.verify} {
		if err := step(); err != nil {
			return err
		}
		if err := m.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) dropUnwanted() error {
	handled := map[string]bool{}
	for _, e := range m.want {
		handled[e.slotName()] = true
	}
	for _, e := range m.had {
		if e.Kind == stamp.Handler || handled[e.slotName()] {
			continue
		}
		handled[e.slotName()] = true
		if err := m.drop(e); err != nil {
			return err
		}
	}
	return nil
}

// drop removes an item or a member, unless the user has changed its value.
func (m *merger) drop(e *entry) error {
	n, err := m.find(e)
	if n == nil {
		return err
	}
	// A member cannot be removed in the batch if other entries may lie inside it,
	// or if a value of the user's must be restored in its place.
	unbatched := e.Kind == stamp.Member && (len(n.Children) > 0 || m.recorded(e.valuePath()) >= 0)
	if unbatched {
		n, err = m.findFlushed(e)
		if n == nil {
			return err
		}
	}
	if !m.recordedAs(e, n) {
		m.dropped = append(m.dropped, Change{e.given, Yield})
		return nil
	}
	m.dropped = append(m.dropped, Change{e.given, Remove})
	if !unbatched {
		return m.view().batch.Remove(n)
	}
	displaced := m.forget(e.valuePath())
	if displaced != nil && m.doc.Restore(n, *displaced, func(*syntax.Node) bool { return true }) {
		return nil
	}
	return m.doc.Remove(n)
}

// recordedAs reports whether n has a value that we wrote for e.
func (m *merger) recordedAs(e *entry, n *syntax.Node) bool {
	return slices.ContainsFunc(m.records[e.slotName()], func(i int) bool { return syntax.Equal(m.had[i].value, n) })
}

func (m *merger) isRecorded(e *entry) bool { return len(m.records[e.slotName()]) > 0 }

// findFlushed makes the queued edits, and then calls find.
func (m *merger) findFlushed(e *entry) (*syntax.Node, error) {
	if err := m.flush(); err != nil {
		return nil, err
	}
	return m.find(e)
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
	equal := m.view().children(container)[e.value.Fingerprint()]
	if e.Place == stamp.First {
		return equal.first, nil
	}
	return equal.last, nil
}

func (m *merger) applyWanted() error {
	for _, e := range m.want {
		if e.Kind == stamp.Handler || m.view().hasOtherPlacement(e) {
			if err := m.flush(); err != nil {
				return err
			}
		}
		n, err := m.find(e)
		if err != nil {
			return err
		}
		e.action, err = m.applyEntry(e, n)
		if err != nil {
			return err
		}
		m.view().notePlacement(e)
	}
	return nil
}

// applyEntry adds or updates e. n is the node that is now in its slot, or nil.
func (m *merger) applyEntry(e *entry, n *syntax.Node) (Action, error) {
	recorded := m.isRecorded(e)
	switch {
	case e.Kind == stamp.Handler:
		return m.applyHandler(e, n)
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
	if m.needsMove(e, n) {
		return Restore, m.move(e, n)
	}
	return Restore, m.replace(e, n)
}

// update brings n, which is as we wrote it, up to date.
func (m *merger) update(e *entry, n *syntax.Node) (Action, error) {
	switch {
	case m.needsMove(e, n):
		return Update, m.move(e, n)
	case syntax.Equal(n, e.value):
		return Keep, nil
	case len(m.doc.Comments(n)) > 0:
		return Update, m.move(e, n)
	}
	return Update, m.replace(e, n)
}

func (m *merger) replace(e *entry, n *syntax.Node) error {
	if m.filledContainer(e) != nil && !m.shiftsDenies(e) {
		return m.view().batch.Replace(n, e.value)
	}
	n, err := m.findFlushed(e)
	if err != nil {
		return err
	}
	return m.doc.Replace(n, e.value)
}

func (m *merger) move(e *entry, n *syntax.Node) error {
	// A short container takes its layout from what is left in it, so there the removal comes first.
	const short = 8
	if container := m.filledContainer(e); container != nil && len(container.Children) > short {
		m.orderTracker(e, container).handled[n.Index()] = true
		if err := m.view().batch.Remove(n); err != nil {
			return err
		}
		return m.add(e)
	}
	n, err := m.findFlushed(e)
	if err != nil {
		return err
	}
	if err := m.doc.Remove(n); err != nil {
		return err
	}
	return m.add(e)
}

// filledContainer returns e's container, if that is in the file and not empty.
func (m *merger) filledContainer(e *entry) *syntax.Node {
	container, _ := m.lookup(e.Path) // find has reported any error
	if container == nil || container.Kind != e.containerKind() || len(container.Children) == 0 {
		return nil
	}
	return container
}

func (m *merger) add(e *entry) error {
	n := e.value
	switch e.Kind {
	case stamp.Member:
		n = n.Named(e.Key)
	case stamp.Handler:
		n = newGroup(n)
	}
	if container := m.filledContainer(e); container != nil && e.Kind != stamp.Handler && !m.shiftsDenies(e) {
		// A container's first child sets its layout, and so is inserted outside the batch.
		if at := m.orderTracker(e, container).position(e); at > 0 {
			m.view().waiting[e] = at
			return m.view().batch.Insert(container, at, n)
		}
	}
	if err := m.flush(); err != nil {
		return err
	}
	container, err := m.ensure(e.Path, e.containerKind())
	if err != nil {
		return err
	}
	return m.insert(e.Path, container, m.orderTracker(e, container).position(e), n)
}

// verify checks that the file now holds every wanted entry. The document has already checked, at each
// edit, that nothing else changed.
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
			cause := "the edited file would not contain " + describe(e.Entry)
			return m.doc.Error(m.doc.Root, cause, "add it by hand")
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
		isSame := func(s *syntax.Node) bool { return s.Key == n.Key && syntax.Equal(s, n) }
		if !slices.ContainsFunc(seed.Root.Children, isSame) {
			return false
		}
	}
	seeded := seed.Comments(seed.Root)
	return !slices.ContainsFunc(m.doc.Comments(m.doc.Root), func(c string) bool { return !slices.Contains(seeded, c) })
}
