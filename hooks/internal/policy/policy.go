// Package policy checks calls against the policies of a table: the rules that
// have no script, and the exceptions to built-in rules. It starts no process.
package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/internal/report"
)

// verdictsPerPattern is how often one pattern is cited for one call.
const verdictsPerPattern = 4

// Hook returns the hook that runs a row of policies.
func Hook(name string) hooks.Builtin {
	return hooks.Builtin{
		Name:      name,
		Summary:   "Checks calls against the policies in a config or a bundle",
		OnFailure: hooks.Ask,
		Blind:     true, // run decides itself, so that a row with only exceptions passes an unreadable event
		Run:       run,
	}
}

// evaluation is the state of one row while it checks one call.
type evaluation struct {
	locator
	answer hooks.Answer
	// commands and changes are what the call would run, and do to files.
	commands []command
	changes  []change
}

func run(call *hooks.Call) (hooks.Answer, error) {
	row := call.Hook.Policies
	if row == nil || len(row.Limits) == 0 {
		return hooks.Answer{}, nil
	}
	if call.Err != nil {
		return hooks.Answer{}, call.Err
	}
	e := &evaluation{locator: locator{Resolver: &place.Resolver{}, call: call, project: call.Hook.Project}}
	e.findCommands()
	changesFound, readsLine := false, false
	for _, line := range row.Limits {
		p := hooks.ParsePolicy(line)
		readsLine = readsLine || p.Selector != hooks.ByTools
		if p.Selector == hooks.ByPaths && !changesFound {
			e.findChanges()
			changesFound = true
		}
		for pattern := range strings.SplitSeq(p.Patterns, "\n") {
			e.check(p, pattern)
		}
	}
	if readsLine && call.Command != "" {
		return e.answer, errors.Join(call.Shell().Err, e.Err())
	}
	return e.answer, e.Err()
}

func (e *evaluation) check(p hooks.Policy, pattern string) {
	switch p.Selector {
	case hooks.ByCommand:
		e.checkCommands(p, pattern)
	case hooks.ByPaths:
		e.checkChanges(p, pattern)
	case hooks.ByTools:
		if takesTool(pattern, e.call.Event) && e.mayBeIn(p.In, locationsOf(e.call)) {
			e.report(p, pattern, "The tool "+e.call.Tool)
		}
	}
}

func (e *evaluation) checkCommands(p hooks.Policy, pattern string) {
	for _, c := range e.commands {
		if !takesCommand(pattern, c.Invocation, false) || !e.mayBeIn(p.In, e.dirsOf(c.script, c.Invocation)) {
			continue
		}
		cited := p
		if c.isGuess {
			cited.Decision = hooks.Ask
		}
		source, _, _ := strings.Cut(c.Source, "\n")
		e.report(cited, pattern, fmt.Sprintf("`%.160s`", source))
	}
}

// report cites a pattern as the rule, so that the log can count by it.
func (e *evaluation) report(p hooks.Policy, pattern, subject string) {
	finding := "is not allowed here."
	if p.Decision == hooks.Ask {
		finding = "needs approval."
	}
	rule := hooks.Rule{ID: string(p.Selector) + " " + pattern, Decision: p.Decision}
	v := rule.Verdict("%s", strings.TrimSpace(subject+" "+finding+" "+p.Message))
	report.Add(&e.answer, v, verdictsPerPattern)
}

// takesTool matches a tool under any of its names. A server's name stands for
// all of its tools, and Bash for each tool that runs a command line.
func takesTool(pattern string, e *hooks.Event) bool {
	if strings.HasPrefix(pattern, "mcp__") && strings.HasPrefix(e.Tool, pattern+"__") {
		return true
	}
	if pattern == "Bash" && e.Command != "" {
		return true
	}
	matches := func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	return slices.ContainsFunc(hooks.NamesOf(e.Tool), matches)
}
