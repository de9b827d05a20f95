package code

import (
	"strings"
	"unicode/utf8"

	"github.com/hookharness/harness/hooks/internal/list"
)

type kind uint8

const (
	end kind = iota
	symbol
	name
	quoted  // a string
	command // a string that the shell runs
	words   // a list such as qw(a b)
)

type token struct {
	kind kind
	// text is the body of a string as written. A line end is the symbol ";".
	text string
	// raw marks a string without escapes, and expands one with interpolation.
	raw, expands bool
	// indented marks a token on a line that starts with white space.
	indented bool
}

// lexer yields the tokens of a program one at a time.
type lexer struct {
	language Language
	rest     string
	last     token
	brackets []byte
	indented bool
}

func (l *lexer) next() token {
	for l.rest != "" {
		t, n := l.scan()
		l.rest = l.rest[min(n, len(l.rest)):]
		if t.kind != end {
			t.indented = l.indented
			l.last = t
			return t
		}
	}
	return token{}
}

// scan reads one token and its length. White space and comments give none.
func (l *lexer) scan() (token, int) {
	text, js := l.rest, l.language == JavaScript
	switch c := text[0]; {
	case c == '\n':
		l.indented = strings.HasPrefix(text, "\n ") || strings.HasPrefix(text, "\n\t")
		if l.language == Perl || len(l.brackets) > 0 && l.brackets[len(l.brackets)-1] != '{' {
			return token{}, 1
		}
		return token{kind: symbol, text: ";"}, 1
	case c <= ' ':
		return token{}, 1
	case c == '\\':
		return token{}, 2
	case c == '#' && !js, js && strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return token{}, len(line)
	case js && strings.HasPrefix(text, "/*"):
		comment, _, _ := strings.Cut(text, "*/")
		return token{}, len(comment) + 2
	case l.language == Python && strings.IndexByte("!%", c) >= 0 && l.atStatementStart():
		return shellEscape(text)
	case c == '"' || c == '\'' || c == '`':
		return l.quotation("", text)
	case isNameByte(c) || c == '@' && l.language != Python:
		return l.word()
	case c == '/' && l.language != Python && l.wantsOperand():
		line, _, _ := strings.Cut(text[:min(len(text), 256)], "\n")
		if _, n := delimited(line); n <= len(line) {
			return token{kind: quoted, text: unknown}, n
		}
	case l.language == Ruby && isPercentLiteral(text):
		body, n := delimited(text[2:])
		return quoteOperator(text[1:2], body), n + 2
	case c == '(' || c == '[' || c == '{':
		l.brackets = append(l.brackets, c)
	case strings.IndexByte(")]}", c) >= 0 && len(l.brackets) > 0:
		l.brackets = l.brackets[:len(l.brackets)-1]
	}
	const twoByteSymbols = "== != <= >= => =~ += .= :: -> ?. || &&"
	if len(text) > 1 && list.Has(twoByteSymbols, text[:2]) {
		return token{kind: symbol, text: text[:2]}, 2
	}
	return token{kind: symbol, text: text[:1]}, 1
}

// atStatementStart reports whether the next token starts a statement, or the value of an assignment.
func (l *lexer) atStatementStart() bool { return l.last.kind == end || l.last.is("; =") }

// isPercentLiteral reports whether text starts with a Ruby literal such as %w(a b).
func isPercentLiteral(text string) bool {
	if len(text) <= 2 || text[0] != '%' {
		return false
	}
	return list.Has("x w q Q r", text[1:2]) && opensQuote(text[2])
}

// shellEscape reads a notebook's `!command` line, or its %%bash cell.
func shellEscape(text string) (token, int) {
	line, cell, _ := strings.Cut(text, "\n")
	switch magic, _, _ := strings.Cut(strings.TrimSpace(line), " "); {
	case line[0] == '!':
		return token{kind: command, text: line[1:], raw: true, expands: !strings.Contains(line, "${")}, len(line)
	case magic == "%%bash" || magic == "%%sh":
		return token{kind: command, text: cell, raw: true}, len(text)
	}
	return token{kind: symbol, text: "%"}, 1
}

