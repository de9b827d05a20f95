package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/toolname"
	"github.com/hookharness/harness/hooks"
)

// scriptNotes warns of each script hook that the target cannot run as its manifest asks, because the
// frontend lacks an event or allows less time.
func (s *Set) scriptNotes(b *Bundle, t Target) (notes []string) {
	for _, spec := range b.manifest.Hooks {
		if spec.Run == hooks.RunBuiltin || !s.Enabled(spec.Name) || !spec.Frontends.covers(t.Frontend) {
			continue
		}
		lost := slices.DeleteFunc(slices.Clone(spec.On), func(e string) bool { return slices.Contains(t.Events, e) })
		if len(lost) > 0 {
			notes = append(notes, fmt.Sprintf("%s does not run on %s: this frontend has no such event",
				spec.Name, strings.Join(lost, ", ")))
		}
		if limit := t.MaxDeadline.Seconds(); limit > 0 && spec.Timeout > limit && len(lost) < len(spec.On) {
			notes = append(notes, fmt.Sprintf("%s times out after %v s, not %v: that is this frontend's limit",
				spec.Name, limit, spec.Timeout))
		}
	}
	return notes
}

// leftOutNote lists, in one note, the parts of the bundles that the frontend does not support.
func leftOutNote(all []Contents) []string {
	var clauses []string
	for _, c := range all {
		var kinds []string
		for _, part := range c.LeftOut {
			if !slices.Contains(kinds, part.Kind) {
				kinds = append(kinds, part.Kind)
			}
		}
		if len(kinds) > 0 {
			clauses = append(clauses, fmt.Sprintf("%s (%s)", c.Bundle, strings.Join(kinds, ", ")))
		}
	}
	if len(clauses) == 0 {
		return nil
	}
	return []string{"this frontend does not support parts of " + strings.Join(clauses, ", ") + "; --json lists them"}
}

// matcherNotes warns of each hook, rule script and policy that names an unknown tool. It is not an
// error, since a frontend may have a tool that harness does not know.
func matcherNotes(table *hooks.Table) (notes []string) {
	for _, h := range table.Hooks {
		switch {
		case h.Gate != nil:
			notes = append(notes, notesOnTools(h.Name, h.Gate.Tools)...)
		case h.Policies != nil:
			notes = append(notes, notesOnTools(h.Name, toolsOf(h.Policies))...)
		case h.IsScript():
			notes = append(notes, notesOnMatcher(h.Name, h.Matcher, h.On...)...)
		}
	}
	return notes
}

func notesOnTools(name string, globs []string) (notes []string) {
	return missNotes("the tools of "+name, toolname.CheckGlobs(globs))
}

func notesOnMatcher(name, matcher string, events ...string) (notes []string) {
	if !slices.ContainsFunc(events, hooks.IsToolEvent) {
		return nil
	}
	return missNotes("the matcher of "+name, toolname.CheckMatcher(matcher, areAllToolEvents(events)))
}

func missNotes(subject string, misses []toolname.Miss) (notes []string) {
	for _, miss := range misses {
		advice := "check its spelling"
		if miss.Meant != "" {
			advice = fmt.Sprintf("did you mean %q?", miss.Meant)
		}
		note := fmt.Sprintf("in %s, %q matches no tool that harness knows; %s", subject, miss.Pattern, advice)
		notes = append(notes, note)
	}
	return notes
}

func toolsOf(policies *hooks.Policies) (tools []string) {
	for _, line := range policies.Limits {
		if p := hooks.ParsePolicy(line); p.Selector == hooks.ByTools {
			tools = append(tools, strings.Split(p.Patterns, "\n")...)
		}
	}
	return tools
}

// areAllToolEvents reports whether a matcher on these events can mean nothing but tools. On
// SessionStart, for one, it may name a source as well.
func areAllToolEvents(events []string) bool {
	return !slices.ContainsFunc(events, func(event string) bool { return !hooks.IsToolEvent(event) })
}
