package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// position returns the index at which e goes into container: its Place,
// adjusted to keep the wanted order among our entries of that Place. Where
// the two disagree, no entry crosses a deny rule for the sake of order.
func (m *merger) position(e *entry, container *syntax.Node) int {
	before, after := m.siblings(e)
	low, high := 0, len(container.Children)
	if len(before) > 0 {
		low = slices.Max(before) + 1
	}
	for _, i := range after {
		if i >= low {
			high = min(high, i)
		}
	}
	switch e.Place {
	case stamp.First:
		return low
	case stamp.BeforeDenies:
		return slices.Min(append(m.denies(container, slices.Concat(before, after)), high))
	case stamp.AfterDenies:
		return slices.Max(append(m.denies(container, slices.Concat(before, after)), low-1)) + 1
	}
	return high
}

// denies returns the indexes of the deny rules in container, but for those in skip.
func (m *merger) denies(container *syntax.Node, skip []int) []int {
	var found []int
	for i, n := range container.Children {
		if m.IsDeny != nil && !slices.Contains(skip, i) && m.IsDeny(n.JSON()) {
			found = append(found, i)
		}
	}
	return found
}

// siblings returns where those entries of ours stand that share e's container
// and Place, and are wanted before it and after it.
func (m *merger) siblings(e *entry) (before, after []int) {
	at := slices.Index(m.want, e)
	for i, o := range m.want {
		if i == at || !e.isSibling(o) {
			continue
		}
		// A lookup that fails here fails again, and is reported, in o's own turn.
		switch n, _ := m.find(o); {
		case n == nil:
		case i < at && o.isOurs():
			before = append(before, slot(o, n))
		case i > at && slices.ContainsFunc(m.had, o.sameSlot) && !m.changedPlace(o):
			after = append(after, slot(o, n))
		}
	}
	return before, after
}

func (e *entry) isSibling(o *entry) bool { return e.Place == o.Place && slices.Equal(e.Path, o.Path) }

// slot returns the index, in the container at e.Path, of the child that is or holds n.
func slot(e *entry, n *syntax.Node) int {
	if e.Kind == stamp.Handler {
		return group(n).Index()
	}
	return n.Index()
}

func (m *merger) changedPlace(e *entry) bool {
	return slices.ContainsFunc(m.had, func(h *entry) bool { return e.sameSlot(h) && h.Place != e.Place })
}

// isMisplaced reports whether what is wanted of n's position has changed since
// the record was made. An order that the user or the frontend chose is no fault.
func (m *merger) isMisplaced(e *entry, n *syntax.Node) bool {
	if m.changedPlace(e) {
		return true
	}
	recordedLater := m.had[slices.IndexFunc(m.had, e.sameSlot)+1:]
	for _, o := range m.want[:slices.Index(m.want, e)] {
		if !e.isSibling(o) || !o.isOurs() || o.action == Keep && !slices.ContainsFunc(recordedLater, o.sameSlot) {
			continue
		}
		if earlier, _ := m.find(o); earlier != nil && earlier.Index() > n.Index() {
			return true
		}
	}
	return false
}
