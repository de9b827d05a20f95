package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/hookharness/harness/settings/internal/diagnose"
)

// JSON is the syntax of standard JSON.
type JSON struct {
	// Lenient also accepts comments and trailing commas.
	Lenient bool
}

// ParseValue parses one standard JSON value of any type.
func ParseValue(data []byte) (*Node, error) {
	n, err := JSON{}.parse(data)
	if err == nil && n.blank {
		return nil, errorAt(data, 0, "there is no value", "give one")
	}
	return n, err
}

func jsonComment(s source, i int) int {
	if s.at(i) != '/' {
		return i
	}
	switch s.at(i + 1) {
	case '/':
		return s.lineEnd(i)
	case '*':
		if n := bytes.Index(s[i+2:], []byte("*/")); n >= 0 {
			return i + n + len("/**/")
		}
	}
	return i
}

func jsonFlow() flow {
	base := layout{unit: "  ", colon: ": ", gap: " ", key: appendQuoted, quote: appendQuoted}
	return flow{comment: jsonComment, base: base}
}

func (j JSON) parse(s source) (*Node, error) {
	if err := j.precheck(s); err != nil {
		return nil, err
	}
	text, blank := s, commentSyntax(jsonComment).skip(s, 0) == len(s)
	if blank {
		text = s.insert(len(s), "\n{}")
	} else if s.at(len(s)-1) != '\n' {
		text = s.insert(len(s), "\n") // hujson wants a last // comment terminated
	}
	v, err := hujson.Parse(text)
	if err != nil {
		return nil, hujsonError(s, err)
	}
	if blank {
		return &Node{Kind: Object, blank: true}, nil
	}
	return fromHuJSON(&v, nil), nil
}

// precheck finds what hujson would not: nesting that could overflow its stack,
// and the extensions that standard JSON forbids.
func (j JSON) precheck(s source) error {
	const ignored = " is not standard JSON, so the frontend would ignore this whole file"
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
		case '{', '[':
			depth++
			if depth > maxDepth {
				return tooDeep(s, i)
			}
		case '}', ']':
			depth--
		case ',':
			if j.Lenient {
				continue
			}
			if c := s.at(commentSyntax(jsonComment).skip(s, i+1)); c == '}' || c == ']' {
				return errorAt(s, i, "a trailing comma"+ignored, "remove the comma")
			}
		case '/':
			end := jsonComment(s, i)
			if end == i {
				return nil // a syntax error, at which hujson stops
			}
			if !j.Lenient {
				return errorAt(s, i, "a comment"+ignored, "remove the comment")
			}
			i = end - 1
		}
	}
	return nil
}

// closingQuote returns the offset of the double quote that closes the one at i.
func closingQuote(s source, i int) int {
	for i++; i < len(s) && s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return min(i, len(s))
}

// hujsonError recovers the position, which hujson gives only as text.
func hujsonError(s source, err error) error {
	line, column := 1, 1
	cause := err.Error()
	if _, err := fmt.Sscanf(cause, "hujson: line %d, column %d:", &line, &column); err == nil {
		cause = strings.SplitN(cause, ": ", 3)[2]
	}
	at := 0
	for range line - 1 {
		at = s.nextLine(at)
	}
	at = min(at+column-1, len(s))
	if m, ok := diagnose.At(s[at:]); ok {
		return errorAt(s, at, m.Cause, m.Next)
	}
	return errorAt(s, at, excerpt(cause), fixSyntax)
}

func fromHuJSON(v *hujson.Value, parent *Node) *Node {
	n := &Node{parent: parent, head: v.StartOffset, start: v.StartOffset, end: v.EndOffset}
	switch v := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Children = Object, make([]*Node, len(v.Members))
		for i := range v.Members {
			name := &v.Members[i].Name
			c := fromHuJSON(&v.Members[i].Value, n)
			c.Key, c.head, c.keyEnd = unquote(name.Value.(hujson.Literal)), name.StartOffset, name.EndOffset
			n.Children[i] = c
		}
	case *hujson.Array:
		n.Kind, n.Children = List, make([]*Node, len(v.Elements))
		for i := range v.Elements {
			n.Children[i] = fromHuJSON(&v.Elements[i], n)
		}
	case hujson.Literal:
		n.Kind, n.Text = jsonScalar(v)
	}
	return n
}

func jsonScalar(v hujson.Literal) (Kind, string) {
	switch v.Kind() {
	case '"':
		return String, unquote(v)
	case '0':
		return Number, string(v)
	case 'n':
		return Null, "null"
	}
	return Bool, string(v)
}

func unquote(v hujson.Literal) string {
	if slices.Contains(v, '\\') || !utf8.Valid(v) {
		return v.String()
	}
	return string(v[1 : len(v)-1])
}

func (JSON) insert(s source, parent *Node, i int, n *Node) source {
	if parent.blank {
		s = withRoot(s)
		start := bytes.LastIndexByte(s, '{')
		parent = &Node{Kind: Object, start: start, end: start + len("{}")}
	}
	return jsonFlow().insert(s, parent, i, n)
}

func (JSON) inserter(s source, parent *Node) inserter { return jsonFlow().inserter(s, parent) }

func (JSON) textStart(_ source, n *Node) int { return n.start }

// withRoot gives a blank document an empty object.
func withRoot(s source) source { return s.appendLine("{}") }

func (JSON) remove(s source, n *Node) source { return jsonFlow().remove(s, n) }

func (JSON) text(s source, n *Node) string {
	if n.blank {
		return string(s)
	}
	return string(s[n.start:n.end])
}

func (j JSON) replace(s source, n *Node, text string) source {
	old := source(text)
	if n.parent != nil || commentSyntax(jsonComment).skip(old, 0) < len(old) {
		return s.splice(n.start, n.end, text)
	}
	// The document was blank. It can be again, unless it has gained comments.
	if bytes.Equal(s, withRoot(old)) || len(j.comments(s, n, 0, len(s))) == 0 {
		return old
	}
	return s
}

func (JSON) format(s source, at, n *Node) string {
	l := jsonFlow().layoutAt(s, at.parent)
	if !s.startsLine(at.head) {
		return string(l.value(nil, n, ""))
	}
	l.newline = s.newline(at.head)
	return string(l.value(nil, n, s.indent(at.head)))
}

func (JSON) comments(s source, n *Node, from, to int) []string {
	return commentSyntax(jsonComment).within(s, n, from, to)
}
