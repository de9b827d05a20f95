package edit

import (
	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// view caches what a merger has looked up in the document, and holds the queued edits. It is discarded
// when the document changes.
type view struct {
	root     *syntax.Node
	indexes  map[*syntax.Node]map[string]firstAndLast
	trackers map[siblingKey]*orderTracker
	batch    *syntax.Batch
	// waiting has, for each entry that the batch inserts, the index of the child that will follow it.
	waiting map[*entry]int
	// placements has, for a path, the Places of the entries applied at or below it since the last flush.
	placements map[string]map[stamp.Place]bool
}

// firstAndLast holds the first and the last child with the same key or, in a list, the same value.
type firstAndLast struct{ first, last *syntax.Node }

func (m *merger) view() *view {
	if m.current == nil || m.current.root != m.doc.Root {
		m.current = &view{
			root:       m.doc.Root,
			indexes:    map[*syntax.Node]map[string]firstAndLast{},
			trackers:   map[siblingKey]*orderTracker{},
			batch:      m.doc.NewBatch(),
			waiting:    map[*entry]int{},
			placements: map[string]map[stamp.Place]bool{},
		}
	}
	return m.current
}

// flush makes the queued edits.
func (m *merger) flush() error {
	clear(m.view().placements)
	return m.view().batch.Commit()
}

func (v *view) notePlacement(e *entry) {
	for depth := range len(e.Path) + 1 {
		name := pathName(e.Path[:depth])
		if v.placements[name] == nil {
			v.placements[name] = map[stamp.Place]bool{}
		}
		v.placements[name][e.Place] = true
	}
}

// hasOtherPlacement reports whether an entry with another Place may be queued in e's container. e's
// orderTracker does not know of such an entry, which could change where e belongs.
func (v *view) hasOtherPlacement(e *entry) bool {
	for placement := range v.placements[pathName(e.Path)] {
		if placement != e.Place {
			return true
		}
	}
	return false
}

// children returns an object's members by key, or a list's items by fingerprint.
func (v *view) children(container *syntax.Node) map[string]firstAndLast {
	if index, ok := v.indexes[container]; ok {
		return index
	}
	index := make(map[string]firstAndLast, len(container.Children))
	for _, child := range container.Children {
		name := child.Key
		if container.Kind == syntax.List {
			name = child.Fingerprint()
		}
		first := index[name].first
		if first == nil {
			first = child
		}
		index[name] = firstAndLast{first, child}
	}
	v.indexes[container] = index
	return index
}
