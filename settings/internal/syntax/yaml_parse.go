package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/hookharness/harness/settings/internal/diagnose"
)

// Why a node is locked; each completes "this value ...".
const (
	lockedShared  = "is shared with other places through a YAML anchor"
	lockedAliased = "comes from another place through a YAML alias or merge key"
	lockedExotic  = "is written in a form of YAML that cannot be edited safely"
)

// maxExpansion bounds what aliases may add to a document, in bytes of text
// with nodeCost for each value.
const (
	maxExpansion = 4 * maxSize
	nodeCost     = 128
)

func (YAML) parse(s source) (*Node, error) {
	if i := firstUnprintable(s); i >= 0 {
		return nil, errorAt(s, i, "a control character or invalid UTF-8 is not allowed in YAML", "remove it")
	}
	if m, ok := diagnose.LineEnds(s); ok {
		return nil, errorAt(s, bytes.IndexByte(s, '\r'), m.Cause, m.Next)
	}
	p := &yamlParser{s: s, cursor: newCursor(s), anchors: map[*yaml.Node]*Node{}}
	var doc, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(s))
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return blankYAML(), nil
	} else if err != nil {
		return nil, yamlError(s, err)
	}
	if err := decoder.Decode(&second); err == nil {
		at := p.cursor.offset(&second)
		return nil, errorAt(s, at, "a second YAML document starts here", "merge the documents into one")
	} else if !errors.Is(err, io.EOF) {
		return nil, yamlError(s, err)
	}
	top := doc.Content[0]
	if isOmitted(top) && top.Anchor == "" && top.Style == 0 {
		return blankYAML(), nil
	}
	root := p.node(top, nil, 0, 1)
	root.head = root.start
	return root, p.err
}

func blankYAML() *Node { return &Node{Kind: Object, block: true, blank: true} }

func firstUnprintable(s source) int {
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRune(s[i:])
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid || isControl(r) && !strings.ContainsRune("\t\n\r\u0085", r) {
			return i
		}
		i += size
	}
	return -1
}

func isControl(r rune) bool { return unicode.IsControl(r) || r == 0xfffe || r == 0xffff }

// yamlError recovers the position. The library gives only a line, as text, and
// for an unknown anchor only the name.
func yamlError(s source, err error) error {
	cause, line, at := strings.TrimPrefix(err.Error(), "yaml: "), 1, 0
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	for range line - 1 {
		at = s.nextLine(at)
	}
	if rest, ok := strings.CutPrefix(cause, "unknown anchor '"); ok {
		name, _, _ := strings.Cut(rest, "'")
		at = max(at, bytes.Index(s, []byte("*"+name)))
	}
	if err := diagnoseYAMLLine(s, at); err != nil {
		return err
	}
	return errorAt(s, s.skipSpaces(at), excerpt(cause), "correct the syntax on or after that line")
}

// diagnoseYAMLLine looks for a known cause of an error on the line that starts at the given offset,
// and on the line before. YAML reads most damage as plain text, so the parser may fail only on the
// next line.
func diagnoseYAMLLine(s source, line int) error {
	for _, start := range []int{line, s.lineStart(max(line-1, 0))} {
		first := s.skipSpaces(start)
		if tab := bytes.IndexByte(s[start:first], '\t'); tab >= 0 && start == line {
			return errorAt(s, start+tab, "a tab cannot indent YAML", "indent with spaces")
		}
		afterColon := first + bytes.IndexByte(s[first:s.lineEnd(first)], ':') + 1
		for _, at := range []int{first, afterColon} {
			if m, ok := diagnose.At(s[at:]); ok {
				return errorAt(s, at, m.Cause, m.Next)
			}
		}
	}
	return nil
}

// yamlParser turns the library's tree, which tells only where each node
// begins, into one that knows each node's extent.
type yamlParser struct {
	s        source
	cursor   cursor
	anchors  map[*yaml.Node]*Node
	expanded int
	err      error
}

// isOmitted reports whether y is a value with no text, as in "key:".
func isOmitted(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}

