// Package syntax parses JSON, JSONC, YAML and line files into one kind of
// tree, and edits them by splicing bytes, so that the text around an edit
// stays as it was.
package syntax

import (
	"fmt"
	"slices"
	"strconv"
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

// Node is a value and, if it was parsed, where its text stands.
type Node struct {
	Kind Kind
	// Key is the node's name in its parent, if that is an object.
	Key string
	// Text is the content of a string, or the JSON literal of another scalar.
	Text     string
	Children []*Node

	parent *Node
	// The value is src[start:end] and its key src[head:keyEnd]. An item's head
	// is its dash in a YAML block, and else its start.
	head, keyEnd, start, end int
	// lead is the offset behind the colon or dash, and any anchor or tag, that
	// introduces a YAML value; 0 if there is none.
	lead int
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

// Index returns the position of a parsed node in its parent.
func (n *Node) Index() int { return slices.Index(n.parent.Children, n) }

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
		return sameNumber(a.Text, b.Text)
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

// sameNumber takes 10, 10.0 and 1e1 for one number. Literals with more digits
// than a float64 tells apart are compared as text.
func sameNumber(a, b string) bool {
	const exactDigits = 15
	if a == b || len(a) > exactDigits || len(b) > exactDigits {
		return a == b
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && x == y
}

// identical is Equal with key order, duplicates and spelling counted.
func identical(a, b *Node) bool {
	return a.Kind == b.Kind && a.Key == b.Key && a.Text == b.Text &&
		slices.EqualFunc(a.Children, b.Children, identical)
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
