package edit

import "github.com/hookharness/harness/settings/internal/syntax"

// view is what a merger has learned of the document as it now stands, and the
// edits that wait. It lasts until the document changes.
type view struct {
	root    *syntax.Node
	indexes map[*syntax.Node]map[string]namesakes
	lanes   map[laneName]*lane
	batch   *syntax.Batch
	// waiting has, for each entry that the batch inserts, the index of the child that will follow it.
	waiting map[*entry]int
}

// namesakes are the first and the last child with one key, or one value in a list.
type namesakes struct{ first, last *syntax.Node }

func (m *merger) view() *view {
	if m.current == nil || m.current.root != m.doc.Root {
		m.current = &view{
			root: m.doc.Root, indexes: map[*syntax.Node]map[string]namesakes{}, lanes: map[laneName]*lane{},
			batch: m.doc.NewBatch(), waiting: map[*entry]int{},
		}
	}
	return m.current
}

// flush makes the edits that wait.
func (m *merger) flush() error { return m.view().batch.Commit() }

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