// node converts y. afterIndicator is the offset after its colon or dash, or 0.
func (p *yamlParser) node(y *yaml.Node, parent *Node, afterIndicator, depth int) *Node {
	n := &Node{parent: parent, afterIndicator: afterIndicator}
	p.locate(n, y)
	switch {
	case p.err != nil: // stop at the first error
	case depth > maxDepth:
		p.err = tooDeep(p.s, n.start)
	case y.Kind == yaml.AliasNode:
		p.alias(n, y, depth)
	case y.Kind == yaml.ScalarNode:
		n.Kind, n.Text = yamlScalar(y)
		n.end = p.s.scalarEnd(n.start, y)
	default:
		p.collection(n, y, depth)
	}
	if y.Anchor != "" {
		p.anchors[y] = n
	}
	return n
}

// locate sets where n starts, which is after its anchor and tag.
func (p *yamlParser) locate(n *Node, y *yaml.Node) {
	at := max(p.cursor.offset(y), n.afterIndicator)
	hasProperties := y.Anchor != "" || y.Style&yaml.TaggedStyle != 0
	switch {
	case hasProperties:
		at = p.s.skipProperties(at, y)
		if n.afterIndicator > 0 {
			n.afterIndicator = at
		}
		if !isOmitted(y) {
			at = commentSyntax(yamlComment).skip(p.s, at)
		}
	case isOmitted(y) && n.afterIndicator > 0:
		at = n.afterIndicator
	}
	if isOmitted(y) && n.parent != nil && !n.parent.block {
		at = p.s.skipSpaces(at) // "a:," would be one plain word
	}
	n.head, n.start, n.end = at, at, at
}

func yamlScalar(y *yaml.Node) (Kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return Null, "null"
	case "!!bool":
		var b bool
		if y.Decode(&b) == nil {
			return Bool, fmt.Sprint(b)
		}
	case "!!int", "!!float":
		if isJSONNumber(y.Value) {
			return Number, y.Value
		}
		var v any
		if y.Decode(&v) == nil && isJSONNumber(fmt.Sprint(v)) {
			return Number, fmt.Sprint(v)
		}
	}
	return String, y.Value
}

func isJSONNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789+-.eE") == "" && json.Valid([]byte(s))
}

func (p *yamlParser) alias(n *Node, y *yaml.Node, depth int) {
	n.end = min(n.start+len("*")+len(y.Value), len(p.s))
	target := p.anchors[y.Alias]
	if target == nil {
		p.err = errorAt(p.s, n.start, "this alias refers to a value that contains it", "break the loop")
		return
	}
	target.locked = lockedShared
	p.copyInto(n, target, depth)
}

// copyInto gives n the value of from. Every node of the copy gets n's position.
func (p *yamlParser) copyInto(n, from *Node, depth int) {
	n.Kind, n.Text, n.locked = from.Kind, from.Text, lockedAliased
	p.expanded += nodeCost + len(from.Key) + len(from.Text)
	if p.expanded > maxExpansion {
		p.err = errorAt(p.s, n.start, "the aliases expand to too much data", "use fewer of them")
	} else if depth > maxDepth {
		p.err = tooDeep(p.s, n.start)
	}
	for _, c := range from.Children {
		if p.err != nil {
			return
		}
		child := &Node{Key: c.Key, parent: n, head: n.start, start: n.start, end: n.end}
		p.copyInto(child, c, depth+1)
		n.Children = append(n.Children, child)
	}
}

func (p *yamlParser) collection(n *Node, y *yaml.Node, depth int) {
	n.block = y.Style&yaml.FlowStyle == 0
	var merges []*Node
	if y.Kind == yaml.SequenceNode {
		p.items(n, y, depth)
	} else {
		merges = p.members(n, y, depth)
	}
	if !n.block {
		p.closeFlow(n)
	}
	if len(merges) > 0 && p.err == nil {
		p.inherit(n, merges)
	}
}

