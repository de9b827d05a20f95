package code

import (
	"strconv"
	"strings"
)

// literal returns the value of a string token, with its escapes and interpolations filled in.
func (r *reader) literal(t token) value {
	var out strings.Builder
	for text := t.text; text != ""; {
		part, n := text[:1], 1
		if text[0] == '\\' && !t.raw && len(text) > 1 {
			part, n = unescape(text)
		} else if t.expands {
			part, n = r.interpolation(text)
		}
		out.WriteString(part)
		text = text[min(n, len(text)):]
	}
	return value{text: out.String()}
}

func unescape(text string) (string, int) {
	if c, _, tail, err := strconv.UnquoteChar(text, 0); err == nil {
		return string(c), len(text) - len(tail)
	}
	switch text[1] {
	case '\n':
		return "", 2
	case '"', '\'', '`', '$', '@':
		return text[1:2], 2
	}
	return text[:2], 2
}

// interpolation returns the value and length of the interpolation that text
// starts with, or else its first byte.
func (r *reader) interpolation(text string) (string, int) {
	opener := "${"
	switch r.language {
	case Python:
		opener = "{"
		if strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "}}") {
			return text[:1], 2
		}
	case Ruby:
		opener = "#{"
	case Perl:
		if len(text) > 1 && text[0] == '$' && isNameByte(text[1]) {
			l := lexer{language: r.language, rest: text}
			_, n := l.word()
			if strings.HasPrefix(text[n:], "{") {
				_, length := delimited(text[n:])
				n = min(n+length, len(text))
			}
			return r.nested(text[:n]).text, n
		}
	}
	if !strings.HasPrefix(text, opener) {
		return text[:1], 1
	}
	code, n := delimited(text[len(opener)-1:])
	if r.language == Perl {
		code = "$" + code
	}
	return r.nested(code).text, len(opener) - 1 + n
}
