package edit

import (
	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// view is what a merger has learned of the document as it now stands, and the
// edits that wait. It lasts until the document changes.
type view struct {
	root    *syntax.Node
	indexes map[*syntax.Node]map[string]namesakes
	lanes   map[laneName]*lane
	batch   *syntax.Batch
	// waiting has, for each entry that the batch inserts, the index of the child that will follow it.
	waiting map[*entry]int
	// places has, for a path, the Places of the entries settled at or below it since the last flush.
	places map[string]map[stamp.Place]bool
}

// namesakes are the first and the last child with one key, or one value in a list.
type namesakes struct{ first, last *syntax.Node }

func (m *merger) view() *view {
	if m.current == nil || m.current.root != m.doc.Root {
		m.current = &view{
			root: m.doc.Root, indexes: map[*syntax.Node]map[string]namesakes{}, lanes: map[laneName]*lane{},
			batch: m.doc.NewBatch(), waiting: map[*entry]int{}, places: map[string]map[stamp.Place]bool{},
		}
	}
	return m.current
}

// flush makes the edits that wait.
func (m *merger) flush() error {
	clear(m.view().places)
	return m.view().batch.Commit()
}

func (v *view) notePlace(e *entry) {
	for depth := range len(e.Path) + 1 {
		name := pathName(e.Path[:depth])
		if v.places[name] == nil {
			v.places[name] = map[stamp.Place]bool{}
		}
		v.places[name][e.Place] = true
	}
}

// hasOtherPlace reports whether an edit may wait that e's lane knows nothing of,
// and that could change where e goes.
func (v *view) hasOtherPlace(e *entry) bool {
	for place := range v.places[pathName(e.Path)] {
		if place != e.Place {
			return true
		}
	}
	return false
}

// children returns an object's members by key, or a list's items by fingerprint.
func (v *view) children(container *syntax.Node) map[string]namesakes {
	if index, ok := v.indexes[container]; ok {
		return index
	}
	index := make(map[string]namesakes, len(container.Children))
	for _, child := range container.Children {
		name := child.Key
		if container.Kind == syntax.List {
			name = child.Fingerprint()
		}
		first := index[name].first
		if first == nil {
			first = child
		}
		index[name] = namesakes{first, child}
	}
	v.indexes[container] = index
	return index
}
