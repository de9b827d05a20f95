package rules

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
)

// Rule is a permission rule in a frontend's settings.
type Rule struct {
	Decision hooks.Decision
	// Tool matches the names of tools, and any of Subjects what they are called on.
	Tool     permission.Glob
	Subjects []permission.Glob
	// Text is the pattern as it is written, and Source where.
	Text, Source string
	Ours         bool
}

// Overlaps reports whether some call matches both rules.
func (r Rule) Overlaps(o Rule) bool {
	return r.Tool.Overlaps(o.Tool) && slices.ContainsFunc(o.Subjects, func(s permission.Glob) bool {
		return slices.ContainsFunc(r.Subjects, s.Overlaps)
	})
}

// Covers reports whether r is known to match every call that o does.
func (r Rule) Covers(o Rule) bool {
	if !r.Tool.Covers(o.Tool) {
		return false
	}
	for _, subject := range o.Subjects {
		if !slices.ContainsFunc(r.Subjects, func(g permission.Glob) bool { return g.Covers(subject) }) {
			return false
		}
	}
	return true
}

func (r Rule) String() string {
	return fmt.Sprintf("the %s rule %q in %s", r.Decision, r.Text, r.Source)
}

// Shadows finds permission rules that override stricter ones: a rule of the user's that overrides one
// of ours, or one of ours that overrides a deny of theirs. inForce is in order of precedence, highest
// first. ahead says where in the frontend's file a rule has precedence: "above" or "below".
func Shadows(inForce []Rule, ahead string) []frontend.Finding {
	var findings []frontend.Finding
	all := NewIndex(inForce, func(Rule) bool { return true })
	ours := NewIndex(inForce, func(r Rule) bool { return r.Ours })
	theirDenies := NewIndex(inForce, func(r Rule) bool { return !r.Ours && r.Decision == hooks.Deny })
	// A rule that an earlier one covers decides nothing.
	coveredFrom := make([]int, len(inForce))
	for i, r := range inForce {
		coveredFrom[i] = all.FirstCovering(r)
	}
	for i, winner := range inForce {
		if winner.Decision >= hooks.Deny || coveredFrom[i] < i {
			continue
		}
		losers := ours
		if winner.Ours {
			losers = theirDenies
		}
		for _, j := range losers.Overlapping(winner) {
			if j > i && winner.Decision < inForce[j].Decision && coveredFrom[j] >= i {
				findings = append(findings, shadow(winner, inForce[j], ahead))
				break
			}
		}
	}
	return findings
}

func shadow(winner, loser Rule, ahead string) frontend.Finding {
	if winner.Ours {
		return frontend.Finding{
			Code: "deny-shadowed",
			Problem: fmt.Sprintf("%s, which harness added, overrides your deny rule %q in %s",
				winner, loser.Text, loser.Source),
			Fix: fmt.Sprintf("move your rule %s it, "+
				"or add the proposed rule to settings.skip in harness's config", ahead),
		}
	}
	fix := "narrow or remove that rule"
	// The frontend fixes the order of its config files, so moving a rule helps only within one file.
	if winner.Source == loser.Source {
		fix = fmt.Sprintf("narrow or remove that rule, or put harness's rules %s it", ahead)
	}
	return frontend.Finding{
		Code:    "rule-shadowed",
		Problem: fmt.Sprintf("%s overrides harness's %s rule %q", winner, loser.Decision, loser.Text),
		Fix:     fix,
	}
}
