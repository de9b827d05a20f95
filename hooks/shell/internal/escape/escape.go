// Package escape removes the backslash escapes of shell text.
package escape

import (
	"strconv"
	"strings"
)

// Quoted removes each backslash that stands before one of the bytes in
// special, as double quotes and heredocs do.
func Quoted(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// ANSI decodes the escapes of $'...', which printf and echo -e share.
func ANSI(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		decoded, n := decode(after)
		b.WriteString(decoded)
		text = after[n:]
	}
}

// decode reads the escape whose backslash came just before text.
func decode(text string) (decoded string, length int) {
	const letters, meanings = `abeEfnrtv\'"?`, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"
	if text == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return meanings[i : i+1], 1
	}
	if value, n := number(text, 8, 3); n > 0 {
		return string([]byte{byte(value)}), n
	}
	if i := strings.IndexByte("xuU", text[0]); i >= 0 {
		value, n := number(text[1:], 16, 2<<i) // \x takes up to 2 digits, \u 4 and \U 8
		if n > 0 && text[0] == 'x' {
			return string([]byte{byte(value)}), n + 1
		} else if n > 0 {
			return string(rune(value)), n + 1
		}
	}
	if text[0] == 'c' && len(text) > 1 {
		return string([]byte{text[1] & 0x1f}), 2
	}
	return `\`, 0
}

// number reads the longest run of at most limit digits.
func number(text string, base, limit int) (value uint64, length int) {
	for n := min(limit, len(text)); n > 0; n-- {
		if value, err := strconv.ParseUint(text[:n], base, 32); err == nil {
			return value, n
		}
	}
	return 0, 0
}
