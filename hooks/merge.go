package hooks

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// merge combines answers into one, and joins their texts. If two set the same field, the
// answer with the stronger decision wins, and among equals the first.
func merge(answers []Answer) Answer {
	var all Answer
	for _, a := range answers {
		all.Message = joinLines(all.Message, a.Message)
		all.Context = joinLines(all.Context, a.Context)
		all.Plain = joinLines(all.Plain, a.Plain)
		all.Halt = joinLines(all.Halt, a.Halt)
		all.Output = cmp.Or(all.Output, a.Output)
		if all.Input == nil {
			all.Input = a.Input
		}
		if a.Decision() > all.Decision() {
			all.Extra, all.Specific = union(a.Extra, all.Extra), union(a.Specific, all.Specific)
		} else {
			all.Extra, all.Specific = union(all.Extra, a.Extra), union(all.Specific, a.Specific)
		}
		for _, v := range a.Verdicts {
			all.Add(v)
		}
	}
	return all
}

// joinLines adds b to a as a new line, unless a has it already, as when a hook ran twice.
func joinLines(a, b string) string {
	switch {
	case a == "" || b == "":
		return a + b
	case strings.Contains("\n"+a+"\n", "\n"+b+"\n"):
		return a
	}
	return a + "\n" + b
}

// union returns the fields of both objects. Those of the first win, but the
// paths to watch add up.
func union(first, second Object) Object {
	if len(second) == 0 {
		return first
	}
	all := maps.Clone(second)
	maps.Copy(all, first)
	const watched = "watchPaths"
	var a, b []string
	if json.Unmarshal(first[watched], &a) == nil && json.Unmarshal(second[watched], &b) == nil && len(b) > 0 {
		all.Set(watched, slices.Concat(a, b))
	}
	return all
}
