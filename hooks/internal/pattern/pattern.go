// Package pattern matches a program's arguments against a short description,
// without knowing all of the program's options. It holds no rules.
//
// A pattern is terms separated by spaces, and a term is alternatives separated
// by "|", in which one "*" matches any text:
//
//	state rm|push    the first operands; more may follow
//	... delete       any operands, then this one
//	$                no further operand
//	-v|--volumes     an option, anywhere; a letter also inside a cluster
//	--env=prod*      an option with such a value
//	!--list          the absence of an option
//
// Any text is a valid pattern, and the empty one matches every line.
package pattern

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// DryRuns is the term for the options with which any program changes nothing.
const DryRuns = "--help|-help|--version=|--dry-run|--dryrun|--dry_run|-dry-run|--dryRun|--what-if|--pretend"

// maxOperands bounds the search for a subcommand.
const maxOperands = 32

// Tool is a row that describes a family of programs.
type Tool struct {
	// Programs lists their names.
	Programs string
	// Valued lists options that take the next word. A missing one hides no
	// subcommand, since the word after any option may be skipped; listing it
	// keeps its value from being taken for one.
	Valued string
	// Harmless is a term for the options, besides [DryRuns], with which the
	// program changes nothing.
	Harmless string
}

// Read parses a command. It reports false for another program, a dry run and
// a request for help.
func (t Tool) Read(program string, args []shell.Word) (Line, bool) {
	if !list.Has(t.Programs, program) {
		return Line{}, false
	}
	line := Parse(args, t.Valued)
	asksForHelp := len(args) > 0 && args[0].Is("help")
	harmless := line.Has(DryRuns) || line.Has(t.Harmless)
	return line, !asksForHelp && !harmless
}

// Matches reports whether the line fits a pattern.
func (l Line) Matches(pattern string) bool {
	_, ok := l.Match(pattern)
	return ok
}

// Match also returns the index of the argument after the last operand matched.
func (l Line) Match(pattern string) (next int, ok bool) {
	var path []string
	for term := range strings.FieldsSeq(pattern) {
		switch term[0] {
		case '-':
			if !l.Has(term) {
				return 0, false
			}
		case '!':
			if l.Has(term[1:]) {
				return 0, false
			}
		default:
			path = append(path, term)
		}
	}
	return follow(path, l.Operands[:min(len(l.Operands), maxOperands)], 0)
}

func follow(path []string, operands []Operand, next int) (int, bool) {
	skips := len(path) > 0 && path[0] == "..."
	if skips {
		path = path[1:]
	}
	switch {
	case len(path) == 0:
		return next, true
	case path[0] == "$":
		return next, skips || len(operands) == 0
	}
	for i, o := range operands {
		if Fits(path[0], o.Text) {
			if end, ok := follow(path[1:], operands[i+1:], o.Index+1); ok {
				return end, true
			}
		}
		if !skips && !o.Doubtful {
			break
		}
	}
	return 0, false
}

// Fits reports whether text is one of a term's alternatives.
func Fits(term, text string) bool {
	for wanted := range strings.SplitSeq(term, "|") {
		before, after, wild := strings.Cut(wanted, "*")
		if !wild && text == wanted {
			return true
		}
		rest, starts := strings.CutPrefix(text, before)
		if wild && starts && strings.HasSuffix(rest, after) {
			return true
		}
	}
	return false
}
