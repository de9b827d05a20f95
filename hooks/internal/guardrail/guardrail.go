// Package guardrail is the hook that stops what cannot be undone, and stays
// silent on everything else.
//
// It works in four steps, cheapest first. A read-only command passes without
// touching the disk. Any other is checked by what it does and by the class of
// path that it does it to; in the workspace, git is asked what would really be
// lost. What the command's text cannot settle goes to the judge, if there is
// one. The user is asked about the rest.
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
	// inspectTimeout bounds the time that one call may spend on inspecting files and repositories.
	inspectTimeout = 3 * time.Second
	// verdictsPerRule is how often one rule is cited for one call.
	verdictsPerRule = 4
)

// Hook returns the guardrail.
func Hook() hooks.Builtin {
	return hooks.Builtin{
		Name: "guardrail",
		Summary: "Refuses catastrophic commands, " +
			"and asks before those that cannot be undone or that affect other machines",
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
	// unclear holds the asks that the call's text cannot settle. The judge may clear them.
	unclear hooks.Answer
	err     error

	// inspectCtx ends when the time for inspecting files and repositories has run out.
	inspectCtx context.Context
	// located caches the result of the method locations.
	located *locations
	earlier earlierEffects
	// line holds the command that is being checked.
	line *shell.Script
	// cause is what a verdict would be about, for the exceptions.
	cause policy.Cause
	// fetched and secrets cache what is known of pipelines, so that each is walked once.
	fetched map[*shell.Invocation]bool
	secrets *secret.Line
	// committed caches the answers of isCommitted.
	committed map[string]bool
	// guessing is set while what is checked may not be what will happen.
	guessing bool
	// scripts names the script files that are being read, outermost first.
	scripts []string
	// scriptsRead counts the script files that were read. codeDepth is how deeply inline programs are nested.
	scriptsRead, codeDepth int
}

func run(call *hooks.Call) (hooks.Answer, error) {
	inspectCtx, cancel := context.WithTimeout(call.Context, inspectTimeout)
	defer cancel()
	e := &evaluation{call: call, inspectCtx: inspectCtx, fetched: map[*shell.Invocation]bool{}}
	e.secrets = secret.NewLine(call.Host.Home, secretDisk{e})
	if call.Command != "" {
		e.checkScript(call.Shell())
	}
	e.checkTool()
	e.resolveUnclear()
	return e.answer, errors.Join(e.err, e.Err())
}

// resolveUnclear adds the unclear verdicts to the answer. It consults the judge only if that can change
// the outcome: not for a rule that the config overrides, and not if the call is refused anyway.
func (e *evaluation) resolveUnclear() {
	var open []hooks.Verdict
	for _, v := range e.unclear.Verdicts {
		if e.call.Table.Overrides(v.Rule) {
			e.answer.Add(v)
		} else {
			open = append(open, v)
		}
	}
	if len(open) > 0 && !slices.ContainsFunc(e.answer.Verdicts, func(v hooks.Verdict) bool { return v.Fixed }) {
		open = judge.Review(e.call, open)
	}
	e.answer.Verdicts = append(e.answer.Verdicts, open...)
}

// about marks what is reported next as a change to a file, until the returned function is called.
// A repository's config can lift it only if the file is the repository's own.
func (e *evaluation) about(file string) (done func()) {
	before := e.cause.File
	e.cause.File = file
	return func() { e.cause.File = before }
}

func (e *evaluation) report(rule hooks.Rule, format string, args ...any) {
	e.add(rule.Verdict(format, args...))
}

// addScoped adds a verdict with a scope. Once the user approves it, calls with the same scope pass until
// the user's next message.
func (e *evaluation) addScoped(scope string, v hooks.Verdict) {
	v.Scope = scope
	e.add(v)
}

func (e *evaluation) add(verdicts ...hooks.Verdict) {
	for _, v := range verdicts {
		v = policy.Except(e.call, e.softenGuess(v), e.cause)
		if len(e.scripts) > 0 {
			// The script may change under the same command line.
			v.Reason, v.Scope = "In "+e.scripts[len(e.scripts)-1]+": "+v.Reason, ""
		}
		report.Add(&e.answer, v, verdictsPerRule)
	}
}

// reportUnclear reports what the call's text cannot settle. It reports nothing in a script file, because nearly
// every script computes its paths.
func (e *evaluation) reportUnclear(rule hooks.Rule, format string, args ...any) {
	if len(e.scripts) > 0 {
		return
	}
	v := policy.Except(e.call, rule.Verdict(format, args...), e.cause)
	if v.Exception != "" || v.ByRepository {
		report.Add(&e.answer, v, verdictsPerRule) // the judge has nothing to add
		return
	}
	report.Add(&e.unclear, v, verdictsPerRule)
}
