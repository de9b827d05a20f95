package forge

import "strings"

// Tokens that are not their own text. No name or punctuator equals one.
const (
	endToken     = ""
	stringToken  = `"`
	invalidToken = "<invalid>"
)

// lexer splits GraphQL into names, "...", strings and single bytes. A number
// comes out as names and bytes, which is enough to step over it.
type lexer struct{ rest string }

func (l *lexer) next() string {
	l.skipIgnored()
	switch {
	case l.rest == "":
		return endToken
	case strings.HasPrefix(l.rest, `"""`):
		return l.blockString()
	case l.rest[0] == '"':
		return l.plainString()
	case strings.HasPrefix(l.rest, "..."):
		return l.take(len("..."))
	}
	n := 0
	for n < len(l.rest) && isNameByte(l.rest[n]) {
		n++
	}
	return l.take(max(n, 1))
}

func (l *lexer) take(n int) (text string) {
	text, l.rest = l.rest[:n], l.rest[n:]
	return text
}

// skipIgnored steps over white space, commas, comments and byte order marks.
func (l *lexer) skipIgnored() {
	for l.rest != "" {
		switch l.rest[0] {
		case ' ', '\t', '\n', '\r', ',':
			l.take(1)
		case '#':
			end := strings.IndexAny(l.rest, "\n\r")
			if end < 0 {
				end = len(l.rest)
			}
			l.take(end)
		default:
			rest, found := strings.CutPrefix(l.rest, "\uFEFF")
			if !found {
				return
			}
			l.rest = rest
		}
	}
}

// plainString allows a line break, and leaves it to the server to object.
func (l *lexer) plainString() string {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case '"':
			l.take(i + 1)
			return stringToken
		}
	}
	l.rest = ""
	return invalidToken
}

// blockString knows the one escape that a block string has.
func (l *lexer) blockString() string {
	for i := len(`"""`); i < len(l.rest); i++ {
		if strings.HasPrefix(l.rest[i:], `\"""`) {
			i += len(`"""`)
		} else if strings.HasPrefix(l.rest[i:], `"""`) {
			l.take(i + len(`"""`))
			return stringToken
		}
	}
	l.rest = ""
	return invalidToken
}

func isNameByte(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func isName(token string) bool { return token != "" && isNameByte(token[0]) }
