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

// pathChecker is the state of a guard that checks where a call's paths lead.
type pathChecker struct {
	place.Resolver
	call   *hooks.Call
	answer hooks.Answer
	zones  *place.Zones
	// current is the command that is being checked, if there is just one.
	current *shell.Invocation
}

// Zones locates the zones when they are first needed.
func (c *pathChecker) Zones() *place.Zones {
	if c.zones == nil {
		c.zones = c.Resolver.Zones(c.call)
	}
	return c.zones
}

func (c *pathChecker) report(rule hooks.Rule, format string, args ...any) {
	c.reportFile("", rule, format, args...)
}

// reportFile reports a change to the file at a resolved path.
func (c *pathChecker) reportFile(file string, rule hooks.Rule, format string, args ...any) {
	cause := policy.Cause{Script: c.call.Shell(), Invocation: c.current, File: file}
	report.Add(&c.answer, policy.Except(c.call, rule.Verdict(format, args...), cause), pathsPerRule)
}

// written returns the files that a write to name changes. An editor's in-place
// mode replaces a link or follows it, depending on the program and its flags.
func (c *pathChecker) written(effect shell.Effect, name string) []string {
	if editsInPlace(effect) {
		return slices.Compact([]string{c.Entry(name), c.Target(name)})
	}
	return []string{c.Target(name)}
}

func editsInPlace(effect shell.Effect) bool {
	return effect.Op == shell.Edit && slices.ContainsFunc([]string{"sed", "gsed", "awk", "gawk", "perl", "ruby"},
		func(editor string) bool { return strings.HasPrefix(effect.By, editor) })
}
