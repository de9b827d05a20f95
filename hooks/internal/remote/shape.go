package remote

import (
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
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

// shape is one use of a tool, written as package [pattern] describes. Without
// a rule it is an exception that passes.
type shape struct {
	rule          *hooks.Rule
	pattern, does string
}

// toolTables lists the tables in the order in which they are searched. Each
// shape in them needs a case in testdata.
func toolTables() [][]tool {
	return [][]tool{forges, registries, infrastructure, clouds, platforms, migrators, stores, volumes, systems}
}

func (c call) tabled() finding {
	for _, table := range toolTables() {
		for i := range table {
			if f := table[i].check(c); f.rule != nil {
				return f
			}
		}
	}
	return finding{}
}

func (t *tool) check(c call) finding {
	l, ok := pattern.Tool{Programs: t.programs, Valued: t.valued, Harmless: t.harmless}.Read(c.program, c.args)
	if !ok {
		return finding{}
	}
	for _, s := range t.shapes {
		if !l.Matches(s.pattern) {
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
	selectsTest := func(a shell.Assign) bool { return list.Has("RAILS_ENV MIX_ENV", a.Name) && a.Value.Is("test") }
	for inv := c.Invocation; inv != nil; inv = inv.Parent {
		if slices.ContainsFunc(inv.Assigns, selectsTest) {
			return true
		}
	}
	return slices.ContainsFunc(c.args, func(w shell.Word) bool { return w.Is("RAILS_ENV=test") })
}
