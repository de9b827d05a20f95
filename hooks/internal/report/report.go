// Package report collects a guard's verdicts, so that a long command line
// does not get a longer answer.
package report

import "github.com/hookharness/harness/hooks"

// Add adds v to answer, unless that already cites v's rule perRule times. The
// rule's last verdict then loses its scope, since an approval must not be
// remembered for a call of which a part was never shown. Each decision is counted
// by itself, so that what an exception lifts crowds out nothing that it does not.
func Add(answer *hooks.Answer, v hooks.Verdict, perRule int) {
	cited := 0
	var last *hooks.Verdict
	for i := range answer.Verdicts {
		if answer.Verdicts[i].Rule == v.Rule && answer.Verdicts[i].Decision == v.Decision {
			cited++
			last = &answer.Verdicts[i]
		}
	}
	if last == nil || cited < perRule {
		answer.Add(v)
		return
	}
	last.Scope = ""
}
