// Package python finds the files that Python source opens to write. It reads
// tokens, so that comments and strings are never taken for calls.
package python

import "strings"

// Unknown stands in the source for text that is not known. A string that holds
// it is no literal.
const Unknown = 0

// Open is a file opened to write, with the mode as Python spells it.
type Open struct{ Path, Mode string }

// Writes returns, in order, each literal path that source opens to write.
func Writes(source string) (opens []Open) {
	s := scanner{tokens: tokenize(source), names: map[string]string{}}
	for i, t := range s.tokens {
		var open Open
		switch {
		case t.kind != name:
		case t.text == "open" && s.is(i+1, "("):
			open = s.open(i)
		case (t.text == "write_text" || t.text == "write_bytes") && s.is(i-1, ".") && s.is(i+1, "("):
			open = Open{s.receiver(i - 2), "w"}
		case s.is(i+1, "=") && !s.is(i+2, "=") && (s.is(i-1, "\n") || s.is(i-1, ":")):
			path, end := s.literal(i + 2)
			if !s.is(end, "\n") {
				path = ""
			}
			s.names[t.text] = path
		case s.is(i-1, "for") || s.is(i-1, "as") || s.is(i+1, "+") && s.is(i+2, "="):
			delete(s.names, t.text)
		}
		if open.Path != "" && strings.ContainsAny(open.Mode, "wax+") && strings.Trim(open.Mode, "rwaxbt+") == "" {
			opens = append(opens, open)
		}
	}
	return opens
}

type scanner struct {
	tokens []token
	names  map[string]string // variables that hold one literal
}

// at treats all beyond the source as line ends.
func (s scanner) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{symbol, "\n"}
	}
	return s.tokens[i]
}

func (s scanner) is(i int, text string) bool { return s.at(i).kind != literal && s.at(i).text == text }

// literal reads "x", Path("x") or a variable that holds one. It returns "" for
// anything else, and the index of the next token.
func (s scanner) literal(i int) (text string, end int) {
	if s.is(i, "pathlib") && s.is(i+1, ".") {
		i += 2
	}
	if s.is(i, "Path") && s.is(i+1, "(") && s.is(i+3, ")") {
		return s.value(i + 2), i + 4
	}
	return s.value(i), i + 1
}

func (s scanner) value(i int) string {
	switch t := s.at(i); {
	case t.kind == literal:
		return t.text
	case t.kind == name && !s.is(i-1, "."):
		return s.names[t.text]
	}
	return ""
}

// receiver is literal for an expression that ends at token i.
func (s scanner) receiver(i int) string {
	if s.is(i, ")") && s.is(i-2, "(") && s.is(i-3, "Path") {
		return s.value(i - 1)
	}
	return s.value(i)
}

// open reads the call whose name is token i.
func (s scanner) open(i int) Open {
	values, positions := map[string]string{}, []string{"file", "mode"}
	if path := s.receiver(i - 2); s.is(i-1, ".") && path != "" {
		values["file"], positions = path, positions[1:]
	}
	for i += 2; i > 0; i = s.nextArgument(i) {
		var key string
		switch {
		case s.at(i).kind == name && s.is(i+1, "="):
			key, i = s.at(i).text, i+2
		case len(positions) > 0:
			key, positions = positions[0], positions[1:]
		default:
			return Open{values["file"], values["mode"]}
		}
		if text, end := s.literal(i); s.is(end, ",") || s.is(end, ")") {
			values[key] = text
		}
	}
	return Open{values["file"], values["mode"]}
}

// nextArgument returns where the argument after the one at i starts, or 0. It
// gives up on a long one, so that nested calls cannot take quadratic time.
func (s scanner) nextArgument(i int) int {
	for depth, limit := 0, i+32; i < limit && depth >= 0; i++ {
		switch t := s.at(i); {
		case t.kind != symbol:
		case t.text == "," && depth == 0:
			return i + 1
		case strings.ContainsAny(t.text, "([{"):
			depth++
		case strings.ContainsAny(t.text, ")]}"):
			depth--
		}
	}
	return 0
}

type kind uint8

const (
	symbol kind = iota
	name
	literal
)

type token struct {
	kind kind
	text string
}

// maxTokens bounds memory; the rest of a longer source is not read.
const maxTokens = 1 << 20

// tokenize gives a semicolon as a line end, and drops line ends in brackets.
func tokenize(source string) (tokens []token) {
	for depth := 0; source != "" && len(tokens) < maxTokens; {
		n := 0
		for n < len(source) && isNameByte(source[n]) {
			n++
		}
		switch c := source[0]; {
		case n < len(source) && (source[n] == '"' || source[n] == '\'') && n <= 2 && strings.Trim(source[:n], "rRbBuUfF") == "":
			t, length := readString(strings.ToLower(source[:n]), source[n:])
			tokens, n = append(tokens, t), n+length
		case n > 0:
			tokens = append(tokens, token{name, source[:n]})
		case c == '#':
			comment, _, _ := strings.Cut(source, "\n")
			n = len(comment)
		case c == '\\':
			n = min(2, len(source))
		case c == ';' || c == '\n' && depth <= 0:
			tokens = append(tokens, token{symbol, "\n"})
		case strings.IndexByte(" \t\r\n", c) < 0:
			depth += strings.Count("([{", source[:1]) - strings.Count(")]}", source[:1])
			tokens = append(tokens, token{symbol, source[:1]})
		}
		source = source[max(n, 1):]
	}
	return tokens
}

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// readString reads the string that text starts with. One whose value takes
// more than reading to know is an empty literal.
func readString(prefix, text string) (t token, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	end := len(quote)
	for ; end < len(text) && !strings.HasPrefix(text[end:], quote); end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if end >= len(text) {
		return token{kind: literal}, len(text)
	}
	body := text[len(quote):end]
	if strings.IndexByte(body, Unknown) >= 0 || strings.Contains(prefix, "f") && strings.Contains(body, "{") ||
		!strings.Contains(prefix, "r") && strings.Contains(body, `\`) {
		body = ""
	}
	return token{literal, body}, end + len(quote)
}
