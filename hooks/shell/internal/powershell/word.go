package powershell

import (
	"strings"
	"unicode/utf8"
)

type kind int

const (
	bare       kind = iota // starts as plain text: a command, a parameter or an argument
	expression             // starts as a string, a variable or a bracket
	block                  // { ... }
	assignment             // = and its like
)

// word is one argument, or one part of an expression.
type word struct {
	kind kind
	// text is the literal part of the value, which is all of it if known is set.
	text  string
	known bool
	// posix is the value as one POSIX word, and pattern the same as a path with wildcards.
	posix, pattern string
	// variable is set if the word is a variable alone.
	variable string
	// commands is the translation of what the word has in brackets.
	commands string
	// items is what a word in parentheses yields, if that can be told, and
	// loopVariable the variable of a foreach that runs over them.
	items        *items
	loopVariable string
	// splatted marks @name, which stands for a table or a list of arguments.
	splatted bool
	// continued is set before a comma.
	continued bool
}

// path returns the word as the paths that a cmdlet takes it for.
func (w word) path() string {
	switch {
	case w.items != nil:
		return w.items.words()
	case w.variable == nullVariable:
		return "/dev/null"
	case strings.HasPrefix(w.variable, ownPrefix):
		return `"${` + w.variable + `[@]}"` // it may hold a list
	case w.pattern == "":
		return "''"
	}
	return w.pattern
}

func endsWord(c byte) bool { return strings.IndexByte(" \t\r\n\f;|&,)}>", c) >= 0 }

// word reads at least one byte. At the start of a statement, an operator or a
// bracket ends the word: if($x), $x=1.
func (r *reader) word(atStart bool) word {
	if r.take("{") || r.take("@{") {
		return word{kind: block, posix: computed, pattern: computed, commands: r.nested('}')}
	}
	b := builder{word: word{known: true}}
	if strings.IndexByte(`$@('"`, r.rest[0]) >= 0 {
		b.kind = expression
	}
	for first := true; first || r.continuesWord(atStart, b.kind); first = false {
		r.part(&b, first)
	}
	return b.finish()
}

func (r *reader) continuesWord(atStart bool, k kind) bool {
	if r.rest == "" || strings.HasPrefix(r.rest, "`\n") {
		return false
	}
	if endsWord(r.rest[0]) || r.rest[0] == '{' {
		return false
	}
	isOperator := r.rest[0] == '=' || strings.HasPrefix(r.rest, "+=")
	isKeywordsBracket := k == bare && r.rest[0] == '('
	return !atStart || !isOperator && !isKeywordsBracket
}

// part reads one piece of a word.
func (r *reader) part(b *builder, first bool) {
	switch {
	case r.take("@'\n"), r.take("@'\r\n"):
		b.literal(r.skipPast("\n'@"))
	case r.take("@\"\n"), r.take("@\"\r\n"):
		r.expandable(b, "\n\"@")
	case r.take("'"):
		b.literal(r.skipPast("'"))
		for r.take("'") {
			b.literal("'" + r.skipPast("'"))
		}
	case r.take(`"`):
		r.expandable(b, `"`)
		for r.take(`"`) {
			b.literal(`"`)
			r.expandable(b, `"`)
		}
	case r.take("$("), r.take("@("), r.take("("):
		r.parentheses(b, first)
	case r.variable(b):
		r.members(b)
	case first && r.startsName('@'):
		r.rest = strings.TrimLeftFunc(r.rest[1:], isNameRune)
		b.splatted = true
		b.expansion(computed)
	case r.take("@{"): // in a word, as in stash@{0}
		b.literal("@{" + r.skipPast("}") + "}")
	case r.take("`"):
		b.literal(r.escaped())
	default:
		b.literal(r.character())
	}
}

func (r *reader) character() string {
	_, size := utf8.DecodeRuneInString(r.rest)
	character := r.rest[:size]
	r.rest = r.rest[size:]
	return character
}

// escaped returns the character that follows a backtick.
func (r *reader) escaped() string {
	switch {
	case r.take("n"):
		return "\n"
	case r.take("t"):
		return "\t"
	}
	return r.character()
}

// expandable reads the inside of a string in double quotes.
func (r *reader) expandable(b *builder, end string) {
	b.literal("")
	for r.rest != "" && !r.take(end) {
		switch {
		case r.take("`"):
			b.literal(r.escaped())
		case r.take("$("):
			r.parentheses(b, false)
		case r.variable(b): // it has been added to b
		default:
			b.literal(r.character())
		}
	}
}

// parentheses reads up to the closing one. Those that start a word may hold a list of items.
func (r *reader) parentheses(b *builder, first bool) {
	if first {
		b.loopVariable = r.loopVariable()
	}
	commands := r.nested(')')
	b.commands.WriteString(commands + "\n")
	b.expansion(`"$( ` + commands + "\n" + `)"`)
	if first {
		b.items = r.yielded
	}
}

// loopVariable reads the "$name in" of a foreach, if that comes next.
func (r *reader) loopVariable() string {
	ahead := reader{rest: strings.TrimLeft(r.rest, " \t")}
	var b builder
	if !ahead.variable(&b) {
		return ""
	}
	ahead.skipSpace()
	if len(ahead.rest) < len("in ") || !strings.EqualFold(ahead.rest[:len("in ")], "in ") {
		return ""
	}
	r.rest = ahead.rest[len("in "):]
	return b.variable
}
