package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/tomlfile"
)

// checkRuleScripts records the problems of the rule scripts and contexts, except for their names.
func (b *Bundle) checkRuleScripts() {
	for i, spec := range b.manifest.Rules {
		c := ruleScriptChecker{b, tomlfile.Key{"rule", i}}
		c.checkCommon(spec)
		c.checkRule(spec)
	}
	for i, spec := range b.manifest.Contexts {
		c := ruleScriptChecker{b, tomlfile.Key{"context", i}}
		c.checkCommon(spec)
		c.checkContext(spec)
	}
}

// ruleScriptChecker validates the table at key.
type ruleScriptChecker struct {
	*Bundle
	key tomlfile.Key
}

func (c ruleScriptChecker) at(steps ...any) tomlfile.Key {
	return append(slices.Clone(c.key), steps...)
}

func (c ruleScriptChecker) checkCommon(spec ruleScriptSpec) {
	kinds := append(hooks.CallKinds(), hooks.Stop)
	if len(spec.On) == 0 {
		c.file.Problem(c.at("on"), "no event is named; set on to one or more of %s", strings.Join(kinds, ", "))
	}
	c.checkChoices(c.at("on"), "event", spec.On, kinds)
	c.checkChoices(c.at("frontends"), "frontend", spec.Frontends, c.env.Frontends)
	c.checkGlobs("paths", spec.Paths, spec.On, hooks.PreFileCreate, hooks.PreFileUpdate, hooks.PreFileDelete)
	c.checkGlobs("programs", spec.Programs, spec.On, hooks.PreCommandInvoke)
	c.checkGlobs("tools", spec.Tools, spec.On, hooks.PreToolUse)
	inRange := spec.Timeout >= 0 && spec.Timeout <= maxCheckTimeout
	if !inRange {
		c.file.Problem(c.at("timeout"), "the timeout is out of range; use at most %d seconds", maxCheckTimeout)
	}
}

// checkGlobs rejects a filter that can never match, since its rule script would silently never run.
// narrows lists the events that the filter applies to.
func (c ruleScriptChecker) checkGlobs(field string, globs, on []string, narrows ...string) {
	if len(globs) > 0 && !slices.ContainsFunc(on, func(kind string) bool { return slices.Contains(narrows, kind) }) {
		c.file.Problem(c.at(field),
			"%s applies only to %s; add that event to on, or remove %[1]s", field, strings.Join(narrows, " or "))
	}
	for i, glob := range globs {
		key := c.at(field, i)
		switch {
		case glob == "" || !doublestar.ValidatePattern(glob):
			c.file.Problem(key, "%q is not a valid glob; close its brackets and braces, or remove it", glob)
		case glob[0] == '!':
			c.file.Problem(key, "a glob cannot be negated; have the check script pass what %q would exclude", glob)
		case field != "paths" && strings.ContainsAny(glob, "/| "):
			c.file.Problem(key, "%q would match no name; list each of the %s by its bare name", glob, field)
		case field == "paths" && (glob != path.Clean(glob) || strings.HasPrefix(glob, "../")):
			c.file.Problem(key,
				`%q would match no file; write it from the top of the repository, as in "notes/**"`, glob)
		}
	}
}

func (c ruleScriptChecker) checkRule(spec ruleScriptSpec) {
	if spec.Enter+spec.Exit != "" {
		c.file.Problem(c.key, "enter and exit belong to a [[context]]; move them there")
	}
	if len(spec.Checks) == 0 {
		c.file.Problem(c.at("checks"), `the rule has no check; add checks = [{ script = "checks/NAME.sh" }]`)
	}
	for i, check := range spec.Checks {
		switch {
		case check.Script == "" && check.Judge == "":
			c.file.Problem(c.at("checks", i), "the check is empty; give it a script or a judge")
		case check.Script != "" && check.Judge != "":
			c.file.Problem(c.at("checks", i), "the check is both a script and a judge; split it into two checks")
		}
		c.checkOptionalScript(c.at("checks", i, "script"), check.Script)
		c.checkOptionalScript(c.at("checks", i, "judge"), check.Judge)
	}
	if spec.MaxRefusals == nil {
		return
	}
	inRange := *spec.MaxRefusals >= 1 && *spec.MaxRefusals <= maxRefusalsLimit
	if !inRange || !slices.Contains(spec.On, hooks.Stop) {
		c.file.Problem(c.at("max_refusals"),
			"max_refusals needs a rule on Stop and a value from 1 to %d; correct or remove it", maxRefusalsLimit)
	}
}

func (c ruleScriptChecker) checkContext(spec ruleScriptSpec) {
	if len(spec.Checks) > 0 || spec.MaxRefusals != nil {
		c.file.Problem(c.key, "checks and max_refusals belong to a [[rule]]; move them there")
	}
	if spec.Enter == "" {
		c.file.Problem(c.at("enter"), `the context is never entered; add enter = "checks/NAME.sh"`)
	}
	c.checkOptionalScript(c.at("enter"), spec.Enter)
	c.checkOptionalScript(c.at("exit"), spec.Exit)
}

// checkOptionalScript checks that a script exists, if one is named.
func (c ruleScriptChecker) checkOptionalScript(key tomlfile.Key, name string) {
	if name != "" {
		c.checkScript(key, name)
	}
}
