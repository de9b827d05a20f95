package pi

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// replacement is one item of an edit, under the protocol's names.
type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// edits reads the replacements of a call, and respells them for script hooks:
// one as "old_string" and "new_string", and several as a list of those in "edits".
func (c call) edits() []replacement {
	input := c.e.Input
	var list []replacement
	add := func(o hooks.Object) {
		list = append(list, replacement{c.r.String(o, "oldText"), c.r.String(o, "newText")})
	}
	for _, item := range c.r.List(input, "edits") {
		add(c.r.AsObject(item, "an item of edits"))
	}
	if payload.Has(input, "oldText") { // as a transcript has it; before a call, pi moves it into the list
		add(input)
	}
	payload.Delete(input, "edits", "oldText", "newText", "old_string", "new_string", "replace_all")
	if len(list) == 1 {
		input.Set("old_string", list[0].Old)
		input.Set("new_string", list[0].New)
	} else {
		input.Set("edits", list)
	}
	return list
}

// nativeEdits is the inverse of edits. It reports false for what pi cannot do.
func nativeEdits(input hooks.Object) bool {
	var r payload.Reader
	var list []payload.Map
	add := func(o hooks.Object) {
		list = append(list, payload.Map{"oldText": r.String(o, "old_string"), "newText": r.String(o, "new_string")})
	}
	for _, item := range r.List(input, "edits") {
		add(r.AsObject(item, "an item of edits"))
	}
	if payload.Has(input, "old_string") {
		add(input)
	}
	replacesAll := input.Bool("replace_all")
	payload.Delete(input, "old_string", "new_string", "replace_all")
	input.Set("edits", list)
	return r.Err == nil && !replacesAll
}

// replaceAtOnce is the result of an edit. pi looks each text up in the file as
// it was, not as the earlier replacements have left it.
func replaceAtOnce(list []replacement) change.Result {
	return func(old string) (string, bool) {
		if strings.Contains(old, "\r") {
			return "", false // pi converts line endings on the way
		}
		byStart := map[int]replacement{}
		for _, r := range list {
			if r.Old == "" || strings.Count(old, r.Old) != 1 {
				return "", false
			}
			byStart[strings.Index(old, r.Old)] = r
		}
		var out strings.Builder
		done := 0
		for _, start := range slices.Sorted(maps.Keys(byStart)) {
			if start < done {
				return "", false // two texts overlap
			}
			out.WriteString(old[done:start] + byStart[start].New)
			done = start + len(byStart[start].Old)
		}
		return out.String() + old[done:], len(byStart) == len(list)
	}
}
