package remote

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// token is a word in upper case, a number, one punctuation mark, or quoted
// text with its quotes, which therefore never equals a keyword.
type token = string

// dialect says how a text is split into tokens.
type dialect int

const (
	standardSQL dialect = iota
	// escapingSQL lets a backslash escape a quote, as MySQL does.
	escapingSQL
	// programText does too. It has no client commands, and "--" starts no comment there.
	programText
)

// tokenize splits statements into tokens, and drops comments. A client's own
// commands, such as \c and .mode, become a ";".
func tokenize(text string, d dialect) (tokens []token) {
	lineStart, isSQL := true, d != programText
	for text != "" {
		n, b := 1, text[0]
		afterStatement := len(tokens) == 0 || tokens[len(tokens)-1] == ";"
		isLineComment := lineStart && (b == '#' || strings.HasPrefix(text, "//"))
		isDotCommand := b == '.' && lineStart && afterStatement
		switch {
		case b <= ' ':
			text, lineStart = text[1:], lineStart || b == '\n'
			continue
		case isLineComment, isSQL && strings.HasPrefix(text, "--"):
			n = offsetAfter(text, 0, "\n")
			text, lineStart = text[n:], true
			continue
		case isSQL && (b == '\\' || isDotCommand):
			tokens, text, lineStart = append(tokens, ";"), text[offsetAfter(text, 0, "\n"):], true
			continue
		case strings.HasPrefix(text, "/*!"): // MySQL runs these
			n = len(text) - len(strings.TrimLeft(text[len("/*!"):], "0123456789"))
		case strings.HasPrefix(text, "/*"):
			n = offsetAfter(text, len("/*"), "*/")
		case b == '\'' || b == '"' || b == '`':
			n = quotedLength(text, d != standardSQL)
			tokens = append(tokens, text[:n])
		case isWordByte(b):
			var word token
			word, n = wordAt(text, at(tokens, len(tokens)-1), lineStart)
			tokens = append(tokens, word)
		default:
			tokens = append(tokens, text[:1])
		}
		text, lineStart = text[n:], false
	}
	return tokens
}

// wordAt reads a word or a dollar-quoted string. The string after DO is code
// that runs at once, so the quotes there and after its END only separate statements.
func wordAt(text string, before token, lineStart bool) (word token, n int) {
	for ; n < len(text) && isWordByte(text[n]); n++ {
		if n == 0 || text[0] != '$' || text[n] != '$' {
			continue
		}
		if list.Has("DO END ;", before) {
			return ";", n + 1
		}
		return "''", offsetAfter(text, n+1, text[:n+1])
	}
	word = strings.ToUpper(text[:n])
	if word == "GO" && lineStart { // SQL Server's separator
		return ";", n
	}
	return word, n
}

// offsetAfter returns the offset just past the first end at or after from, or len(text) if there is none.
func offsetAfter(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func quotedLength(text string, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && backslashes {
			i++
		}
	}
	return len(text)
}

func isWordByte(b byte) bool {
	isDigit := '0' <= b && b <= '9'
	isLetter := 'a' <= b && b <= 'z'
	isCapital := 'A' <= b && b <= 'Z'
	if isDigit || isLetter || isCapital {
		return true
	}
	return b == '_' || b == '$' || b >= 0x80
}

// split cuts tokens at each separator outside parentheses, and ends at a
// parenthesis that closes an outer one.
func split(tokens []token, separator token) (parts [][]token) {
	depth, start := 0, 0
	for i, t := range tokens {
		switch {
		case t == "(":
			depth++
		case t == ")" && depth == 0:
			return append(parts, tokens[start:i])
		case t == ")":
			depth--
		case t == separator && depth == 0:
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

// at returns the token at i, or "" beyond the ends.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}
