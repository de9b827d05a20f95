package pattern

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// maxCluster tells a cluster of letters from a long option with one dash.
const maxCluster = len("-abcd")

// Line is a program's arguments, sorted into operands and options.
type Line struct {
	Operands []Operand
	options  []option
}

// Operand is an argument that does not start with a dash.
type Operand struct {
	Text string
	// Index is its position among the arguments.
	Index int
	// Doubtful marks a word that may be no operand: it follows an option, or is unknown.
	Doubtful bool
}

type option struct {
	name string
	// value is what follows "=", or else the next word.
	value    string
	attached bool
}

// Parse sorts arguments. The options in valued take the next word, as in [Tool].
func Parse(args []shell.Word, valued string) (l Line) {
	afterOption := false
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		if len(text) < 2 || text[0] != '-' {
			l.Operands = append(l.Operands, Operand{text, i, afterOption || isDoubtful(args[i])})
			afterOption = false
			continue
		}
		o := parseOption(text, valued)
		afterOption = !o.attached && text != "--"
		if afterOption && i+1 < len(args) && !strings.HasPrefix(args[i+1].Text, "-") {
			o.value = args[i+1].Text
		}
		if afterOption && list.Has(valued, o.name) {
			i, afterOption = i+1, false
		}
		l.options = append(l.options, o)
	}
	return l
}

// Append adds arguments whose syntax is known, such as those after a subcommand. An option's
// value is then never taken for an option or an operand. first is the index of args[0].
func (l *Line) Append(args []shell.Word, first int, syntax shell.Syntax) {
	afterOption, afterDashes := false, false
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		switch {
		case afterDashes || len(args[i].Prefix()) < 2 || text[0] != '-':
			l.Operands = append(l.Operands, Operand{text, first + i, afterOption || isDoubtful(args[i])})
			afterOption = false
		case text == "--":
			l.options = append(l.options, option{name: text})
			afterOption, afterDashes = false, true
		default:
			var tookNext bool
			tookNext, afterOption = l.appendOptions(args[i:], syntax)
			if tookNext {
				i++
			}
		}
	}
}

// appendOptions adds the options in args[0]. It reports whether the last of them took
// the next word, or else may take it, since the syntax need not list every option.
func (l *Line) appendOptions(args []shell.Word, syntax shell.Syntax) (tookNext, mayTakeNext bool) {
	next := ""
	if len(args) > 1 {
		next = args[1].Text
	}
	// An ordinary word stands in for the next one, to see whether that is a value.
	parsed := syntax.Parse([]shell.Word{args[0], shell.Literal("next")})
	tookNext = len(parsed.Operands) == 0
	for i, opt := range parsed.List {
		o := option{name: opt.Name, value: opt.Value.Text}
		o.attached = opt.HasValue && !tookNext && strings.HasPrefix(opt.Name, "--")
		isLast := i == len(parsed.List)-1
		mayTakeNext = isLast && !opt.HasValue && !strings.HasPrefix(next, "-")
		if isLast && tookNext || mayTakeNext {
			o.value = next
		}
		l.options = append(l.options, o)
	}
	return tookNext, mayTakeNext
}

// isDoubtful reports whether a word may be an option although it does not start with a dash.
func isDoubtful(w shell.Word) bool {
	unknown := !w.Known && w.Prefix() == ""
	return unknown || strings.HasPrefix(w.Text, "+")
}

func parseOption(text, valued string) option {
	if len(text) <= maxCluster && list.Has(valued, text[:2]) && !list.Has(valued, text) {
		return option{text[:2], text[2:], true}
	}
	name, value, attached := strings.Cut(text, "=")
	return option{name, value, attached}
}

// Has reports whether one of the options in a term is present and not switched off.
func (l Line) Has(term string) bool {
	for wanted := range strings.SplitSeq(term, "|") {
		if wanted != "" && slices.ContainsFunc(l.options, func(o option) bool { return o.is(wanted) }) {
			return true
		}
	}
	return false
}

func (o option) is(wanted string) bool {
	if name, value, ok := strings.Cut(wanted, "="); ok {
		return o.name == name && Fits(value, o.value)
	}
	if o.attached && list.Has("false none 0", o.value) {
		return false
	}
	wantsLetter := len(wanted) == 2 && wanted != "-h"
	isCluster := len(o.name) <= maxCluster && !strings.HasPrefix(o.name, "--")
	if wantsLetter && isCluster {
		return strings.Contains(o.name[1:], wanted[1:])
	}
	return Fits(wanted, o.name)
}
