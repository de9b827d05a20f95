package omp

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/stamp"
)

// shadowedRules finds permission rules of ours that the user's rules override, and the other way round.
func (in *inspection) shadowedRules() []frontend.Finding {
	own := in.layers[0].path
	var ours []pattern
	unseen := map[pattern]bool{}
	for _, e := range conf.Recorded(in.Root)[own].Entries {
		if p, ok := readPattern(e.Value); ok && e.Kind == stamp.Item {
			ours = append(ours, p)
			unseen[p] = true
		}
	}
	items, file := in.list("bash", "patterns")
	var inForce []rules.Rule
	for _, item := range items {
		if p, ok := readPattern(item); ok {
			inForce = append(inForce, rules.Rule{
				Decision: rules.Decision(p.Approval), Subjects: []permission.Glob{permission.ParseGlob(p.Match, false)},
				Text: p.Match, Source: file, Ours: unseen[p],
			})
			delete(unseen, p)
		}
	}
	ours = slices.DeleteFunc(ours, func(p pattern) bool { return !unseen[p] })
	if file != "" && file != own && len(ours) > 0 {
		return []frontend.Finding{{
			Code: "rule-shadowed",
			Problem: fmt.Sprintf("bash.patterns in %s replaces the whole list in %s, and with it harness's rule %q",
				file, own, ours[0].Match),
			Fix: "copy those rules to the top of the project's list, or remove that list",
		}}
	}
	return rules.Shadows(inForce, "above")
}

func readPattern(item json.RawMessage) (p pattern, ok bool) {
	ok = json.Unmarshal(item, &p) == nil && p.Match != "" && rules.Decision(p.Approval) != hooks.Pass
	return p, ok
}
