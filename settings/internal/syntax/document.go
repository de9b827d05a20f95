package syntax

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/stamp/bom"
)

// Syntax is one file format. Its methods only compute new text, which Document checks before accepting
// it.
type Syntax interface {
	parse(s source) (*Node, error)
	// insert makes n the child number i of parent.
	insert(s source, parent *Node, i int, n *Node) source
	// inserter returns a function for making many insertions into parent, each after one of its children.
	inserter(s source, parent *Node) inserter
	// remove takes n out of its parent, and keeps the comments that it holds.
	remove(s source, n *Node) source
	// text returns the part of s that replace would replace.
	text(s source, n *Node) string
	// textStart returns where that part begins.
	textStart(s source, n *Node) int
	replace(s source, n *Node, text string) source
	// format returns the text with which replace turns at into n.
	format(s source, at, n *Node) string
	comments(s source, n *Node, from, to int) []string
}

// inserter returns the patches that put nodes ahead of the child number i.
type inserter func(i int, nodes []*Node) []patch

// Document is a parsed file. After every edit the text is parsed again, and the edit takes effect only
// if the result is the old tree with exactly that change. A successful edit invalidates all nodes
// found before it. A copy of a Document is a snapshot.
//
// Errors begin with "LINE:COLUMN: ".
type Document struct {
	Root *Node

	syntax Syntax
	// mark is the file's byte order mark, or "".
	mark string
	src  source
}

// Parse reads data, which it never changes.
func Parse(syntax Syntax, data []byte) (*Document, error) {
	d := &Document{syntax: syntax, src: data}
	if d.src.hasPrefix(0, bom.Mark) {
		d.mark, d.src = bom.Mark, bom.Trim(data)
	}
	switch {
	case len(data) > maxSize:
		return nil, errorAt(nil, 0, fmt.Sprintf("the file is larger than %d MiB", maxSize>>20), "make it smaller")
	case bom.IsWide(data):
		return nil, errorAt(nil, 0, "the file is encoded as UTF-16 or UTF-32", "save it as UTF-8")
	}
	root, err := syntax.parse(d.src)
	if err != nil {
		return nil, err
	}
	root.number()
	d.Root = root
	return d, nil
}

// Bytes returns the text as it now stands; never nil.
func (d *Document) Bytes() []byte {
	return append(append(make([]byte, 0, len(d.mark)+len(d.src)), d.mark...), d.src...)
}

// Error returns an error that points at n and names the next step.
func (d *Document) Error(n *Node, cause, next string) error {
	return errorAt(d.src, n.head, cause, next)
}

// Text returns n as it is written, for Restore.
func (d *Document) Text(n *Node) string { return d.syntax.text(d.src, n) }

// Comments lists the comments inside n; for the root, all in the file.
func (d *Document) Comments(n *Node) []string {
	if n == d.Root {
		return d.syntax.comments(d.src, n, 0, len(d.src))
	}
	return d.syntax.comments(d.src, n, n.start, n.end)
}

// IsBare reports whether n is a container with neither entries nor comments.
func (d *Document) IsBare(n *Node) bool {
	return n.isContainer() && len(n.Children) == 0 && len(d.syntax.comments(d.src, n, n.start, n.end)) == 0
}

// NeedsRestore reports whether n is an empty container whose original text would be lost by an Insert
// followed by a Remove.
func (d *Document) NeedsRestore(n *Node) bool {
	if _, isJSON := d.syntax.(JSON); n.blank {
		return isJSON
	}
	return d.IsBare(n) && d.Text(n) != d.syntax.format(d.src, n, n)
}

// Insert makes n the child number i of parent.
func (d *Document) Insert(parent *Node, i int, n *Node) error {
	if err := d.checkUnlocked(parent); err != nil {
		return err
	}
	src := d.syntax.insert(d.src, parent, i, n)
	return d.commit(src, parent, slices.Insert(slices.Clone(parent.Children), i, n))
}

// Remove takes n out of its parent.
func (d *Document) Remove(n *Node) error {
	if err := d.checkUnlocked(n); err != nil {
		return err
	}
	i := n.index
	return d.commit(d.syntax.remove(d.src, n), n.parent, slices.Delete(slices.Clone(n.parent.Children), i, i+1))
}

// Replace gives old, which is not the root, the value n.
func (d *Document) Replace(old, n *Node) error {
	if err := d.checkUnlocked(old); err != nil {
		return err
	}
	children := slices.Clone(old.parent.Children)
	children[old.Index()] = n.Named(old.Key)
	return d.commit(d.syntax.replace(d.src, old, d.syntax.format(d.src, old, n)), old.parent, children)
}

// Restore puts text, an earlier result of Text, in the place of n, and reports
// whether it did. The text is not trusted: it must read as one value, which
// accept approves, and change no other.
func (d *Document) Restore(n *Node, text string, accept func(*Node) bool) bool {
	if d.checkUnlocked(n) != nil {
		return false
	}
	src := d.syntax.replace(d.src, n, text)
	root, err := d.syntax.parse(src)
	if err != nil || src.hasPrefix(0, bom.Mark) || bom.IsWide(src) {
		return false
	}
	restored := counterpart(root, n)
	if restored == nil || restored.Key != n.Key || !accept(restored) {
		return false
	}
	if n.parent == nil {
		root.number()
		d.src, d.Root = src, root
		return true
	}
	children := slices.Clone(n.parent.Children)
	children[n.Index()] = restored
	return d.commit(src, n.parent, children) == nil
}

// counterpart returns the node under root that has the same position as n has in its own tree.
func counterpart(root, n *Node) *Node {
	if n.parent == nil {
		return root
	}
	parent, i := counterpart(root, n.parent), n.Index()
	if parent == nil || i >= len(parent.Children) {
		return nil
	}
	return parent.Children[i]
}

func (d *Document) checkUnlocked(n *Node) error {
	for ; n != nil; n = n.parent {
		if n.locked != "" {
			return d.Error(n, "this value has to change, but it "+n.locked, "write it out in full here")
		}
	}
	return nil
}

// commit makes src the document's text, provided that it parses to the current tree except that parent
// has the given children.
func (d *Document) commit(src source, parent *Node, children []*Node) error {
	return d.commitAll(src, parent, map[*Node][]*Node{parent: children}, func(_, _ *Node) {})
}

// commitAll is commit for several parents. It calls pair with each node that remains and the matching
// node of the new tree. An error points at errorNode.
func (d *Document) commitAll(
	src source, errorNode *Node, children map[*Node][]*Node, pair func(old, now *Node),
) error {
	if len(d.mark)+len(src) > maxSize {
		return d.Error(errorNode, fmt.Sprintf("the file would grow larger than %d MiB", maxSize>>20), "make it smaller")
	}
	// Unlike in Equal, the order of keys, duplicates and spelling count.
	var identical func(old, now *Node) bool
	identical = func(old, now *Node) bool {
		pair(old, now)
		expected, changed := children[old]
		if !changed {
			expected = old.Children
		}
		sameValue := old.Kind == now.Kind && old.Key == now.Key && old.Text == now.Text
		return sameValue && slices.EqualFunc(expected, now.Children, identical)
	}
	root, err := d.syntax.parse(src)
	if err != nil || !identical(d.Root, root) {
		return d.Error(errorNode, "this part cannot be edited without changing other values in the file",
			"write it in a plainer style and end the file with a newline")
	}
	root.number()
	d.src, d.Root = src, root
	return nil
}
