package syntax

import (
	"bytes"
	"strings"
	"unicode"
)

// YAML is the syntax of one YAML document. Values that an anchor shares, and
// those that an alias brings, can be read but not edited.
type YAML struct{}

func yamlFlow() flow {
	base := layout{unit: "  ", colon: ": ", gap: " ", key: appendYAMLString, quote: appendYAMLString}
	return flow{comment: yamlComment, base: base, bareKeys: true}
}

// appendYAMLString leaves the quotes off where no version of YAML, in block or
// flow style, could take s for anything but this string.
func appendYAMLString(b []byte, s string) []byte {
	if isPlain(s) {
		return append(b, s...)
	}
	return appendEscaped(b, s, func(r rune) bool {
		return isControl(r) || strings.ContainsRune("\u2028\u2029\ufeff", r)
	})
}

func isPlain(s string) bool {
	switch strings.ToLower(s) {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return false
	}
	for i, r := range s {
		mayFollow := unicode.IsDigit(r) || strings.ContainsRune(" _-./*()=+$~", r)
		if !unicode.IsLetter(r) && (i == 0 || !mayFollow) {
			return false
		}
	}
	return !strings.HasSuffix(s, " ")
}

// blockLayout is a way to write values by indentation.
type blockLayout struct {
	newline string
	// keys and dashes say how far a mapping's keys and a list's dashes are indented from the key that
	// holds them. item is the distance from a dash to its item.
	keys, dashes, item int
}

// blockLayoutAt learns a layout from the document's first examples, and then
// from parent and its ancestors.
func blockLayoutAt(s source, parent *Node) blockLayout {
	l := blockLayout{newline: s.newline(parent.head), keys: 2, dashes: -1, item: 2}
	var chain []*Node
	for n := parent; n != nil; n = n.parent {
		chain = append(chain, n)
	}
	l.learnAll(s, chain[len(chain)-1])
	for i := range chain {
		l.learn(s, chain[len(chain)-1-i])
	}
	if l.dashes < 0 {
		l.dashes = l.keys
	}
	return l
}

func (l *blockLayout) learnAll(s source, n *Node) {
	for i := len(n.Children) - 1; n.block && i >= 0; i-- {
		l.learnAll(s, n.Children[i])
	}
	l.learn(s, n)
}

func (l *blockLayout) learn(s source, n *Node) {
	isMember := n.parent != nil && n.parent.Kind == Object
	isFilledBlock := n.block && len(n.Children) > 0
	if !isMember || !isFilledBlock || n.locked != "" {
		return
	}
	first := n.Children[0]
	step := s.column(first.head) - s.column(n.head)
	if n.Kind == Object {
		l.keys = max(step, 1)
		return
	}
	l.dashes = max(step, 0)
	if s.skipSpaces(first.head+1) == first.start {
		l.item = max(first.start-first.head, len("- "))
	}
}

func (s source) column(i int) int { return i - s.lineStart(i) }

// entry writes n, a child of a container of the given kind, starting at column.
func (l blockLayout) entry(b []byte, kind Kind, n *Node, column int) []byte {
	separator := " "
	if kind == List {
		b, separator, column = append(b, '-'), spaces(l.item-1), column+l.item
	} else {
		b, column = append(appendYAMLString(b, n.Key), ':'), column+l.step(n.Kind)
	}
	if len(n.Children) == 0 {
		return yamlFlow().base.value(append(b, separator...), n, "")
	}
	for i, c := range n.Children {
		if i > 0 || kind != List {
			separator = l.newline + spaces(column)
		}
		b = l.entry(append(b, separator...), n.Kind, c, column)
	}
	return b
}

func (l blockLayout) step(kind Kind) int {
	if kind == List {
		return l.dashes
	}
	return l.keys
}

// lines is entry with the first line indented too.
func (l blockLayout) lines(kind Kind, n *Node, column int) string {
	return string(l.entry([]byte(spaces(column)), kind, n, column))
}

func spaces(n int) string { return strings.Repeat(" ", n) }

