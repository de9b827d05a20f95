// Package quote quotes words for a shell. It is a package of its own because both
// the shell analysis and the reader of other languages need it.
package quote

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word returns word as one POSIX sh word, unquoted when it is plain.
func Word(word string) string {
	if word != "" && strings.IndexFunc(word, needsQuotes) < 0 && !reserved(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func needsQuotes(r rune) bool {
	return r >= 0x80 || !isNameByte(byte(r)) && !strings.ContainsRune("@%+=:,./-", r)
}

func isNameByte(c byte) bool {
	isLower := 'a' <= c && c <= 'z'
	isUpper := 'A' <= c && c <= 'Z'
	return isLower || isUpper || strings.IndexByte("_0123456789", c) >= 0
}

// reserved reports whether a word of plain characters would be read as a
// keyword or an assignment at the start of a command, or expanded by zsh.
func reserved(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	if assigns {
		return name == "" || syntax.ValidName(strings.TrimSuffix(name, "+"))
	}
	return syntax.IsKeyword(word) || word == "elif"
}
