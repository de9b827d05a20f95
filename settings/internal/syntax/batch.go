package syntax

import (
	"cmp"
	"maps"
	"slices"
)

// Batch collects edits of a document and makes them together, so that thousands of edits take only a
// few passes over its text. The document must not change before Commit.
type Batch struct {
	doc *Document
	// parents lists the containers that change, in the order of their first edit.
	parents  []*Node
	inserted map[*Node]map[int][]*Node
	replaced map[*Node]*Node
	removed  map[*Node]bool
}

// NewBatch starts a batch with no edits.
func (d *Document) NewBatch() *Batch {
	return &Batch{
		doc: d, inserted: map[*Node]map[int][]*Node{}, replaced: map[*Node]*Node{}, removed: map[*Node]bool{},
	}
}

// Insert puts n before child number i of parent, and after anything already inserted there. i must not
// be 0.
func (b *Batch) Insert(parent *Node, i int, n *Node) error {
	b.touch(parent)
	b.inserted[parent][i] = append(b.inserted[parent][i], n)
	return b.doc.checkUnlocked(parent)
}

// Replace gives old, which is not the root and holds no other edit, the value n.
func (b *Batch) Replace(old, n *Node) error {
	b.touch(old.parent)
	b.replaced[old] = n.Named(old.Key)
	return b.doc.checkUnlocked(old)
}

// Remove takes n, which holds no other edit, out of its parent.
func (b *Batch) Remove(n *Node) error {
	b.removed[n] = true
	return b.doc.checkUnlocked(n)
}

func (b *Batch) touch(parent *Node) {
	if b.inserted[parent] == nil {
		b.inserted[parent] = map[int][]*Node{}
		b.parents = append(b.parents, parent)
	}
}

// Commit makes the edits. After a failure the document is not to be used.
func (b *Batch) Commit() error {
	if err := b.write(); err != nil {
		return err
	}
	for len(b.removed) > 0 {
		if err := b.cut(); err != nil {
			return err
		}
	}
	return nil
}

// write makes the insertions and the replacements.
func (b *Batch) write() error {
	if len(b.parents) == 0 {
		return nil
	}
	s, syntax := b.doc.src, b.doc.syntax
	var patches []patch
	children := map[*Node][]*Node{}
	// Of two texts for one offset, that of the inner container comes first.
	innerFirst := func(x, y *Node) int { return cmp.Compare(y.depth(), x.depth()) }
	for _, parent := range slices.SortedStableFunc(slices.Values(b.parents), innerFirst) {
		insert := syntax.inserter(s, parent)
		for i, child := range parent.Children {
			if n := b.replaced[child]; n != nil {
				patches = append(patches, patch{syntax.textStart(s, child), child.end, syntax.format(s, child, n)})
				child = n
			}
			children[parent] = append(children[parent], child)
			if nodes := b.inserted[parent][i+1]; nodes != nil {
				patches = append(patches, insert(i+1, nodes)...)
				children[parent] = append(children[parent], nodes...)
			}
		}
	}
	return b.commitPass(s.patched(patches), b.parents[0], children)
}

// cut makes one pass of removals. It removes at once all nodes that have a next sibling. Commas and
// brackets need special care at the end of a container, so last children are removed afterwards, one
// in each pass.
func (b *Batch) cut() error {
	all := slices.SortedFunc(maps.Keys(b.removed), func(x, y *Node) int { return cmp.Compare(x.head, y.head) })
	inner := slices.DeleteFunc(slices.Clone(all), func(n *Node) bool { return n.index == len(n.parent.Children)-1 })
	gone := inner
	var src source
	if len(inner) > 0 {
		src = b.doc.without(inner)
	} else {
		gone, src = all[:1], b.doc.syntax.remove(b.doc.src, all[0])
	}
	isGone := map[*Node]bool{}
	for _, n := range gone {
		isGone[n] = true
	}
	children := map[*Node][]*Node{}
	for _, n := range gone {
		if _, done := children[n.parent]; !done {
			siblings := slices.Clone(n.parent.Children)
			children[n.parent] = slices.DeleteFunc(siblings, func(c *Node) bool { return isGone[c] })
		}
	}
	return b.commitPass(src, gone[0].parent, children)
}

// commitPass commits one pass, and carries the removals that remain over to the new tree.
func (b *Batch) commitPass(src source, errorNode *Node, children map[*Node][]*Node) error {
	remaining := map[*Node]bool{}
	err := b.doc.commitAll(src, errorNode, children, func(old, now *Node) {
		if b.removed[old] {
			remaining[now] = true
		}
	})
	b.removed = remaining
	return err
}

// without returns the text with some nodes removed. The nodes must be in text order, and each must
// have a next sibling. To keep the cost linear, each removal sees only the text around its node.
func (d *Document) without(nodes []*Node) source {
	const lookBack = 256
	out, copied := make(source, 0, len(d.src)), 0
	for _, n := range nodes {
		next := n.parent.Children[n.index+1]
		until := min(max(next.head+1, copied), len(d.src))
		out, copied = append(out, d.src[copied:until]...), until
		shift := len(out) - copied
		from := max(n.head+shift-lookBack, 0)
		parent := &Node{Kind: n.parent.Kind, block: n.parent.block}
		parent.Children = []*Node{n.shifted(parent, shift-from), {head: next.head + shift - from}}
		out = append(out[:from], d.syntax.remove(out[from:], parent.Children[0])...)
	}
	return append(out, d.src[copied:]...)
}

// shifted returns a copy of n, as the first child of parent, with all its offsets moved by the given
// amount.
func (n *Node) shifted(parent *Node, by int) *Node {
	c := &Node{Kind: n.Kind, parent: parent, block: n.block, head: n.head + by, start: n.start + by, end: n.end + by}
	if n.keyEnd > n.head {
		c.keyEnd = n.keyEnd + by
	}
	for _, child := range n.Children {
		c.Children = append(c.Children, child.shifted(c, by))
	}
	return c
}

// patch puts text in the place of a source's [from:to].
type patch struct {
	from, to int
	text     string
}

// patched returns a copy with all patches made. Those at one offset keep their order.
func (s source) patched(patches []patch) source {
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(a.from, b.from) })
	out, copied := make(source, 0, len(s)), 0
	for _, p := range patches {
		out = append(append(out, s[copied:max(p.from, copied)]...), p.text...)
		copied = max(p.to, copied)
	}
	return append(out, s[copied:]...)
}
