package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/words"
)

// planLine is one thing that a plan says. Roots that would print the same line share it.
type planLine struct {
	// mark is a sign such as "+", or a word such as "note:".
	mark styled
	// noun says what kind of thing a change is about. Only a change has one.
	noun, text, detail string
	// isListed marks a short change that shares its line with a run of others like it.
	isListed bool
}

func changeLine(action install.Action, noun, text, detail string) planLine {
	return planLine{mark: markOf(action), noun: noun, text: text, detail: detail}
}

// linesOf returns all that a plan says below its heading.
func linesOf(p *install.Plan) (lines []planLine) {
	if p.From != "" && p.To != "" && p.From != p.To {
		lines = append(lines, planLine{mark: styled{plain, "from"}, text: p.From + " to " + p.To})
	}
	for _, h := range p.Hooks {
		for _, c := range h.Policies {
			lines = append(lines, changeLine(c.Action, "policy", c.Policy, h.Name))
		}
		if len(h.Policies) == 0 {
			lines = append(lines, changeLine(h.Action, "hook", h.Name, "on "+strings.Join(h.On, ", ")))
		}
	}
	for _, e := range p.Entries {
		line := changeLine(e.Action, e.DisplayNoun(), e.Label, e.Detail)
		isShort := e.Noun == stamp.NounHook || e.Noun == stamp.NounDenyRule
		line.isListed = isShort && e.Detail == ""
		lines = append(lines, line)
	}
	lines = append(lines, fileLines(p)...)
	for _, loosened := range p.Loosens {
		lines = append(lines, planLine{mark: styled{yellow, "loosens:"}, text: loosened})
	}
	for _, note := range p.Notes {
		lines = append(lines, planLine{mark: styled{cyan, "note:"}, text: note})
	}
	for _, reason := range p.Blocked[:min(len(p.Blocked), mostProblems)] {
		lines = append(lines, planLine{mark: styled{red, "blocked:"}, text: reason})
	}
	if more := len(p.Blocked) - mostProblems; more > 0 {
		text := fmt.Sprintf("%d more; --json lists all", more)
		lines = append(lines, planLine{mark: styled{plain, "and"}, text: text})
	}
	return lines
}

// fileLines lists the first files of each kind of change, so that thousands of one kind hide
// none of another. The files that every install has share one line when they come or go.
func fileLines(p *install.Plan) (lines []planLine) {
	type kind struct {
		action   install.Action
		state    stamp.State
		detailed bool
	}
	seen, more := map[kind]int{}, 0
	comesOrGoes := p.From == "" || p.To == ""
	for _, f := range p.Files {
		if comesOrGoes && f.Detail == "" && p.IsOwnFile(f.Path) {
			lines = append(lines, planLine{mark: markOf(f.Action), text: "the harness program and its list of hooks"})
			continue
		}
		k := kind{f.Action, f.State, f.Detail != ""}
		seen[k]++
		if seen[k] > mostFiles {
			more++
		} else {
			lines = append(lines, changeLine(f.Action, "file", f.Path, f.Detail))
		}
	}
	if more > 0 {
		text := words.Count(more, "more file") + "; --json lists all"
		lines = append(lines, planLine{mark: styled{plain, "  and"}, text: text})
	}
	return lines
}

func markOf(action install.Action) styled {
	switch action {
	case install.Add:
		return styled{green, "+"}
	case install.Remove:
		return styled{red, "-"}
	case install.Replace:
		return styled{red, "!"}
	case install.Keep:
		return styled{plain, "="}
	}
	return styled{yellow, "~"}
}

// lineGroup is the lines that the same roots have, given by their positions among the plans.
type lineGroup struct {
	roots []int
	lines []planLine
}

// groupLines sorts the lines of all plans by the roots that have them, the most widely shared first.
func groupLines(plans []*install.Plan) (groups []*lineGroup) {
	var all []planLine
	rootsOf := map[planLine][]int{}
	for i, p := range plans {
		for _, line := range linesOf(p) {
			if rootsOf[line] == nil {
				all = append(all, line)
			}
			rootsOf[line] = slices.Compact(append(rootsOf[line], i))
		}
	}
	for _, line := range all {
		at := slices.IndexFunc(groups, func(g *lineGroup) bool { return slices.Equal(g.roots, rootsOf[line]) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, &lineGroup{roots: rootsOf[line]})
		}
		groups[at].lines = append(groups[at].lines, line)
	}
	slices.SortStableFunc(groups, func(a, b *lineGroup) int { return len(b.roots) - len(a.roots) })
	return groups
}

// printPlans prints a heading for each root, and then each change once, with the roots that get it.
func (a *app) printPlans(m *install.Machine, plans []*install.Plan) {
	for _, p := range plans {
		a.out.prose("%s: %s", title(m, p.Place), p.Summary)
	}
	for _, group := range groupLines(plans) {
		if len(plans) > 1 {
			a.out.prose("\nIn %s:", styled{bold, namesOf(m, plans, group.roots)})
		}
		a.printLines(group.lines)
	}
	if len(plans) > 0 {
		a.out.line("")
	}
}

// namesOf names some of the roots: by its frontend alone, unless that has several.
func namesOf(m *install.Machine, plans []*install.Plan, chosen []int) string {
	var names []string
	for _, i := range chosen {
		hasTwin := slices.ContainsFunc(plans, func(p *install.Plan) bool {
			return p != plans[i] && p.Frontend == plans[i].Frontend
		})
		if hasTwin {
			names = append(names, title(m, plans[i].Place).text)
		} else {
			names = append(names, frontendTitle(plans[i].Frontend))
		}
	}
	return words.List(names)
}

func (a *app) printLines(lines []planLine) {
	const shortestList = 4
	for len(lines) > 0 {
		line, texts := lines[0], leadingList(lines)
		if len(texts) >= shortestList {
			a.out.prose("  %s %ss: %s", line.mark, line.noun, strings.Join(texts, ", "))
			lines = lines[len(texts):]
			continue
		}
		what := strings.TrimPrefix(line.noun+" "+line.text, " ")
		if line.detail == "" {
			a.out.prose("  %s %s", line.mark, what)
		} else {
			a.out.prose("  %s %s %s", line.mark, what, styled{faint, "(" + line.detail + ")"})
		}
		lines = lines[1:]
	}
}

// leadingList returns the texts of the first lines, for as long as they can share one line.
func leadingList(lines []planLine) (texts []string) {
	const longestList = 12
	first := lines[0]
	for _, line := range lines[:min(len(lines), longestList)] {
		if !line.isListed || line.noun != first.noun || line.mark != first.mark {
			break
		}
		texts = append(texts, line.text)
	}
	return texts
}
