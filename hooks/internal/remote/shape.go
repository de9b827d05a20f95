package remote

import (
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/pattern"
)

// tool is a row of the tables: a family of programs and what they can do.
type tool struct {
	// programs, valued and harmless are as in [pattern.Tool].
	programs, valued, harmless string
	// preview is the command or option that shows what would happen.
	preview string
	// The first shape that matches decides.
	shapes []shape
}

// shape is one use of a tool: a [pattern] for its arguments, the rule that stops it, and what it does.
// A shape without a rule is an exception, and passes.
type shape struct {
	rule          *hooks.Rule
	pattern, does string
}

// toolTables lists the tables in the order in which they are searched. Each
// shape in them needs a case in testdata.
func toolTables() [][]tool {
	return [][]tool{forges, registries, infrastructure, clouds, platforms, migrators, stores, volumes, systems}
}

func (c call) checkTables() finding {
	for _, table := range toolTables() {
		for i := range table {
			if f := table[i].check(c); f.rule != nil {
				return f
			}
		}
	}
	return finding{}
}

func (t *tool) read(c call) (pattern.Line, bool) {
	return pattern.Tool{Programs: t.programs, Valued: t.valued, Harmless: t.harmless}.Read(c.program, c.args)
}

func (t *tool) check(c call) finding {
	l, ok := t.read(c)
	if !ok {
		return finding{}
	}
	for _, s := range t.shapes {
		if !l.Matches(s.pattern) {
			continue
		}
		if s.rule == wipe && c.isThrowaway() {
			break
		}
		if s.rule == publish && c.publishesToLoopback() {
			break
		}
		return finding{s.rule, s.does, t.preview}
	}
	return finding{}
}
