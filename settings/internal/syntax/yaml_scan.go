package syntax

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

func yamlComment(s source, i int) int {
	if s.at(i) != '#' {
		return i
	}
	if i == 0 || isWhite(s[i-1]) || strings.IndexByte(`[]{},"'`, s[i-1]) >= 0 {
		return s.lineEnd(i)
	}
	return i
}

// cursor turns the library's lines and columns, which count characters, into
// offsets. It remembers its last answer, so that a long line is walked once.
type cursor struct {
	s                source
	lineStarts       []int
	line, column, at int
}

func newCursor(s source) cursor {
	c := cursor{s: s, lineStarts: []int{0}}
	for i, r := range string(s) {
		if r == '\r' && s.at(i+1) == '\n' {
			continue
		}
		switch r {
		case '\n', '\r', '\u0085', '\u2028', '\u2029':
			c.lineStarts = append(c.lineStarts, i+utf8.RuneLen(r))
		}
	}
	return c
}

func (c *cursor) offset(y *yaml.Node) int {
	if y.Line < 1 || y.Line > len(c.lineStarts) {
		return len(c.s)
	}
	if y.Line != c.line || y.Column < c.column {
		c.line, c.column, c.at = y.Line, 1, c.lineStarts[y.Line-1]
	}
	for ; c.column < y.Column && c.at < len(c.s); c.column++ {
		_, size := utf8.DecodeRune(c.s[c.at:])
		c.at += size
	}
	return c.at
}

// skipProperties returns the end of y's anchor and tag, which start at i.
func (s source) skipProperties(i int, y *yaml.Node) int {
	anchor, tag := y.Anchor != "", y.Style&yaml.TaggedStyle != 0
	for {
		at := commentSyntax(yamlComment).skip(s, i)
		switch {
		case anchor && s.hasPrefix(at, "&"+y.Anchor):
			anchor, i = false, at+len("&")+len(y.Anchor)
		case tag && s.at(at) == '!':
			tag, i = false, at
			for i < len(s) && !isWhite(s[i]) {
				i++
			}
		default:
			return i
		}
	}
}

// scalarEnd returns the end of the scalar y, whose text starts at i.
func (s source) scalarEnd(i int, y *yaml.Node) int {
	switch {
	case y.Style&yaml.DoubleQuotedStyle != 0:
		return min(closingQuote(s, i)+1, len(s))
	case y.Style&yaml.SingleQuotedStyle != 0:
		return s.singleQuotedEnd(i)
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return s.blockScalarEnd(i, y.Value)
	}
	return s.skipContent(i, y.Value)
}

func (s source) singleQuotedEnd(i int) int {
	for i++; i < len(s); i++ {
		if s.hasPrefix(i, "''") {
			i++
		} else if s[i] == '\'' {
			return i + 1
		}
	}
	return len(s)
}

// skipContent steps over value. Without quotes, a scalar's text differs from
// its value only in white space.
func (s source) skipContent(i int, value string) int {
	for _, c := range []byte(value) {
		if isWhite(c) {
			continue
		}
		at := i
		for isWhite(s.at(at)) {
			at++
		}
		if s.at(at) != c {
			break
		}
		i = at + 1
	}
	return i
}

func (s source) blockScalarEnd(i int, value string) int {
	header, _, _ := bytes.Cut(s[i:s.lineEnd(i)], []byte("#"))
	end := s.lineEnd(s.skipContent(s.lineEnd(i), value))
	// With "+", the blank lines that follow are part of the value.
	for slices.Contains(header, '+') && s.endsLine(s.nextLine(end)) {
		end = s.lineEnd(s.nextLine(end))
	}
	return end
}
