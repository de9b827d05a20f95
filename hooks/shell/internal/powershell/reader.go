package powershell

import "strings"

// reader cuts PowerShell text into commands.
type reader struct {
	rest         string
	depth, built int
	// yielded holds the items of the last pipeline, if they can be told.
	yielded *items
	// cutShort is set once a limit has kept some text from being read.
	cutShort bool
}

func (r *reader) take(prefix string) bool {
	rest, ok := strings.CutPrefix(r.rest, prefix)
	r.rest = rest
	return ok
}

// skipPast drops the text up to and including end, and returns what came before that.
func (r *reader) skipPast(end string) (skipped string) {
	skipped, r.rest, _ = strings.Cut(r.rest, end)
	return skipped
}

// skipSpace drops blanks, comments and continued line ends.
func (r *reader) skipSpace() {
	for {
		r.rest = strings.TrimLeft(r.rest, " \t\r\f\u00a0")
		switch {
		case r.take("`\n"), r.take("`\r\n"): // the line continues
		case r.take("<#"):
			r.skipPast("#>")
		case r.take("#"):
			r.skipPast("\n")
			r.rest = "\n" + r.rest
		default:
			return
		}
	}
}

// command reads one command and the separator that ends it, which is "" at the
// closing bracket and at the end of the text.
func (r *reader) command(closer byte) (c command, end string) {
	for {
		r.skipSpace()
		if r.rest == "" || closer != 0 && r.take(string(closer)) {
			return c, ""
		}
		atStart := len(c.words) == 0 || c.words[len(c.words)-1].kind == assignment
		switch {
		case atStart && r.take("\n"): // the command starts on a later line
		case r.take("&&"):
			return c, "&&"
		case r.take("||"):
			return c, "||"
		case r.take("|"):
			return c, "|"
		case atStart && (r.take("&") || r.take(". ")):
			c.called = true
		case r.take(";"), r.take("\n"), r.take("&"), r.take(")"), r.take("}"):
			return c, ";"
		case r.take(","):
			r.rest = strings.TrimLeft(r.rest, " \t\r\n") // the items of a list count as words of their own
			if !atStart {
				c.words[len(c.words)-1].continued = true
			}
		case r.redirect(&c): // it has been added to c
		case c.mayBeAssigned() && r.assignment(&c): // it has been added to c
		default:
			c.words = append(c.words, r.word(atStart))
		}
	}
}

// mayBeAssigned reports whether an equals sign would be an operator here, and no argument.
func (c command) mayBeAssigned() bool {
	if c.called || len(c.words) == 0 {
		return false
	}
	isKey := len(c.words) == 1 // of a hash table
	hasType := len(c.words) == 2 && strings.HasPrefix(c.words[0].text, "[")
	endsList := len(c.words) > 1 && c.words[0].continued && c.words[len(c.words)-2].continued
	return isKey || hasType || endsList
}

func (r *reader) assignment(c *command) bool {
	for _, operator := range []string{"=", "+=", "-=", "??="} {
		if r.take(operator) {
			c.words = append(c.words, word{kind: assignment, text: operator})
			return true
		}
	}
	return false
}

// redirect reads a redirection such as > file, 2>&1 or *>> file, if one comes next.
func (r *reader) redirect(c *command) bool {
	stream := ""
	if len(r.rest) > 1 && r.rest[1] == '>' && strings.ContainsAny(r.rest[:1], "123456*") {
		stream, r.rest = r.rest[:1], r.rest[1:]
	}
	operator := ">"
	switch {
	case r.take(">&1"), r.take(">&2"):
		return true
	case r.take(">>"):
		operator = ">>"
	case !r.take(">"):
		return false
	}
	if stream != "" && stream != "1" && stream != "*" {
		operator = "2" + operator
	}
	r.skipSpace()
	if r.rest != "" && !endsWord(r.rest[0]) {
		c.redirects += " " + operator + " " + r.word(false).path()
	}
	return true
}

// nested translates what stands in brackets, up to the closing one.
func (r *reader) nested(closer byte) string {
	if r.depth == maxDepth {
		return r.giveUp()
	}
	r.depth++
	text := r.statements(closer)
	r.depth--
	return r.spend(text)
}

// spend counts translated text against the limit. What stands in brackets may
// be repeated in the translation, and so double with each level.
func (r *reader) spend(text string) string {
	r.built += len(text)
	if r.built > maxBuilt {
		return r.giveUp()
	}
	return text
}

func (r *reader) giveUp() string {
	r.rest, r.cutShort = "", true
	return ":"
}
