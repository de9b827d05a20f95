package report_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/report"
)

func TestEachRuleIsCappedAndWhatIsLeftOutIsNotGranted(t *testing.T) {
	ask := func(rule, reason, scope string) hooks.Verdict {
		return hooks.Verdict{Decision: hooks.Ask, Rule: rule, Reason: reason, Scope: scope}
	}
	var answer hooks.Answer
	for _, v := range []hooks.Verdict{
		ask("push", "a", "a"),
		ask("push", "a", "a"), // a repeat does not count
		ask("push", "b", "b"),
		ask("push", "c", "c"),
		ask("merge", "d", "d"),
	} {
		report.Add(&answer, v, 2)
	}
	want := []hooks.Verdict{ask("push", "a", "a"), ask("push", "b", ""), ask("merge", "d", "d")}
	if diff := cmp.Diff(want, answer.Verdicts); diff != "" {
		t.Error(diff)
	}
}
