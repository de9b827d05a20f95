// Package mishap names what pasting and editors do to a file. Parsers describe
// such damage in terms of their grammar, and most of it cannot be seen.
package mishap

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Mishap is the cause of a syntax error, and the step that mends it.
type Mishap struct{ Cause, Next string }

// LineEnds finds a text whose lines all end in a carriage return alone.
func LineEnds(text []byte) (Mishap, bool) {
	return Mishap{"the lines end in a carriage return alone", "save the file with LF or CRLF line ends"},
		bytes.ContainsRune(bytes.TrimRight(text, "\r"), '\r') && !bytes.ContainsRune(text, '\n')
}

// At explains the text at which a parser has stopped, if it is a known mishap.
func At(rest []byte) (Mishap, bool) {
	switch r, _ := utf8.DecodeRune(rest); {
	case bytes.HasPrefix(rest, []byte("```")):
		return Mishap{"this is a Markdown code fence", "remove the lines that start with ```"}, true
	case bytes.HasPrefix(rest, []byte("<<<<<<< ")):
		return Mishap{"this is a marker of a merge conflict", "resolve the conflict"}, true
	case r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf):
		return Mishap{fmt.Sprintf("this is a no-break space or another invisible character (%U)", r), "replace it with a plain space"}, true
	case bytes.ContainsRune([]byte("“”‘’"), r) && r != utf8.RuneError:
		return Mishap{fmt.Sprintf("%c is a typographic quote", r), "replace it with a straight one"}, true
	}
	return Mishap{}, false
}