func (p *yamlParser) items(n *Node, y *yaml.Node, depth int) {
	n.Kind = List
	for _, item := range y.Content {
		dash, afterIndicator := commentSyntax(yamlComment).skip(p.s, n.end), 0
		if n.block && p.s.at(dash) == '-' {
			afterIndicator = dash + 1
		} else if n.block {
			n.locked = lockedExotic
		}
		c := p.node(item, n, afterIndicator, depth+1)
		if afterIndicator > 0 {
			c.head = dash
		}
		n.Children, n.end = append(n.Children, c), max(n.end, c.end)
	}
}

// members converts a mapping, and returns those of its children that are merge keys.
func (p *yamlParser) members(n *Node, y *yaml.Node, depth int) (merges []*Node) {
	n.Kind = Object
	for pair := range slices.Chunk(y.Content, 2) {
		head := p.cursor.offset(pair[0])
		key := p.node(pair[0], n, 0, depth+1)
		afterIndicator := p.s.skipSpaces(key.end) + 1
		if p.s.at(afterIndicator-1) != ':' {
			n.locked, afterIndicator = lockedExotic, 0
		}
		c := p.node(pair[1], n, afterIndicator, depth+1)
		c.Key, c.head, c.keyEnd = key.Text, min(head, c.start), min(key.end, c.start)
		if key.isContainer() {
			c.Key = string(key.JSON())
		}
		if key.locked == lockedShared {
			c.locked = lockedShared
		}
		if pair[0].Kind == yaml.ScalarNode && pair[0].ShortTag() == "!!merge" {
			merges = append(merges, c)
		}
		n.Children, n.end = append(n.Children, c), max(n.end, c.end)
	}
	return merges
}

// closeFlow finds the closing bracket of n, and checks on the way that its
// punctuation is where an edit will expect it.
func (p *yamlParser) closeFlow(n *Node) {
	opener, closer, skip := byte('['), byte(']'), commentSyntax(yamlComment).skip
	if n.Kind == Object {
		opener, closer = '{', '}'
	}
	if p.s.at(n.start) != opener || len(n.Children) > 0 && n.Children[0].head == n.start {
		n.locked = lockedExotic // a pair without braces, as in [a: b]
		return
	}
	at := skip(p.s, n.start+1)
	for i, c := range n.Children {
		if c.head != at {
			n.locked = lockedExotic
		}
		at = skip(p.s, c.end)
		if p.s.at(at) == ',' {
			at = skip(p.s, at+1)
		} else if i < len(n.Children)-1 {
			n.locked = lockedExotic
		}
	}
	if p.s.at(at) != closer {
		n.locked = lockedExotic
	}
	n.end = max(n.end, min(at+1, len(p.s)))
}

// inherit replaces each merge key of n with the members that it brings and
// that n does not have itself. They all get the position of the merge key.
func (p *yamlParser) inherit(n *Node, merges []*Node) {
	taken := map[string]bool{}
	for _, c := range n.Children {
		taken[c.Key] = true
	}
	written := n.Children
	n.Children = nil
	for _, c := range written {
		if len(merges) == 0 || c != merges[0] {
			n.Children = append(n.Children, c)
			continue
		}
		merges = merges[1:]
		for _, member := range p.merged(c) {
			if !taken[member.Key] {
				taken[member.Key] = true
				member.parent, member.locked = n, lockedAliased
				member.head, member.keyEnd, member.start, member.end = c.head, c.keyEnd, c.start, c.end
				n.Children = append(n.Children, member)
			}
		}
	}
	if len(n.Children) == 0 || !n.block {
		n.locked = lockedExotic // an edit would have no neighbour to copy the layout from
	}
}

// merged lists the members that the value of a merge key brings, the winners first.
func (p *yamlParser) merged(value *Node) []*Node {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Children
	}
	var members []*Node
	for _, from := range sources {
		if from.Kind != Object {
			p.err = errorAt(p.s, value.head, "a merge key needs a mapping or a list of mappings", "correct its value")
			return nil
		}
		members = append(members, from.Children...)
	}
	return members
}
