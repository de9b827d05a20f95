package rules

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
)

func TestTheIndexFindsWhatASearchWould(t *testing.T) {
	parse := func(s string) permission.Glob { return permission.ParseGlob(s, true) }
	glob := rapid.Map(rapid.StringMatching(`[ab*?]{0,3}`), parse)
	rule := rapid.Custom(func(t *rapid.T) Rule {
		return Rule{Tool: glob.Draw(t, "tool"), Subjects: rapid.SliceOfN(glob, 1, 2).Draw(t, "subjects")}
	})
	rapid.Check(t, func(t *rapid.T) {
		all, r := rapid.SliceOf(rule).Draw(t, "rules"), rule.Draw(t, "rule")
		var overlapping []int
		covering := len(all)
		for i, o := range all {
			if o.Overlaps(r) {
				overlapping = append(overlapping, i)
			}
			if o.Covers(r) {
				covering = min(covering, i)
			}
		}
		x := NewIndex(all, func(Rule) bool { return true })
		if !slices.Equal(x.Overlapping(r), overlapping) || x.FirstCovering(r) != covering {
			t.Fatalf("got %v and %d, want %v and %d", x.Overlapping(r), x.FirstCovering(r), overlapping, covering)
		}
	})
}

func TestShadowsGrowInLineWithRules(t *testing.T) {
	allocations := func(n int) float64 {
		var all []Rule
		for i := range n {
			subject := permission.ParseGlob(fmt.Sprintf("run%d *", i/2), false)
			all = append(all, Rule{Decision: hooks.Allow, Subjects: []permission.Glob{subject}, Ours: true})
			if i%2 == 1 {
				all[i].Decision, all[i].Ours = hooks.Deny, false
			}
		}
		if found := Shadows(all, "above"); len(found) != n/2 {
			t.Fatalf("%d findings in %d rules", len(found), n)
		}
		return testing.AllocsPerRun(1, func() { Shadows(all, "above") })
	}
	if few, many := allocations(200), allocations(2000); many > 12*few {
		t.Errorf("200 rules make %v allocations, and 2,000 make %v", few, many)
	}
}
