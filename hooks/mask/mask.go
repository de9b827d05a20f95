// Package mask hides secrets in text that is about to be logged or sent on. It
// knows them by their shape or by the name before them, so a secret that has
// neither stays. Its time is linear in the text.
package mask

import (
	"cmp"
	"strings"
)

// Mark stands where a secret was.
const Mark = "***"

// Text returns text with its secrets masked.
func Text(text string) string { return Cut(text, 0) }

// Cut returns the first limit characters of Text(text), or all for a limit of zero.
// Cutting before masking could leave the start of a secret, too short to recognise.
func Cut(text string, limit int) string {
	var out strings.Builder
	s := scanner{text: text, reach: cmp.Or(limit, len(text))}
	copied, at := 0, 0
	for at < len(text) && (limit == 0 || out.Len()+at-copied < 4*limit) {
		secret, next := s.step(at)
		if secret.found() {
			out.WriteString(text[copied:secret.start])
			out.WriteString(Mark)
			copied, next = secret.end, secret.end
		}
		at = next
	}
	if limit == 0 {
		return out.String() + text[copied:]
	}
	return prefix(out.String()+prefix(text[copied:], limit), limit)
}

func prefix(text string, characters int) string {
	for i := range text {
		characters--
		if characters < 0 {
			return text[:i]
		}
	}
	return text
}

// span is a range of bytes.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

type scanner struct {
	text string
	// reach is how much of one word can show in the result.
	reach int
	// previous is the last word, and passwordFlag the short flag by which the
	// current command takes a password.
	previous, passwordFlag string
	// attached is set if that flag's value never is a word of its own.
	attached bool
}

// step looks for a secret that begins at, or is announced by, the word at an
// offset. If there is none, the search goes on at next.
func (s *scanner) step(at int) (secret span, next int) {
	switch c := s.text[at]; {
	case c == '\\' && s.has(at+1, "nrt\n"):
		return span{}, at + 2
	case s.has(at, "\n;|&"):
		s.passwordFlag = ""
		return span{}, at + 1
	case !isWord(c):
		return span{}, at + 1
	}
	word := span{at, s.skip(at, isWord)}
	for _, find := range [...]func(*scanner, span) span{
		(*scanner).privateKey, (*scanner).token, (*scanner).urlPassword, (*scanner).assigned, (*scanner).argument,
	} {
		secret = find(s, word)
		if secret.found() {
			break
		}
	}
	s.remember(s.slice(word))
	return secret, word.end
}

func (s *scanner) remember(word string) {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		s.passwordFlag, s.attached = "-p", true
	case "sshpass", "login", "mongosh":
		s.passwordFlag, s.attached = "-p", false
	case "redis-cli":
		s.passwordFlag, s.attached = "-a", false
	case "ssh", "scp":
		s.passwordFlag = ""
	}
	s.previous = word
}

func (s *scanner) slice(of span) string { return s.text[of.start:of.end] }

// has reports whether the byte at an offset is one of a set.
func (s *scanner) has(at int, set string) bool {
	return 0 <= at && at < len(s.text) && strings.IndexByte(set, s.text[at]) >= 0
}

func (s *scanner) skip(at int, while func(byte) bool) int {
	for at < len(s.text) && while(s.text[at]) {
		at++
	}
	return at
}

// until returns the offset of the first byte of a set that no backslash escapes.
func (s *scanner) until(at int, set string) int {
	for ; at < len(s.text) && !s.has(at, set); at++ {
		if s.text[at] == '\\' {
			at++
		}
	}
	return min(at, len(s.text))
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isUpper(c) || isLower(c) || isDigit(c) }
func isWord(c byte) bool  { return isAlnum(c) || strings.IndexByte("_-.", c) >= 0 }