// wantsOperand reports whether a value comes next, so that a slash starts a regular expression.
func (l *lexer) wantsOperand() bool {
	switch l.last.kind {
	case symbol:
		return !list.Has(") ] }", l.last.text)
	case name:
		return list.Has("if unless return and or not split grep when while", l.last.text)
	default:
		return l.last.kind == end
	}
}

// word reads a name, or a string that starts with one: f"x", qx(x), s/x/y/.
func (l *lexer) word() (token, int) {
	n := 1
	for n < len(l.rest) && isNameByte(l.rest[n]) {
		n++
	}
	word, rest := l.rest[:n], l.rest[n:]
	isStringPrefix := n <= 2 && strings.Trim(word, "rRbBuUfF") == ""
	switch {
	case rest == "": // the name ends the text
	case l.language == Python && isStringPrefix && strings.ContainsAny(rest[:1], `"'`):
		t, length := l.quotation(strings.ToLower(word), rest)
		return t, n + length
	case l.language == Perl && opensQuote(rest[0]) && list.Has("q qq qx qw qr m s tr y", word):
		body, length := delimited(rest)
		if list.Has("s tr y", word) && length < len(rest) {
			if closer(rest[0]) == rest[0] {
				length-- // the middle delimiter opens the second part too
			}
			_, second := delimited(rest[length:])
			length += second
		}
		return quoteOperator(word, body), n + length
	case l.language == Perl && word == "$" && strings.ContainsAny(rest[:1], "#'\"/`"):
		n++ // a variable named by punctuation
	}
	return token{kind: name, text: l.rest[:n]}, n
}

// quotation reads the string that text starts with, after a Python prefix.
func (l *lexer) quotation(prefix, text string) (token, int) {
	quote := text[:1]
	t := token{kind: quoted}
	switch l.language {
	case Python:
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
			quote = triple
		}
		t.raw, t.expands = strings.Contains(prefix, "r"), strings.Contains(prefix, "f")
	case JavaScript:
		t.expands = quote == "`"
		if t.expands && l.last.is("$") { // the shell of Bun, zx and execa
			t.kind = command
		}
	case Perl, Ruby:
		t.raw, t.expands = quote == "'", quote != "'"
		if quote == "`" {
			t.kind = command
		}
	}
	i := len(quote)
	for ; i < len(text) && !strings.HasPrefix(text[i:], quote); i++ {
		if text[i] == '\\' {
			i++
		}
	}
	t.text = text[len(quote):min(i, len(text))]
	return t, i + len(quote)
}

// quoteOperator is the token for Perl's q and Ruby's % families.
func quoteOperator(operator, body string) token {
	switch operator {
	case "qx", "x":
		return token{kind: command, text: body, expands: true}
	case "qw", "w":
		return token{kind: words, text: body}
	case "q", "qq", "Q":
		return token{kind: quoted, text: body, expands: operator != "q"}
	}
	return token{kind: quoted, text: unknown}
}

// delimited returns what the first byte of text encloses, and the whole length,
// which is past the end of text if nothing closes it.
func delimited(text string) (body string, length int) {
	for i, depth := 1, 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer(text[0]):
			depth--
			if depth == 0 {
				return text[1:i], i + 1
			}
		case text[0]:
			depth++
		}
	}
	return text[1:], len(text) + 1
}

func closer(open byte) byte {
	if i := strings.IndexByte("([{<", open); i >= 0 {
		return ")]}>"[i]
	}
	return open
}

func opensQuote(c byte) bool { return strings.IndexByte(`([{</|!#~'"`, c) >= 0 }

func isNameByte(c byte) bool {
	isLower := 'a' <= c && c <= 'z'
	isUpper := 'A' <= c && c <= 'Z'
	isLetter := isLower || isUpper || c >= utf8.RuneSelf
	return isLetter || strings.IndexByte("_$0123456789", c) >= 0
}
