package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// wildcard is the key that a shorthand implies: the string "x" means {"*": "x"}.
const wildcard = "*"

// lookup returns the value at path, or nil.
func (m *merger) lookup(path []string) (*syntax.Node, error) {
	n := m.doc.Root
	for _, key := range path {
		next, err := m.child(n, key)
		if next == nil {
			return nil, err
		}
		n = next
	}
	return n, nil
}

// child is Node.Get, but refuses a duplicate: parsers disagree on which counts.
func (m *merger) child(parent *syntax.Node, key string) (*syntax.Node, error) {
	if parent == nil || parent.Kind != syntax.Object {
		return nil, nil
	}
	found := m.view().children(parent)[key]
	if found.first != found.last {
		cause := fmt.Sprintf("the key %q appears more than once", key)
		return nil, m.doc.Error(found.last, cause, "merge them into one")
	}
	return found.last, nil
}

func (m *merger) isShorthand(path []string, n *syntax.Node) bool {
	return n.Kind == syntax.String && m.Shorthand != nil && m.Shorthand(path)
}

// ensure returns the container at path, which it makes or reshapes if need be.
func (m *merger) ensure(path []string, kind syntax.Kind) (*syntax.Node, error) {
	if len(path) == 0 {
		return m.doc.Root, nil
	}
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	parent, err := m.ensure(parentPath, syntax.Object)
	if err != nil {
		return nil, err
	}
	n, err := m.child(parent, key)
	switch {
	case err != nil || n != nil && n.Kind == kind:
		return n, err
	case n == nil:
		err = m.create(path, parent, kind)
	default:
		err = m.reshape(path, n, kind)
	}
	if err != nil {
		return nil, err
	}
	return m.lookup(path)
}

// create adds an empty container at the end of parent. If that fails, it tries the position before the
// last member. This is for a YAML file that ends in a block scalar without a final newline, where any
// line added after the scalar would change its value.
func (m *merger) create(path []string, parent *syntax.Node, kind syntax.Kind) error {
	m.remember(path, nil)
	parentPath, n := path[:len(path)-1], &syntax.Node{Kind: kind, Key: path[len(path)-1]}
	end := len(parent.Children)
	err := m.insert(parentPath, parent, end, n)
	if err != nil && end > 0 && m.insert(parentPath, parent, end-1, n) == nil {
		return nil
	}
	return err
}

// reshape turns a null or a shorthand into the container that means the same.
func (m *merger) reshape(path []string, n *syntax.Node, kind syntax.Kind) error {
	shorthand := kind == syntax.Object && m.isShorthand(path, n)
	if n.Kind != syntax.Null && !shorthand {
		cause := fmt.Sprintf("%q is %s, not %s", strings.Join(path, "."), n.Kind, kind)
		return m.doc.Error(n, cause, "correct or remove it")
	}
	original := m.doc.Text(n)
	m.remember(path, &original)
	if err := m.doc.Replace(n, &syntax.Node{Kind: kind}); err != nil || !shorthand {
		return err
	}
	container, err := m.lookup(path)
	if err != nil {
		return err
	}
	return m.doc.Insert(container, 0, n.Named(wildcard))
}

// insert adds n to the container at path. If the container was empty, its original text is recorded
// first.
func (m *merger) insert(path []string, container *syntax.Node, i int, n *syntax.Node) error {
	if m.doc.NeedsRestore(container) && m.recorded(path) < 0 {
		original := m.doc.Text(container)
		m.remember(path, &original)
	}
	return m.doc.Insert(container, i, n)
}

// prune removes or restores the recorded containers that are no longer needed, innermost first. A
// container that holds something of the user's stays, and is dropped from the record.
func (m *merger) prune() error {
	deepestFirst := slices.Clone(m.containers)
	slices.SortStableFunc(deepestFirst, func(a, b stamp.Container) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	for _, c := range deepestFirst {
		n, err := m.lookup(c.Path)
		if err != nil {
			return err
		}
		if m.isNeeded(c.Path, n) {
			continue
		}
		m.forget(c.Path)
		if n == nil || isMemberPath(c.Path, m.had) && !holdsAny(c.Path, m.had) {
			continue
		}
		if err := m.undo(c, n); err != nil {
			return err
		}
	}
	return nil
}

// isNeeded reports whether a wanted entry still needs the container recorded at path. n is the value
// at that path, or nil.
func (m *merger) isNeeded(path []string, n *syntax.Node) bool {
	if isMemberPath(path, m.want) {
		return isMemberPath(path, m.had) && !holdsAny(path, m.had)
	}
	return n != nil && slices.ContainsFunc(m.want, func(e *entry) bool {
		return hasPrefix(e.Path, path) && n.Kind == e.kindAt(len(path))
	})
}

// kindAt returns the type that e needs at the first depth keys of its path.
func (e *entry) kindAt(depth int) syntax.Kind {
	if depth < len(e.Path) {
		return syntax.Object
	}
	return e.containerKind()
}

// undo removes the container n if we created it. If we reshaped it, undo restores the original text,
// provided that the text still means the same.
func (m *merger) undo(c stamp.Container, n *syntax.Node) error {
	bare := m.doc.IsBare(n)
	switch {
	case c.Original == nil && bare && len(c.Path) > 0:
		return m.doc.Remove(n)
	case c.Original == nil:
		return nil // it is the root, or it holds something of the user's
	case bare:
		m.doc.Restore(n, *c.Original, func(old *syntax.Node) bool {
			return syntax.Equal(old, n) || old.Kind == syntax.Null && len(c.Path) > 0
		})
	case len(n.Children) == 1 && len(c.Path) > 0 && n.Get(wildcard) != nil:
		snapshot := *m.doc
		if !m.foldShorthand(c, n.Get(wildcard)) {
			*m.doc = snapshot
		}
	}
	return nil
}

// foldShorthand turns {"*": value} back into the original string. It empties
// the object first, which keeps the comments around value. After a failure
// the document is not to be used.
func (m *merger) foldShorthand(c stamp.Container, value *syntax.Node) bool {
	if m.doc.Remove(value) != nil {
		return false
	}
	n, _ := m.lookup(c.Path)
	return n != nil && m.doc.IsBare(n) && m.doc.Restore(n, *c.Original, func(old *syntax.Node) bool {
		return m.isShorthand(c.Path, old) && syntax.Equal(old, value)
	})
}

func (m *merger) recorded(path []string) int {
	return slices.IndexFunc(m.containers, func(c stamp.Container) bool { return slices.Equal(c.Path, path) })
}

func (m *merger) remember(path []string, original *string) {
	m.forget(path)
	m.containers = append(m.containers, stamp.Container{Path: append([]string(nil), path...), Original: original})
}

// forget drops the record at path, and returns its original text.
func (m *merger) forget(path []string) *string {
	i := m.recorded(path)
	if i < 0 {
		return nil
	}
	original := m.containers[i].Original
	m.containers = slices.Delete(m.containers, i, i+1)
	return original
}

// holdsAny reports whether one of entries lies at or below path.
func holdsAny(path []string, entries []*entry) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool { return hasPrefix(e.Path, path) })
}

// isMemberPath reports whether path leads to the value of one of entries.
func isMemberPath(path []string, entries []*entry) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool {
		if e.Kind != stamp.Member || len(path) != len(e.Path)+1 {
			return false
		}
		return hasPrefix(path, e.Path) && path[len(e.Path)] == e.Key
	})
}