func (y YAML) insert(s source, parent *Node, i int, n *Node) source {
	l := blockLayoutAt(s, parent)
	switch {
	case parent.blank:
		text := l.lines(Object, n, 0)
		if marker := bytes.Index(s, []byte("\n...")); marker >= 0 {
			return s.insert(marker+1, text+l.newline)
		}
		return s.appendLine(text)
	case opensToBlock(s, parent):
		text := l.lines(parent.Kind, n, s.column(parent.head)+l.step(parent.Kind))
		return s.addLine(parent.end, text).splice(parent.afterIndicator, parent.end, "")
	case !parent.block:
		return yamlFlow().insert(s, parent, i, n)
	}
	first := parent.Children[0].head
	column := s.column(first)
	text := l.lines(parent.Kind, n, column)
	switch {
	case i > 0:
		return s.patched(y.inserter(s, parent)(i, []*Node{n}))
	case parent.afterIndicator > 0 && s.startsLine(first):
		return s.addLine(parent.afterIndicator, text)
	}
	return s.insert(first, text[column:]+l.newline+spaces(column))
}

func (YAML) inserter(s source, parent *Node) inserter {
	if !parent.block {
		return yamlFlow().inserter(s, parent)
	}
	l, column := blockLayoutAt(s, parent), s.column(parent.Children[0].head)
	return func(i int, nodes []*Node) []patch {
		above := s.skipInnerComments(parent.Children[i-1].end, column)
		at, newline := s.lineEnd(above), s.newline(above)
		text := joined(nodes, newline, func(n *Node) string { return l.lines(parent.Kind, n, column) })
		return []patch{{at, at, newline + text}}
	}
}

// opensToBlock reports whether n is the [] or {} of a line "key: []".
func opensToBlock(s source, n *Node) bool {
	isBlockMember := n.parent != nil && n.parent.block && n.parent.Kind == Object
	if !isBlockMember || n.block || len(n.Children) > 0 {
		return false
	}
	return s.skipSpaces(n.afterIndicator) == n.start && s.isBlank(n.start+1, n.end-1)
}

// skipInnerComments moves from i's line over the comment lines that are
// indented past column, and so belong to the entry above them.
func (s source) skipInnerComments(i, column int) int {
	for {
		next := s.skipSpaces(s.nextLine(i))
		if s.at(next) != '#' || s.column(next) <= column {
			return i
		}
		i = next
	}
}

func (YAML) remove(s source, n *Node) source {
	parent := n.parent
	if !parent.block {
		return yamlFlow().remove(s, n)
	}
	end := s.lineEnd(n.end)
	comments := commentSyntax(yamlComment).within(s, n, n.head, end)
	switch {
	case len(comments) > 0:
		s = s.splice(n.head, end, strings.Join(comments, s.newline(n.head)+spaces(s.column(n.head))))
	case s.isBlank(s.lineStart(n.head), n.head):
		s = s.cutLines(n.head, end)
	case len(parent.Children) > 1 && s.isBlank(end, parent.Children[1].head):
		s = s.splice(n.head, parent.Children[1].head, "") // the first key in "- key: value"
	default:
		s = s.splice(n.head, end, "")
	}
	if len(parent.Children) == 1 && parent.afterIndicator > 0 {
		// A block with no entries would read as null.
		s = s.insert(parent.afterIndicator, " "+string((&Node{Kind: parent.Kind}).JSON()))
	}
	return s
}

// textStart returns where the replaceable text of n begins. That takes in the
// space after the colon, which an omitted value lacks.
func textStart(s source, n *Node) int {
	if n.afterIndicator > 0 && (n.block || s.isBlank(n.afterIndicator, n.start)) {
		return n.afterIndicator
	}
	return n.start
}

func (YAML) textStart(s source, n *Node) int { return textStart(s, n) }

func (YAML) text(s source, n *Node) string { return string(s[textStart(s, n):n.end]) }

func (YAML) replace(s source, n *Node, text string) source {
	return s.splice(textStart(s, n), n.end, text)
}

func (YAML) format(s source, at, n *Node) string {
	text := string(yamlFlow().base.value(nil, n, ""))
	if textStart(s, at) < at.start || at.afterIndicator > 0 && at.start == at.afterIndicator {
		return " " + text
	}
	return text
}

func (YAML) comments(s source, n *Node, from, to int) []string {
	return commentSyntax(yamlComment).within(s, n, min(from, textStart(s, n)), to)
}
