package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// laneName is shared by siblings: the wanted entries of one container and Place.
type laneName struct {
	path  string
	place stamp.Place
}

func (e *entry) laneName() laneName { return laneName{pathName(e.Path), e.Place} }

// lane follows siblings through their container as they are settled in turn.
// Its bounds only move one way, so all turns together cost one pass. Indexes
// are those of the container's children, without the edits that wait.
type lane struct {
	container *syntax.Node
	isDeny    func(*syntax.Node) bool
	// ahead lists the siblings that the lane has not yet taken into account.
	ahead []*entry
	// heldUntil is the rank of the last recorded sibling that each child stands for.
	heldUntil []int
	// passed marks the children that are settled siblings of ours, or are about to be removed.
	passed []bool
	// low is behind the settled siblings, and high at the next recorded one from there.
	low, high int
	// No deny rule that counts stands before firstDeny, or from afterDenies on.
	firstDeny, afterDenies int
	// lastChanged is the highest index of a sibling that this merge has written.
	lastChanged int
	// kept has the indexes of the untouched siblings, by how late they were recorded.
	kept maxima
}

// lane returns e's lane in container, brought up to e's turn.
func (m *merger) lane(e *entry, container *syntax.Node) *lane {
	v, name := m.view(), e.laneName()
	l := v.lanes[name]
	if l == nil {
		l = m.newLane(container, m.siblings[name])
		v.lanes[name] = l
	}
	for ; l.ahead[0] != e; l.ahead = l.ahead[1:] {
		m.pass(l, l.ahead[0])
	}
	return l
}

func (m *merger) newLane(container *syntax.Node, siblings []*entry) *lane {
	size := len(container.Children)
	l := &lane{
		container: container, ahead: siblings, heldUntil: make([]int, size), passed: make([]bool, size),
		afterDenies: size, kept: maxima{size: len(m.had), tree: map[int]int{}},
	}
	known := map[*syntax.Node]bool{}
	l.isDeny = func(n *syntax.Node) bool {
		if _, ok := known[n]; !ok {
			known[n] = m.IsDeny != nil && m.IsDeny(n.JSON())
		}
		return known[n]
	}
	for _, o := range siblings {
		if !m.isRecorded(o) || m.changedPlace(o) {
			continue
		}
		if i, ok := m.indexOf(o); ok {
			l.heldUntil[i] = o.rank
		}
	}
	return l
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

// pass takes a settled sibling into account.
func (m *merger) pass(l *lane, o *entry) {
	if at, waits := m.view().waiting[o]; waits {
		l.low, l.lastChanged = max(l.low, at), max(l.lastChanged, at)
		return
	}
	i, ok := m.indexOf(o)
	if !ok {
		return
	}
	if !o.isOurs() {
		if l.heldUntil[i] == o.rank && l.isDeny(l.container.Children[i]) {
			l.firstDeny, l.afterDenies = min(l.firstDeny, i), max(l.afterDenies, i+1)
		}
		return
	}
	l.passed[i], l.low = true, max(l.low, i+1)
	if o.action != Keep {
		l.lastChanged = max(l.lastChanged, i)
	} else if records := m.records[o.slotName()]; len(records) > 0 {
		l.kept.put(records[len(records)-1], i)
	}
}

// position returns the index at which e goes into the container: its Place,
// adjusted to keep the wanted order among our entries of that Place. Where
// the two disagree, no entry crosses a deny rule for the sake of order.
func (l *lane) position(e *entry) int {
	children := l.container.Children
	isHeld := func(i int) bool { return l.heldUntil[i] > e.rank }
	counts := func(i int) bool { return !isHeld(i) && !l.passed[i] && l.isDeny(children[i]) }
	l.high = max(l.high, l.low)
	for l.high < len(children) && !isHeld(l.high) {
		l.high++
	}
	switch e.Place {
	case stamp.First:
		return l.low
	case stamp.BeforeDenies:
		for l.firstDeny < l.high && !counts(l.firstDeny) {
			l.firstDeny++
		}
		return min(l.firstDeny, l.high)
	case stamp.AfterDenies:
		for l.afterDenies > l.low && !counts(l.afterDenies-1) {
			l.afterDenies--
		}
		return max(l.afterDenies, l.low)
	}
	return l.high
}

// shiftsDenies reports whether writing e may change where the next entry of its
// Place goes in a container further out, which then holds a deny rule.
func (m *merger) shiftsDenies(e *entry) bool {
	goesByDenies := e.Place == stamp.BeforeDenies || e.Place == stamp.AfterDenies
	return goesByDenies && m.IsDeny != nil && m.IsDeny(e.value.JSON())
}

func (m *merger) changedPlace(e *entry) bool {
	return slices.ContainsFunc(m.records[e.slotName()], func(i int) bool { return m.had[i].Place != e.Place })
}

// isMisplaced reports whether what is wanted of n's position has changed since
// the record was made. An order that the user or the frontend chose is no fault.
func (m *merger) isMisplaced(e *entry, n *syntax.Node) bool {
	if m.changedPlace(e) {
		return true
	}
	container := m.filledContainer(e)
	if container == nil {
		return false // n is a shorthand, and has no siblings
	}
	l := m.lane(e, container)
	return max(l.lastChanged, l.kept.above(m.records[e.slotName()][0])) > n.Index()
}

// maxima finds the highest value among the keys above a given one, in
// logarithmic time. It is a Fenwick tree, with keys from 0 to size-1.
type maxima struct {
	size int
	tree map[int]int
}

func (t maxima) put(key, value int) {
	for i := key; i > 0; i -= i & -i {
		t.tree[i] = max(t.tree[i], value)
	}
}

func (t maxima) above(key int) (highest int) {
	for i := key + 1; i < t.size; i += i & -i {
		highest = max(highest, t.tree[i])
	}
	return highest
}
