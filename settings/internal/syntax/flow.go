package syntax

import "strings"

// flow edits collections that are written with brackets and commas: all of
// JSON, and YAML's flow style. remove is the exact inverse of insert, except
// that a collection left with only white space closes up.
type flow struct {
	comment commentSyntax
	// base is the layout for text that has no neighbour to learn from.
	base layout
	// bareKeys is set if a key may lack quotes, and so needs a space after its colon.
	bareKeys bool
}

// layout is a way to write values with brackets and commas.
type layout struct {
	// newline is empty for text on one line.
	newline, unit string
	// colon follows a key. On a single line, gap follows each comma and pad goes just inside the braces.
	colon, gap, pad string
	trailingComma   bool
	key, quote      func([]byte, string) []byte
}

func (l layout) value(b []byte, n *Node, indent string) []byte {
	switch n.Kind {
	case String:
		return l.quote(b, n.Text)
	case List:
		return append(l.children(append(b, '['), n, indent), ']')
	case Object:
		return append(l.children(append(b, '{'), n, indent), '}')
	}
	return append(b, n.Text...)
}

// children writes what stands between the brackets of n.
func (l layout) children(b []byte, n *Node, indent string) []byte {
	if len(n.Children) == 0 {
		return b
	}
	first, between, last := "", ","+l.gap, ""
	if l.newline != "" {
		first, last = l.newline+indent+l.unit, l.newline+indent
		between = "," + first
		if l.trailingComma {
			last = "," + last
		}
	} else if n.Kind == Object {
		first, last = l.pad, l.pad
	}
	for _, c := range n.Children {
		b = l.entry(append(b, first...), n, c, indent+l.unit)
		first = between
	}
	return append(b, last...)
}

func (l layout) entry(b []byte, parent, n *Node, indent string) []byte {
	if parent.Kind == Object {
		b = append(l.key(b, n.Key), l.colon...)
	}
	return l.value(b, n, indent)
}

// layoutAt learns a layout from n and its ancestors; the nearest counts most.
func (f flow) layoutAt(s source, n *Node) layout {
	if n == nil || n.block {
		return f.base
	}
	l := f.layoutAt(s, n.parent)
	if len(n.Children) == 0 {
		return l
	}
	first, last := n.Children[0], n.Children[len(n.Children)-1]
	if n.Kind == Object && last.keyEnd <= last.start {
		if colon := string(s[last.keyEnd:last.start]); strings.Trim(colon, " \t") == ":" {
			l.colon, l.gap = colon, colon[strings.IndexByte(colon, ':')+1:]
			if f.bareKeys && l.gap == "" {
				l.colon += " "
			}
		}
	}
	if s.startsLine(first.head) {
		l.unit = strings.TrimPrefix(s.indent(first.head), s.indent(n.start))
		l.trailingComma = f.commaAfter(s, last) >= 0
		return l
	}
	if comma := f.commaAfter(s, first); comma >= 0 && first != last && !s.endsLine(comma+1) {
		l.gap = string(s[comma+1 : s.skipSpaces(comma+1)])
	}
	if n.Kind == Object {
		l.pad = string(s[n.start+1 : s.skipSpaces(n.start+1)])
	}
	return l
}

// commaAfter returns the offset of the comma that follows n, or -1.
func (f flow) commaAfter(s source, n *Node) int {
	if i := f.comment.skip(s, n.end); s.at(i) == ',' {
		return i
	}
	return -1
}

func (f flow) insert(s source, parent *Node, i int, n *Node) source {
	if len(parent.Children) == 0 {
		return f.insertOnly(s, f.layoutAt(s, parent), parent, n)
	}
	return s.patched(f.inserter(s, parent)(i, []*Node{n}))
}

func (f flow) inserter(s source, parent *Node) inserter {
	l := f.layoutAt(s, parent)
	return func(i int, nodes []*Node) []patch {
		if i == len(parent.Children) {
			return f.insertLast(s, l, parent, nodes)
		}
		next := parent.Children[i]
		separator := parent.start
		if i > 0 {
			separator = f.commaAfter(s, parent.Children[i-1])
		}
		// Inserting at the end of the previous line keeps comments with the entries that they describe.
		if at := f.comment.lineBreak(s, separator+1); at >= 0 && s.startsLine(next.head) {
			return []patch{{at, at, l.lines(s.newline(at), s.indent(next.head), parent, nodes...) + ","}}
		}
		return []patch{{next.head, next.head, l.inline(parent, nodes) + "," + l.gap}}
	}
}

