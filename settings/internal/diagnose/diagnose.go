// Package diagnose recognises the damage that pasting and editors do to a file, such as typographic
// quotes or invisible spaces. A parser's own message for such damage is rarely any help.
package diagnose

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Diagnosis is the cause of a syntax error, and what the user should do next.
type Diagnosis struct{ Cause, Next string }

// LineEnds finds a text whose lines all end in a carriage return alone.
func LineEnds(text []byte) (Diagnosis, bool) {
	onlyCR := bytes.ContainsRune(bytes.TrimRight(text, "\r"), '\r') && !bytes.ContainsRune(text, '\n')
	return Diagnosis{"the lines end in a carriage return alone", "save the file with LF or CRLF line ends"}, onlyCR
}

// At looks for known damage at the start of rest, the text at which a parser stopped.
func At(rest []byte) (Diagnosis, bool) {
	r, _ := utf8.DecodeRune(rest)
	switch {
	case bytes.HasPrefix(rest, []byte("```")):
		return Diagnosis{"this is a Markdown code fence", "remove the lines that start with ```"}, true
	case bytes.HasPrefix(rest, []byte("<<<<<<< ")):
		return Diagnosis{"this is a marker of a merge conflict", "resolve the conflict"}, true
	case r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf):
		cause := fmt.Sprintf("this is a no-break space or another invisible character (%U)", r)
		return Diagnosis{cause, "replace it with a plain space"}, true
	case bytes.ContainsRune([]byte("“”‘’"), r) && r != utf8.RuneError:
		return Diagnosis{fmt.Sprintf("%c is a typographic quote", r), "replace it with a straight one"}, true
	}
	return Diagnosis{}, false
}
