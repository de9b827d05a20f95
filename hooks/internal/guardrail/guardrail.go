// Package guardrail is the hook that stops what cannot be undone, and stays
// silent on everything else.
//
// It has four layers, cheapest first. A read-only command is passed without a
// look at the disk. Rules hold a shape, such as a delete, against the class of
// its target, and in the workspace look at what would really be lost. What the
// text cannot settle goes to the judge, if there is one. The rest is the user's
// to decide.
package guardrail

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/internal/policy"
	"github.com/hookharness/harness/hooks/internal/report"
	"github.com/hookharness/harness/hooks/internal/secret"
	"github.com/hookharness/harness/hooks/judge"
	"github.com/hookharness/harness/hooks/shell"
)

const (
	// lookTime bounds all looking at what one call would lose.
	lookTime = 3 * time.Second
	// verdictsPerRule is how often one rule is cited for one call.
	verdictsPerRule = 4
)

// Hook returns the guardrail.
func Hook() hooks.Builtin {
	return hooks.Builtin{
		Name:      "guardrail",
		Summary:   "Refuses the catastrophic, and asks before what cannot be undone or leaves the machine",
		Rules:     rules(),
		OnFailure: hooks.Ask,
		Judged:    true,
		Run:       run,
	}
}

// evaluation is the state of the guardrail while it checks one call.
type evaluation struct {
	place.Resolver
	call *hooks.Call

	answer hooks.Answer
	// doubts are the verdicts of the ambiguous band.
	doubts hooks.Answer
	err    error

	// look ends when the time for looking has run out.
	look    context.Context
	where   *places
	earlier earlier
	// line holds the command that is being checked.
	line *shell.Script
	// cause is what a verdict would be about, for the exceptions.
	cause policy.Cause
	// fetched and secrets keep what is known of pipelines, so that each is walked once.
	fetched map[*shell.Invocation]bool
	secrets *secret.Line
	// committed keeps what git said of the files with a secret's name.
	committed map[string]bool
	// guessing is set while what is checked may not be what will happen.
	guessing bool
	// scripts names the script files that are being read, outermost first.
	scripts []string
	// scriptsRead counts all that were read, and codeDepth the programs that run one another.
	scriptsRead, codeDepth int
}

func run(call *hooks.Call) (hooks.Answer, error) {
	look, cancel := context.WithTimeout(call.Context, lookTime)
	defer cancel()
	r := &evaluation{call: call, look: look, fetched: map[*shell.Invocation]bool{}}
	r.secrets = secret.NewLine(call.Host.Home, secretDisk{r})
	if call.Command != "" {
		r.script(call.Shell())
	}
	r.tool()
	r.resolveDoubts()
	return r.answer, errors.Join(r.err, r.Err())
}

// resolveDoubts consults the judge only if its answer can matter.
func (r *evaluation) resolveDoubts() {
	var open []hooks.Verdict
	for _, v := range r.doubts.Verdicts {
		if r.call.Table.Overrides(v.Rule) {
			r.answer.Add(v)
		} else {
			open = append(open, v)
		}
	}
	if len(open) > 0 && !slices.ContainsFunc(r.answer.Verdicts, func(v hooks.Verdict) bool { return v.Fixed }) {
		open = judge.Review(r.call, open)
	}
	r.answer.Verdicts = append(r.answer.Verdicts, open...)
}

func (r *evaluation) report(rule hooks.Rule, format string, args ...any) {
	r.add(rule.Verdict(format, args...))
}

// authorize reports a call whose approval holds for the same scope until the
// user's next input.
func (r *evaluation) authorize(scope string, v hooks.Verdict) {
	v.Scope = scope
	r.add(v)
}

func (r *evaluation) add(verdicts ...hooks.Verdict) {
	for _, v := range verdicts {
		v = policy.Except(r.call, r.softened(v), r.cause)
		if len(r.scripts) > 0 {
			// The script may change under the same command line.
			v.Reason, v.Scope = "In "+r.scripts[len(r.scripts)-1]+": "+v.Reason, ""
		}
		report.Add(&r.answer, v, verdictsPerRule)
	}
}

// doubt reports what the text cannot settle. A script file has none: nearly
// every one computes its paths, and only what it plainly does counts.
func (r *evaluation) doubt(rule hooks.Rule, format string, args ...any) {
	if len(r.scripts) > 0 {
		return
	}
	v := policy.Except(r.call, rule.Verdict(format, args...), r.cause)
	if v.Exception != "" {
		report.Add(&r.answer, v, verdictsPerRule) // the judge has nothing to add
		return
	}
	report.Add(&r.doubts, v, verdictsPerRule)
}
