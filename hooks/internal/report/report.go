// Package report collects a guard's verdicts, so that a long command line
// does not get a longer answer.
package report

import "github.com/hookharness/harness/hooks"

// Add adds v to answer, unless answer already has perRule verdicts of v's rule. In that case the rule's last
// verdict loses its scope, because an approval must not be remembered for a call that the user has seen
// only part of. Each decision is counted separately, so that verdicts which an exception has lifted
// cannot crowd out those which it has not.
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
