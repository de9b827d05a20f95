package guards

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/internal/policy"
	"github.com/hookharness/harness/hooks/internal/report"
	"github.com/hookharness/harness/hooks/shell"
)

// pathsPerRule is how many paths a refusal names for one rule.
const pathsPerRule = 5

// pathJudge is the state of a guard that judges a call by where its paths lead.
type pathJudge struct {
	place.Resolver
	call   *hooks.Call
	answer hooks.Answer
	zones  *place.Zones
	// current is the command that is being judged, if there is just one.
	current *shell.Invocation
}

// Zones locates the zones when they are first needed.
func (j *pathJudge) Zones() *place.Zones {
	if j.zones == nil {
		j.zones = j.Resolver.Zones(j.call)
	}
	return j.zones
}

func (j *pathJudge) report(rule hooks.Rule, format string, args ...any) {
	report.Add(&j.answer, policy.ExceptAt(j.call, rule.Verdict(format, args...), j.current), pathsPerRule)
}

// written returns the files that a write to name changes. An editor's in-place
// mode replaces a link or follows it, depending on the program and its flags.
func (j *pathJudge) written(effect shell.Effect, name string) []string {
	if editsInPlace(effect) {
		return slices.Compact([]string{j.Entry(name), j.Target(name)})
	}
	return []string{j.Target(name)}
}

func editsInPlace(effect shell.Effect) bool {
	return effect.Op == shell.Edit && slices.ContainsFunc([]string{"sed", "gsed", "awk", "gawk", "perl", "ruby"},
		func(editor string) bool { return strings.HasPrefix(effect.By, editor) })
}
