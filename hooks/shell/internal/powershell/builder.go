package powershell

import "strings"

// builder puts a word together from literal text and expansions.
type builder struct {
	word
	parts int
	// pending is the literal text since the last expansion.
	pending                        []byte
	text, posix, pattern, commands strings.Builder
}

func (b *builder) literal(text string) {
	b.pending = append(b.pending, text...)
	b.addPart()
}

// expansion adds POSIX text whose value is not known yet.
func (b *builder) expansion(posix string) {
	b.flush()
	b.posix.WriteString(posix)
	b.pattern.WriteString(posix)
	b.known = false
	b.addPart()
}

// addPart notes that the word is now more than the variable or the list that it began with.
func (b *builder) addPart() {
	b.parts++
	b.variable, b.items = "", nil
}

func (b *builder) flush() {
	text := string(b.pending)
	b.pending = b.pending[:0]
	b.text.WriteString(text)
	path := strings.ReplaceAll(text, `\`, "/")
	if b.posix.Len() == 0 && (path == "~" || strings.HasPrefix(path, "~/")) {
		b.posix.WriteString(`"$HOME"`)
		b.pattern.WriteString(`"$HOME"`)
		text, path = text[1:], path[1:]
	}
	if b.posix.Len() == 0 && len(path) >= len("C:/") && path[1:3] == ":/" {
		path = path[len("C:"):] // a drive is as good as the root
	}
	if text != "" {
		b.posix.WriteString(quote(text))
		b.pattern.WriteString(withWildcards(path))
	}
}

func (b *builder) finish() word {
	b.flush()
	w := b.word
	w.text, w.posix, w.pattern, w.commands = b.text.String(), b.posix.String(), b.pattern.String(), b.commands.String()
	if w.posix == "" {
		w.posix = "''"
	}
	return w
}

// withWildcards quotes all of a path but * and ?, which a cmdlet expands even in quotes.
func withWildcards(path string) string {
	var out strings.Builder
	for path != "" {
		at := strings.IndexAny(path, "*?")
		if at < 0 {
			return out.String() + quote(path)
		}
		if at > 0 {
			out.WriteString(quote(path[:at]))
		}
		out.WriteByte(path[at])
		path = path[at+1:]
	}
	return out.String()
}

// quote leaves plain text bare, since messages show the translation.
func quote(text string) string {
	isSpecial := func(r rune) bool { return !isNameRune(r) && !strings.ContainsRune("-./:", r) }
	if !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
