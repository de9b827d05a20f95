package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/toolname"
	"github.com/hookharness/harness/hooks"
)

// matcherNotes warns of each hook and rule that waits for a tool which never
// comes. It is no error, since a frontend may have a tool that we do not know.
func matcherNotes(table *hooks.Table) (notes []string) {
	for _, h := range table.Hooks {
		var misses []toolname.Miss
		subject := "the matcher of " + h.Name
		switch {
		case h.Gate != nil:
			subject, misses = "the tools of "+h.Name, toolname.CheckGlobs(h.Gate.Tools)
		case h.Policies != nil:
			subject, misses = "the tools of "+h.Name, toolname.CheckGlobs(toolsOf(h.Policies))
		case h.IsScript() && slices.ContainsFunc(h.On, hooks.IsToolEvent):
			misses = toolname.CheckMatcher(h.Matcher, hasOnlyToolEvents(h))
		}
		for _, miss := range misses {
			advice := "check its spelling"
			if miss.Meant != "" {
				advice = fmt.Sprintf("did you mean %q?", miss.Meant)
			}
			note := fmt.Sprintf("in %s, %q matches no tool that harness knows; %s", subject, miss.Pattern, advice)
			notes = append(notes, note)
		}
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

// hasOnlyToolEvents reports whether the matcher can mean nothing but tools. On
// SessionStart, for one, it may name a source as well.
func hasOnlyToolEvents(h hooks.Hook) bool {
	return !slices.ContainsFunc(h.On, func(event string) bool { return !hooks.IsToolEvent(event) })
}
