package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// tool is a row of the tables: a family of programs and what they can do.
type tool struct {
	programs string
	// valued lists options that take the next word. A missing one hides no
	// subcommand, since the word after any option may be skipped; listing it
	// keeps its value from being taken for one.
	valued string
	// harmless lists options, besides [dryRuns], with which no shape applies.
	harmless string
	preview  string
	// The first shape that matches decides.
	shapes []shape
}

// shape is one use of a tool. Without a rule it is an exception that passes.
//
// Its pattern is terms separated by spaces, and a term is alternatives
// separated by "|", in which one "*" stands for any text:
//
//	state rm|push    the first operands; more may follow
//	... delete       any operands, then this one
//	$                no further operand
//	-v|--volumes     an option, anywhere; a letter also inside a cluster
//	--env=prod*      an option with such a value
//	!--list          the absence of an option
type shape struct {
	rule          *hooks.Rule
	pattern, does string
}

const dryRuns = "--help|-help|--version=|--dry-run|--dryrun|--dry_run|-dry-run|--dryRun|--what-if|--pretend"

func (c call) tabled() finding {
	for _, table := range [...][]tool{forges, registries, infrastructure, clouds, platforms, migrators, stores, volumes, systems} {
		for i := range table {
			if !list.Has(table[i].programs, c.program) {
				continue
			}
			if f := table[i].judge(c); f.rule != nil {
				return f
			}
		}
	}
	return finding{}
}

func (t *tool) judge(c call) finding {
	l := parseLine(c.args, t.valued)
	if l.has(dryRuns) || l.has(t.harmless) || len(c.args) > 0 && c.args[0].Is("help") {
		return finding{}
	}
	for _, s := range t.shapes {
		if !l.matches(s.pattern) {
			continue
		}
		if s.rule == wipe && c.inTestEnvironment() {
			break
		}
		return finding{s.rule, s.does, t.preview}
	}
	return finding{}
}

// inTestEnvironment reports that a framework is told to use its test database,
// which every test run rebuilds anyway.
func (c call) inTestEnvironment() bool {
	for inv := c.Invocation; inv != nil; inv = inv.Parent {
		if slices.ContainsFunc(inv.Assigns, func(a shell.Assign) bool { return list.Has("RAILS_ENV MIX_ENV", a.Name) && a.Value.Is("test") }) {
			return true
		}
	}
	return slices.ContainsFunc(c.args, func(w shell.Word) bool { return w.Is("RAILS_ENV=test") })
}

// line is a program's arguments, read without knowing all its options.
type line struct {
	operands []operand
	options  []option
}

type operand struct {
	text string
	// index is the place among the arguments.
	index int
	// doubtful marks a word that may be no operand: it follows an option, or is unknown.
	doubtful bool
}

type option struct {
	name string
	// value is what follows "=", or else the next word.
	value    string
	attached bool
}

func parseLine(args []shell.Word, valued string) (l line) {
	afterOption := false
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		if len(text) < 2 || text[0] != '-' {
			l.operands = append(l.operands, operand{text, i, afterOption || !args[i].Known && args[i].Prefix() == "" || strings.HasPrefix(text, "+")})
			afterOption = false
			continue
		}
		var o option
		o.name, o.value, o.attached = strings.Cut(text, "=")
		if len(text) <= maxCluster && list.Has(valued, text[:2]) && !list.Has(valued, text) {
			o = option{text[:2], text[2:], true}
		}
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

// has reports whether one of the options in a term is present and not switched off.
func (l line) has(term string) bool {
	for wanted := range strings.SplitSeq(term, "|") {
		if wanted != "" && slices.ContainsFunc(l.options, func(o option) bool { return o.is(wanted) }) {
			return true
		}
	}
	return false
}

// maxCluster tells a cluster of letters from a long option with one dash.
const maxCluster = len("-abcd")

func (o option) is(wanted string) bool {
	if name, value, ok := strings.Cut(wanted, "="); ok {
		return o.name == name && fits(value, o.value)
	}
	if o.attached && list.Has("false none 0", o.value) {
		return false
	}
	if len(wanted) == 2 && wanted != "-h" && len(o.name) <= maxCluster && o.name[1] != '-' {
		return strings.Contains(o.name[1:], wanted[1:])
	}
	return fits(wanted, o.name)
}

func (l line) matches(pattern string) bool {
	_, ok := l.match(pattern)
	return ok
}

// match also returns the index of the argument after the last operand matched.
func (l line) match(pattern string) (next int, ok bool) {
	var path []string
	for term := range strings.FieldsSeq(pattern) {
		switch {
		case term[0] == '-' && !l.has(term), term[0] == '!' && l.has(term[1:]):
			return 0, false
		case term[0] != '-' && term[0] != '!':
			path = append(path, term)
		}
	}
	return follow(path, l.operands[:min(len(l.operands), maxOperands)], 0)
}

// maxOperands bounds the search for a subcommand.
const maxOperands = 32

func follow(path []string, operands []operand, next int) (int, bool) {
	switch {
	case len(path) == 0:
		return next, true
	case path[0] == "$":
		return next, len(operands) == 0
	}
	skips := path[0] == "..."
	if skips {
		path = path[1:]
	}
	for i, o := range operands {
		if fits(path[0], o.text) {
			if end, ok := follow(path[1:], operands[i+1:], o.index+1); ok {
				return end, true
			}
		}
		if !skips && !o.doubtful {
			break
		}
	}
	return 0, false
}

// fits reports whether text is one of a term's alternatives.
func fits(term, text string) bool {
	for wanted := range strings.SplitSeq(term, "|") {
		before, after, wild := strings.Cut(wanted, "*")
		if rest, ok := strings.CutPrefix(text, before); ok && (rest == "" && !wild || wild && strings.HasSuffix(rest, after)) {
			return true
		}
	}
	return false
}
