package rules

import (
	"maps"
	"slices"
	"strings"
)

// Index quickly finds the rules of a list that may overlap a given rule. It compares their stems, the
// literal text before the first wildcard: two rules can overlap only if one stem is a prefix of the
// other.
type Index struct {
	rules []Rule
	// byStem maps a stem to positions in rules. stems has the same keys, sorted.
	byStem map[string][]int
	stems  []string
}

// NewIndex indexes those of the rules that keep approves.
func NewIndex(rules []Rule, keep func(Rule) bool) Index {
	x := Index{rules: rules, byStem: map[string][]int{}}
	for i, r := range rules {
		if keep(r) {
			stem := r.stem()
			x.byStem[stem] = append(x.byStem[stem], i)
		}
	}
	x.stems = slices.Sorted(maps.Keys(x.byStem))
	return x
}

// stem is the text that begins every call that r matches: a tool, a NUL and a subject.
func (r Rule) stem() string {
	tool := literalStart(r.Tool)
	if len(tool) < len(r.Tool) || len(r.Subjects) == 0 {
		return string(tool)
	}
	common := literalStart(r.Subjects[0])
	for _, subject := range r.Subjects[1:] {
		n := 0
		for n < min(len(common), len(subject)) && common[n] == subject[n] {
			n++
		}
		common = common[:n]
	}
	return string(tool) + "\x00" + string(common)
}

// literalStart returns what a glob has before its first wildcard.
func literalStart(glob []rune) []rune {
	if i := slices.IndexFunc(glob, func(r rune) bool { return r < 0 }); i >= 0 {
		return glob[:i]
	}
	return glob
}

// wider returns the positions of the rules whose stem is a prefix of the given one, in any order.
func (x Index) wider(stem string) (found []int) {
	for n := range len(stem) + 1 {
		found = append(found, x.byStem[stem[:n]]...)
	}
	return found
}

// FirstCovering returns the position of the first rule that covers r, or else the length of the list.
func (x Index) FirstCovering(r Rule) int {
	first := len(x.rules)
	for _, i := range x.wider(r.stem()) {
		if i < first && x.rules[i].Covers(r) {
			first = i
		}
	}
	return first
}

// Overlapping returns the positions of the rules that overlap r, in order.
func (x Index) Overlapping(r Rule) []int {
	stem := r.stem()
	found := x.wider(stem)
	from, exact := slices.BinarySearch(x.stems, stem)
	if exact {
		from++
	}
	for _, narrower := range x.stems[from:] {
		if !strings.HasPrefix(narrower, stem) {
			break
		}
		found = append(found, x.byStem[narrower]...)
	}
	found = slices.DeleteFunc(found, func(i int) bool { return !x.rules[i].Overlaps(r) })
	slices.Sort(found)
	return found
}