// lines writes each node after a line break, spread over as many lines as it needs.
func (l layout) lines(newline, indent string, parent *Node, nodes ...*Node) string {
	l.newline = newline
	return joined(nodes, ",", func(n *Node) string {
		return newline + indent + string(l.entry(nil, parent, n, indent))
	})
}

// inline writes nodes on one line.
func (l layout) inline(parent *Node, nodes []*Node) string {
	return joined(nodes, ","+l.gap, func(n *Node) string { return string(l.entry(nil, parent, n, "")) })
}

func joined(nodes []*Node, separator string, write func(*Node) string) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = write(n)
	}
	return strings.Join(texts, separator)
}

func (f flow) insertLast(s source, l layout, parent *Node, nodes []*Node) []patch {
	last := parent.Children[len(parent.Children)-1]
	at, before, after := last.end, ",", ""
	if comma := f.commaAfter(s, last); comma >= 0 {
		at, before, after = comma+1, "", ","
	}
	if end := f.comment.lineBreak(s, at); end >= 0 && s.startsLine(last.head) {
		text := l.lines(s.newline(end), s.indent(last.head), parent, nodes...)
		return []patch{{at, at, before}, {end, end, text + after}}
	}
	return []patch{{at, at, before + l.gap + l.inline(parent, nodes) + after}}
}

func (f flow) insertOnly(s source, l layout, parent, n *Node) source {
	inside, indent := parent.start+1, s.indent(parent.start)
	if s.isBlank(inside, parent.end-1) {
		if parent.parent == nil || !parent.parent.block && s.startsLine(parent.head) {
			l.newline = s.newline(inside)
		}
		filled := &Node{Kind: parent.Kind, Children: []*Node{n}}
		return s.splice(inside, parent.end-1, string(l.children(nil, filled, indent)))
	}
	if at := f.comment.lineBreak(s, inside); at >= 0 {
		return s.insert(at, l.lines(s.newline(at), indent+l.unit, parent, n))
	}
	return s.insert(inside, string(l.entry(nil, parent, n, "")))
}

// remove takes n out of its parent. Comments inside n stay, in its place.
func (f flow) remove(s source, n *Node) source {
	parent, i := n.parent, n.Index()
	comments := f.comment.within(s, n, n.head, n.end)
	out, comma := s, f.commaAfter(s, n)
	if comma >= 0 {
		out = out.splice(comma, comma+1, "")
	}
	if len(comments) > 0 {
		out = out.splice(n.head, n.end, commentLines(out, n, comments))
	} else {
		out = cutEntry(out, n, i == len(parent.Children)-1)
	}
	if comma < 0 && i > 0 {
		comma = f.commaAfter(s, parent.Children[i-1])
		out = out.splice(comma, comma+1, "")
	}
	closer := parent.end - 1 + len(out) - len(s)
	if len(parent.Children) == 1 && out.isBlank(parent.start+1, closer) {
		return out.splice(parent.start+1, closer, "")
	}
	return out
}

// cutEntry removes the text of n, whose comma is gone, with its share of white space.
func cutEntry(s source, n *Node, last bool) source {
	starts, ends := s.startsLine(n.head), s.endsLine(n.end)
	switch {
	case starts && ends:
		return s.splice(s.previousLineEnd(n.head), s.skipSpaces(n.end), "")
	case !starts && (last || ends):
		return s.splice(s.skipSpacesBack(n.head), n.end, "")
	}
	return s.splice(n.head, s.skipSpaces(n.end), "")
}

// commentLines formats comments to replace n.
func commentLines(s source, n *Node, comments []string) string {
	separator := s.newline(n.head) + s.indent(n.head)
	text := strings.Join(comments, separator)
	if !s.endsLine(n.end) {
		text += separator
	}
	if !isWhite(s.at(n.head - 1)) {
		text = " " + text
	}
	return text
}
