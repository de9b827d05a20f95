// Package syntax parses JSON, JSONC, YAML and line files into one kind of
// tree, and edits them by splicing bytes, so that the text around an edit
// stays as it was.
package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the type of a value.
type Kind uint8

// The types of JSON, to which every format is reduced.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// String names the type as a message would, with its article.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// Node is a value and, if it was parsed, the position of its text.
type Node struct {
	Kind Kind
	// Key is the node's name in its parent, if that is an object.
	Key string
	// Text is the content of a string, or the JSON literal of another scalar.
	Text     string
	Children []*Node

	parent *Node
	// index is the position in parent, in the tree of a Document.
	index int
	// The value is src[start:end] and its key src[head:keyEnd]. An item's head
	// is its dash in a YAML block, and else its start.
	head, keyEnd, start, end int
	// afterIndicator is the offset just after the colon or dash that introduces a YAML value, and after
	// any anchor or tag. It is 0 if there is no colon or dash.
	afterIndicator int
	// block marks a YAML collection that is laid out by indentation.
	block bool
	// blank marks the root of a document that has no value written.
	blank bool
	// locked says why the node must not be changed, if so.
	locked string
}

// Get returns the member called key, or nil. Of duplicates the last counts.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for _, c := range slices.Backward(n.Children) {
		if c.Key == key {
			return c
		}
	}
	return nil
}

// Parent returns the list or object that holds a parsed node; nil for a root.
func (n *Node) Parent() *Node { return n.parent }

// Index returns the position of a Document's node in its parent.
func (n *Node) Index() int { return n.index }

// number sets the index of every node below n.
func (n *Node) number() {
	for i, c := range n.Children {
		c.index = i
		c.number()
	}
}

func (n *Node) depth() int {
	if n.parent == nil {
		return 0
	}
	return n.parent.depth() + 1
}

// Named returns a copy of n under another key.
func (n *Node) Named(key string) *Node {
	return &Node{Kind: n.Kind, Key: key, Text: n.Text, Children: n.Children}
}

// isContainer reports whether n is a list or an object.
func (n *Node) isContainer() bool { return n.Kind == List || n.Kind == Object }

// Equal reports whether a and b are the same value, whatever the order of
// their keys and the spelling of their numbers.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || len(a.Children) != len(b.Children) {
		return false
	}
	switch a.Kind {
	case Number:
		return plainNumber(a.Text) == plainNumber(b.Text)
	case List:
		return slices.EqualFunc(a.Children, b.Children, Equal)
	case Object:
		for _, c := range b.Children {
			if a.Get(c.Key) == nil {
				return false
			}
		}
		return !slices.ContainsFunc(a.Children, func(c *Node) bool { return !Equal(a.Get(c.Key), b.Get(c.Key)) })
	}
	return a.Text == b.Text
}

// plainNumber gives 10, 10.0 and 1e1 one spelling. A literal with more digits
// than a float64 tells apart stays as it is.
func plainNumber(literal string) string {
	const exactDigits = 15
	x, err := strconv.ParseFloat(literal, 64)
	switch {
	case err != nil || len(literal) > exactDigits:
		return literal
	case x == 0:
		return "0" // whatever its sign
	}
	return strconv.FormatFloat(x, 'x', -1, 64)
}

// Fingerprint returns a text that two values share if and only if they are Equal.
func (n *Node) Fingerprint() string { return string(n.appendFingerprint(nil)) }

func (n *Node) appendFingerprint(b []byte) []byte {
	text, children := n.Text, n.Children
	switch n.Kind {
	case Number:
		text = plainNumber(text)
	case Object:
		// Of duplicates the last counts, and Compact keeps the first.
		children = slices.Clone(children)
		slices.Reverse(children)
		slices.SortStableFunc(children, func(x, y *Node) int { return strings.Compare(x.Key, y.Key) })
		children = slices.CompactFunc(children, func(x, y *Node) bool { return x.Key == y.Key })
	}
	b = strconv.AppendInt(append(b, byte(n.Kind)), int64(len(n.Children)), 10)
	b = appendCounted(append(b, '('), text)
	for _, c := range children {
		if n.Kind == Object {
			b = appendCounted(b, c.Key)
		}
		b = c.appendFingerprint(b)
	}
	return append(b, ')')
}

func appendCounted(b []byte, text string) []byte {
	return append(append(strconv.AppendInt(b, int64(len(text)), 10), ':'), text...)
}

// JSON returns the value as compact standard JSON, with its keys in order.
func (n *Node) JSON() []byte {
	return layout{colon: ":", quote: appendQuoted, key: appendQuoted}.value(nil, n, "")
}

// appendQuoted writes a JSON string, escaping no more than JSON demands.
func appendQuoted(b []byte, s string) []byte {
	return appendEscaped(b, s, func(r rune) bool { return r < ' ' })
}

func appendEscaped(b []byte, s string, escape func(rune) bool) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case r == '\t':
			b = append(b, `\t`...)
		case escape(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
