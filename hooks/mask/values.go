package mask

import "strings"

const (
	quotes = `"'`
	// wordEnds end a value that is not quoted.
	wordEnds = " \t\r\n;&|`" + quotes
)

// assigned finds the value in NAME=value, name: value and "name": "value".
func (s *scanner) assigned(word span) span {
	at := word.end
	if s.has(at, `\`) {
		at++
	}
	closed := s.has(at, quotes)
	if closed {
		at++
		if s.has(at, "]") {
			at++
		}
	} else {
		at = word.end
	}
	at = s.skip(at, isBlank)
	if !s.has(at, "=:") || s.has(at+1, s.text[at:at+1]) || !IsSecretName(s.slice(word)) {
		return span{}
	}
	start := at + 1
	if s.has(start, "=>") {
		start++
	}
	if at > word.end || s.has(at, ":") { // in a shell, "NAME= x" assigns nothing
		start = s.skip(start, isBlank)
	}
	name := strings.ToLower(s.slice(word))
	switch {
	case !closed && s.has(start, quotes) && s.has(word.start-1, s.text[start:start+1]):
		return span{} // the quote closes a string, as in grep "password=" file
	case s.has(start, quotes+`\`): // a quoted value ends at its quote, whatever the name
	case strings.HasSuffix(name, "authorization"):
		return s.literal(span{s.afterScheme(start), s.until(start, "\r\n"+quotes)})
	case strings.HasSuffix(name, "cookie"):
		return s.literal(span{start, s.until(start, "\r\n"+quotes)})
	}
	return s.value(start)
}

func (s *scanner) afterScheme(at int) int {
	end := s.skip(at, isAlnum)
	switch strings.ToLower(s.text[at:end]) {
	case "bearer", "basic", "token", "digest":
		return s.skip(end, isBlank)
	}
	return at
}

// argument finds the value that follows a flag, "Bearer", or "set NAME".
func (s *scanner) argument(word span) span {
	text, next := s.slice(word), s.skip(word.end, isBlank)
	if s.passwordFlag != "" && strings.HasPrefix(text, s.passwordFlag) {
		if text != s.passwordFlag || s.attached {
			next = word.start + len(s.passwordFlag)
		}
		return s.value(next)
	}
	if text == "-u" || text == "--user" || text == "--proxy-user" {
		return s.userPassword(next)
	}
	isSetting := s.previous == "set" || s.previous == "setenv"
	switch {
	case next == word.end || s.has(next, "-<>"): // no value follows
	case (text[0] == '-' || isSetting) && IsSecretName(text):
		return s.value(next)
	case text == "Bearer" && s.skip(next, isWord)-next >= minToken:
		return s.value(next)
	}
	return span{}
}

// userPassword finds the second half of user:password, unless it is a number, as in uid:gid.
func (s *scanner) userPassword(at int) span {
	if s.has(at, "=") {
		at++
	}
	ends := wordEnds
	if s.has(at, quotes) {
		ends, at = s.text[at:at+1], at+1
	}
	colon := s.skip(at, func(c byte) bool { return isWord(c) || strings.IndexByte("@$+", c) >= 0 })
	isNumber := colon > at && s.skip(at, isDigit) == colon
	if !s.has(colon, ":") || s.has(colon+1, "/") || isNumber {
		return span{}
	}
	return s.literal(span{colon + 1, s.until(colon+1, ends)})
}

// value finds the inside of the quoted string at an offset, or else the word there.
func (s *scanner) value(at int) span {
	switch {
	case s.has(at, "'"):
		return span{at + 1, s.until(at+1, "'")}
	case s.has(at, `"`):
		return s.literal(span{at + 1, s.until(at+1, `"`)})
	case s.has(at, `\`) && s.has(at+1, `"`):
		inside, _, _ := strings.Cut(s.text[at+2:], `\"`)
		return span{at + 2, at + 2 + len(inside)}
	}
	return s.literal(span{at, s.until(at, wordEnds)})
}

// literal drops a value that only says where a shell gets the secret, as
// $TOKEN and $(pass show x) do.
func (s *scanner) literal(value span) span {
	if !value.found() || value.end-value.start > maxName || !s.has(value.start, "$") {
		return value
	}
	variable := s.skip(value.start+1, func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' })
	if variable == value.end || s.has(value.start+1, "({") {
		return span{}
	}
	return value
}
