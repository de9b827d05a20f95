package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// siblingKey identifies a group of siblings: the wanted entries that have the same container and
// Place.
type siblingKey struct {
	path      string
	placement stamp.Place
}

func (e *entry) siblingKey() siblingKey { return siblingKey{pathName(e.Path), e.Place} }

// orderTracker works out where each of a group of siblings belongs in their container, as they are
// applied one after another. Its bounds move in one direction only, so the whole group costs one pass
// over the container. Indexes count the container's children, without the queued edits.
type orderTracker struct {
	container *syntax.Node
	isDeny    func(*syntax.Node) bool
	// remaining lists the siblings that the tracker has not yet advanced over.
	remaining []*entry
	// recordedRank has, for each child, the rank of the last recorded sibling that the child matches.
	recordedRank []int
	// handled marks the children that are siblings of ours and already applied, or are about to be
	// removed.
	handled []bool
	// The next sibling belongs between low, which is just after the applied siblings, and high, which is
	// the next recorded sibling from there.
	low, high int
	// Every deny rule that affects placement is at an index from firstDeny up to, but not including,
	// afterDenies.
	firstDeny, afterDenies int
	// lastChanged is the highest index of a sibling that this merge has written.
	lastChanged int
	// kept maps the position of each unchanged sibling in the record to its index in the container.
	kept maxTree
}

// orderTracker returns the tracker of e's siblings in container, advanced over all that come before e.
func (m *merger) orderTracker(e *entry, container *syntax.Node) *orderTracker {
	v, name := m.view(), e.siblingKey()
	t := v.trackers[name]
	if t == nil {
		t = m.newOrderTracker(container, m.siblings[name])
		v.trackers[name] = t
	}
	for ; t.remaining[0] != e; t.remaining = t.remaining[1:] {
		m.advance(t, t.remaining[0])
	}
	return t
}

func (m *merger) newOrderTracker(container *syntax.Node, siblings []*entry) *orderTracker {
	size := len(container.Children)
	t := &orderTracker{
		container: container, remaining: siblings, recordedRank: make([]int, size), handled: make([]bool, size),
		afterDenies: size, kept: maxTree{size: len(m.had), tree: map[int]int{}},
	}
	known := map[*syntax.Node]bool{}
	t.isDeny = func(n *syntax.Node) bool {
		if _, ok := known[n]; !ok {
			known[n] = m.IsDeny != nil && m.IsDeny(n.JSON())
		}
		return known[n]
	}
	for _, o := range siblings {
		if !m.isRecorded(o) || m.changedPlacement(o) {
			continue
		}
		if i, ok := m.indexOf(o); ok {
			t.recordedRank[i] = o.rank
		}
	}
	return t
}

// indexOf returns the index, in e's container, of the child that is or holds e.
func (m *merger) indexOf(e *entry) (int, bool) {
	// A lookup that fails here fails again, and is reported, in e's own turn.
	n, _ := m.find(e)
	switch {
	case n == nil:
		return 0, false
	case e.Kind == stamp.Handler:
		return group(n).Index(), true
	}
	return n.Index(), true
}

// advance updates the tracker for a sibling that has been applied.
func (m *merger) advance(t *orderTracker, o *entry) {
	if at, waits := m.view().waiting[o]; waits {
		t.low, t.lastChanged = max(t.low, at), max(t.lastChanged, at)
		return
	}
	i, ok := m.indexOf(o)
	if !ok {
		return
	}
	if !o.isOurs() {
		if t.recordedRank[i] == o.rank && t.isDeny(t.container.Children[i]) {
			t.firstDeny, t.afterDenies = min(t.firstDeny, i), max(t.afterDenies, i+1)
		}
		return
	}
	t.handled[i], t.low = true, max(t.low, i+1)
	if o.action != Keep {
		t.lastChanged = max(t.lastChanged, i)
	} else if records := m.records[o.slotName()]; len(records) > 0 {
		t.kept.put(records[len(records)-1], i)
	}
}

// position returns the index at which e is inserted. It follows e's Place, adjusted to keep the wanted
// order among our entries with that Place. If the two conflict, Place wins: an entry never moves
// across a deny rule just to keep the order.
func (t *orderTracker) position(e *entry) int {
	children := t.container.Children
	isLaterSibling := func(i int) bool { return t.recordedRank[i] > e.rank }
	isCountedDeny := func(i int) bool { return !isLaterSibling(i) && !t.handled[i] && t.isDeny(children[i]) }
	t.high = max(t.high, t.low)
	for t.high < len(children) && !isLaterSibling(t.high) {
		t.high++
	}
	switch e.Place {
	case stamp.First:
		return t.low
	case stamp.BeforeDenies:
		for t.firstDeny < t.high && !isCountedDeny(t.firstDeny) {
			t.firstDeny++
		}
		return min(t.firstDeny, t.high)
	case stamp.AfterDenies:
		for t.afterDenies > t.low && !isCountedDeny(t.afterDenies-1) {
			t.afterDenies--
		}
		return max(t.afterDenies, t.low)
	}
	return t.high
}

// shiftsDenies reports whether e is a deny rule that is positioned relative to other deny rules.
// Writing it can make an enclosing container count as a deny rule, which changes where later entries
// go. So it must not be queued.
func (m *merger) shiftsDenies(e *entry) bool {
	goesByDenies := e.Place == stamp.BeforeDenies || e.Place == stamp.AfterDenies
	return goesByDenies && m.IsDeny != nil && m.IsDeny(e.value.JSON())
}

func (m *merger) changedPlacement(e *entry) bool {
	return slices.ContainsFunc(m.records[e.slotName()], func(i int) bool { return m.had[i].Place != e.Place })
}

// needsMove reports whether the wanted position of e, whose node is n, has changed since it was
// recorded. If only the user or the frontend has reordered the file, their order stays.
func (m *merger) needsMove(e *entry, n *syntax.Node) bool {
	if m.changedPlacement(e) {
		return true
	}
	container := m.filledContainer(e)
	if container == nil {
		return false // n is a shorthand, and has no siblings
	}
	t := m.orderTracker(e, container)
	return max(t.lastChanged, t.kept.above(m.records[e.slotName()][0])) > n.Index()
}

// maxTree finds the highest value among the keys above a given one, in
// logarithmic time. It is a Fenwick tree, with keys from 0 to size-1.
type maxTree struct {
	size int
	tree map[int]int
}

func (t maxTree) put(key, value int) {
	for i := key; i > 0; i -= i & -i {
		t.tree[i] = max(t.tree[i], value)
	}
}

func (t maxTree) above(key int) (highest int) {
	for i := key + 1; i < t.size; i += i & -i {
		highest = max(highest, t.tree[i])
	}
	return highest
}
