package syntax

import (
	"bytes"
	"slices"
)

// source is the text of a document, without its byte order mark.
type source []byte

// splice returns a copy in which text takes the place of s[from:to].
func (s source) splice(from, to int, text string) source {
	return slices.Concat(s[:from], source(text), s[to:])
}

func (s source) insert(at int, text string) source { return s.splice(at, at, text) }

// at returns the byte at i, or 0 outside the text.
func (s source) at(i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func (s source) hasPrefix(i int, prefix string) bool {
	return len(s)-i >= len(prefix) && string(s[i:i+len(prefix)]) == prefix
}

func (s source) lineStart(i int) int { return bytes.LastIndexByte(s[:i], '\n') + 1 }

// lineEnd returns where the terminator of i's line begins, or the end of the text.
func (s source) lineEnd(i int) int {
	n := bytes.IndexByte(s[i:], '\n')
	switch {
	case n < 0:
		return len(s)
	case n > 0 && s[i+n-1] == '\r':
		return i + n - 1
	}
	return i + n
}

// nextLine returns the start of the line after i's, or the end of the text.
func (s source) nextLine(i int) int {
	if n := bytes.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(s)
}

// previousLineEnd is lineEnd for the line before i's, which must exist.
func (s source) previousLineEnd(i int) int {
	return s.lineEnd(s.lineStart(s.lineStart(i) - 1))
}

func (s source) skipSpaces(i int) int {
	for isSpace(s.at(i)) {
		i++
	}
	return i
}

func (s source) skipSpacesBack(i int) int {
	for isSpace(s.at(i - 1)) {
		i--
	}
	return i
}

// startsLine reports whether only indentation stands between a line break and i.
func (s source) startsLine(i int) bool { return s.at(s.skipSpacesBack(i)-1) == '\n' }

// endsLine reports whether only spaces stand between i and a line break.
func (s source) endsLine(i int) bool {
	i = s.skipSpaces(i)
	return s.hasPrefix(i, "\n") || s.hasPrefix(i, "\r\n")
}

// indent returns the white space that i's line begins with.
func (s source) indent(i int) string {
	start := s.lineStart(i)
	return string(s[start:s.skipSpaces(start)])
}

// newline returns the terminator of i's line, or else of the one before.
func (s source) newline(i int) string {
	end := s.lineEnd(i)
	if end == len(s) && s.lineStart(end) > 0 && s.at(end-1) != '\r' {
		end = s.previousLineEnd(end)
	}
	if s.at(end) == '\r' || s.at(end-1) == '\r' {
		return "\r\n"
	}
	return "\n"
}

// addLine puts text on a line of its own after i's. A missing final newline
// stays missing, so that cutLines is its exact inverse.
func (s source) addLine(i int, text string) source {
	return s.insert(s.lineEnd(i), s.newline(i)+text)
}

// appendLine is addLine after the last line, of a text that may have none.
func (s source) appendLine(text string) source {
	if len(s) == 0 {
		return source(text + "\n")
	}
	if s.at(len(s)-1) == '\n' {
		return s.insert(len(s), text+s.newline(len(s)))
	}
	return s.addLine(len(s), text)
}

// cutLines removes the lines that hold from and to, and those between.
func (s source) cutLines(from, to int) source {
	if s.lineEnd(to) == len(s) && s.lineStart(from) > 0 {
		// An empty line above needs its terminator to be a line at all.
		if end := s.previousLineEnd(from); end > s.lineStart(end) {
			return s.splice(end, len(s), "")
		}
	}
	return s.splice(s.lineStart(from), s.nextLine(to), "")
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isWhite(c byte) bool { return isSpace(c) || c == '\n' || c == '\r' }

func (s source) isBlank(from, to int) bool {
	return !slices.ContainsFunc(s[from:to], func(c byte) bool { return !isWhite(c) })
}

// commentSyntax returns the end of the comment that starts at i, or i if none does.
type commentSyntax func(s source, i int) int

// skip returns the first offset from i that is neither white space nor comment.
func (comment commentSyntax) skip(s source, i int) int {
	for {
		for isWhite(s.at(i)) {
			i++
		}
		end := comment(s, i)
		if end == i {
			return i
		}
		i = end
	}
}

// lineBreak returns the line break that follows i with no token between, or -1.
func (comment commentSyntax) lineBreak(s source, i int) int {
	for {
		i = s.skipSpaces(i)
		if s.endsLine(i) {
			return i
		}
		end := comment(s, i)
		if end == i {
			return -1
		}
		i = end
	}
}

// within lists the comments in s[from:to], which holds n and no other value.
func (comment commentSyntax) within(s source, n *Node, from, to int) []string {
	var found []string
	scan := func(until, resume int) {
		for from < until {
			if end := comment(s, from); end > from {
				found = append(found, string(s[from:end]))
				from = end
			} else {
				from++
			}
		}
		from = max(from, resume)
	}
	var walk func(*Node)
	walk = func(n *Node) {
		if n.keyEnd > n.head {
			scan(n.head, n.keyEnd)
		}
		if !n.isContainer() {
			scan(n.start, n.end)
		}
		for _, c := range n.Children {
			walk(c)
		}
	}
	walk(n)
	scan(to, to)
	return found
}
