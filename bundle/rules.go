package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/tomlfile"
)

const (
	// longestCheck is the greatest timeout of a check, in seconds.
	longestCheck = 600
	// mostRefusals is the greatest max_refusals: past it, the OpenCode adapter ends a turn itself.
	mostRefusals = 7
	// spareTime is what a rule has beyond one run of its checks, for a call that changes many files.
	spareTime = 15 * time.Second
)

// gateSpec is a [[rule]] or a [[context]].
type gateSpec struct {
	Name      string   `koanf:"name"`
	On        []string `koanf:"on"`
	Paths     []string `koanf:"paths"`
	Programs  []string `koanf:"programs"`
	Tools     []string `koanf:"tools"`
	Timeout   float64  `koanf:"timeout"`
	Frontends scope    `koanf:"frontends"`

	// Of a rule alone.
	Checks      []checkSpec `koanf:"checks"`
	MaxRefusals *int        `koanf:"max_refusals"`
	// Of a context alone.
	Enter string `koanf:"enter"`
	Exit  string `koanf:"exit"`
}

type checkSpec struct {
	Script string `koanf:"script"`
	Judge  string `koanf:"judge"`
}

// gateNames lists the rules and contexts, which share the namespace of hooks.
func (m manifest) gateNames() (names []string) {
	for _, spec := range slices.Concat(m.Rules, m.Contexts) {
		names = append(names, spec.Name)
	}
	return names
}

// checkGates reports the faults of the rules and contexts, but for their names.
func (b *Bundle) checkGates() {
	for i, spec := range b.manifest.Rules {
		c := gateChecker{b, tomlfile.Key{"rule", i}}
		c.shared(spec)
		c.rule(spec)
	}
	for i, spec := range b.manifest.Contexts {
		c := gateChecker{b, tomlfile.Key{"context", i}}
		c.shared(spec)
		c.context(spec)
	}
}

// gateChecker validates the table at key.
type gateChecker struct {
	*Bundle
	key tomlfile.Key
}

func (c gateChecker) at(steps ...any) tomlfile.Key { return append(slices.Clone(c.key), steps...) }

func (c gateChecker) shared(spec gateSpec) {
	kinds := append(hooks.CallKinds(), hooks.Stop)
	if len(spec.On) == 0 {
		c.file.Problem(c.at("on"), "no event is named; give on one or more of %s", strings.Join(kinds, ", "))
	}
	c.checkChoices(c.at("on"), "event", spec.On, kinds)
	c.checkChoices(c.at("frontends"), "frontend", spec.Frontends, c.env.Frontends)
	c.globs("paths", spec.Paths, spec.On, hooks.PreFileCreate, hooks.PreFileUpdate, hooks.PreFileDelete)
	c.globs("programs", spec.Programs, spec.On, hooks.PreCommandInvoke)
	c.globs("tools", spec.Tools, spec.On, hooks.PreToolUse)
	if inRange := spec.Timeout >= 0 && spec.Timeout <= longestCheck; !inRange {
		c.file.Problem(c.at("timeout"), "the timeout is out of range; give up to %d seconds", longestCheck)
	}
}

// globs refuses a filter that could never take an event, since its rule would be dead in silence.
func (c gateChecker) globs(field string, globs, on []string, narrows ...string) {
	if len(globs) > 0 && !slices.ContainsFunc(on, func(kind string) bool { return slices.Contains(narrows, kind) }) {
		c.file.Problem(c.at(field), "%s narrows only %s; add that to on, or remove %[1]s", field, strings.Join(narrows, " or "))
	}
	for i, glob := range globs {
		key := c.at(field, i)
		switch {
		case glob == "" || !doublestar.ValidatePattern(glob):
			c.file.Problem(key, "%q is no glob; close its brackets and braces, or remove it", glob)
		case glob[0] == '!':
			c.file.Problem(key, "a glob cannot be negated; let the check pass what %q would leave out", glob)
		case field != "paths" && strings.ContainsAny(glob, "/| "):
			c.file.Problem(key, "%q would match no name; list each of the %s by its bare name", glob, field)
		case field == "paths" && (glob != path.Clean(glob) || strings.HasPrefix(glob, "../")):
			c.file.Problem(key, `%q would match no file; write it from the top of the repository, as in "notes/**"`, glob)
		}
	}
}

func (c gateChecker) rule(spec gateSpec) {
	if spec.Enter+spec.Exit != "" {
		c.file.Problem(c.key, "enter and exit belong to a [[context]]; move them there")
	}
	if len(spec.Checks) == 0 {
		c.file.Problem(c.at("checks"), `the rule has no check; add checks = [{ script = "checks/NAME.sh" }]`)
	}
	for i, check := range spec.Checks {
		switch {
		case check.Script == "" && check.Judge == "":
			c.file.Problem(c.at("checks", i), "the check decides nothing; give it a script or a judge")
		case check.Script != "" && check.Judge != "":
			c.file.Problem(c.at("checks", i), "the check is both a script and a judge; make two checks of it")
		}
		c.exists(c.at("checks", i, "script"), check.Script)
		c.exists(c.at("checks", i, "judge"), check.Judge)
	}
	if n := spec.MaxRefusals; n != nil && (*n < 1 || *n > mostRefusals || !slices.Contains(spec.On, hooks.Stop)) {
		c.file.Problem(c.at("max_refusals"), "max_refusals is for a rule on Stop, and from 1 to %d; mend or remove it", mostRefusals)
	}
}

func (c gateChecker) context(spec gateSpec) {
	if len(spec.Checks) > 0 || spec.MaxRefusals != nil {
		c.file.Problem(c.key, "checks and max_refusals belong to a [[rule]]; move them there")
	}
	if spec.Enter == "" {
		c.file.Problem(c.at("enter"), `the context is never entered; add enter = "checks/NAME.sh"`)
	}
	c.exists(c.at("enter"), spec.Enter)
	c.exists(c.at("exit"), spec.Exit)
}

// exists checks a file that may be left out.
func (c gateChecker) exists(key tomlfile.Key, name string) {
	if name != "" {
		c.checkScript(key, name)
	}
}

// gateRows returns the rows of the chosen rules and contexts, the rules first.
// A rule brings with it every context that is on, since its checks may read any.
func (s *Set) gateRows(t Target, chosen func(name string) bool) []hooks.Hook {
	var rules, contexts []hooks.Hook
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Rules {
			if chosen(spec.Name) && spec.Frontends.covers(t.Frontend) {
				rules = append(rules, b.gateRow(spec, t))
			}
		}
	}
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Contexts {
			if (chosen(spec.Name) || len(rules) > 0 && s.Enabled(spec.Name)) && spec.Frontends.covers(t.Frontend) {
				contexts = append(contexts, b.gateRow(spec, t))
			}
		}
	}
	s.allot(t, rules, contexts)
	return append(rules, contexts...)
}

func (b *Bundle) gateRow(spec gateSpec, t Target) hooks.Hook {
	installed := func(name string) string {
		if name == "" {
			return ""
		}
		return b.installed(name, t)
	}
	g := &hooks.Gate{
		Trigger: hooks.Trigger{Kinds: spec.On, Paths: spec.Paths, Programs: spec.Programs, Tools: spec.Tools},
		Enter:   installed(spec.Enter), Exit: installed(spec.Exit), Timeout: spec.Timeout,
	}
	if spec.MaxRefusals != nil {
		g.MaxRefusals = *spec.MaxRefusals
	}
	for _, check := range spec.Checks {
		g.Checks = append(g.Checks, hooks.Check{Script: installed(check.Script), Judge: installed(check.Judge)})
	}
	h := hooks.Hook{Name: spec.Name, Run: hooks.RunChecks, Dir: b.folder(t), OnFailure: hooks.Deny, Gate: g}
	if slices.ContainsFunc(spec.On, func(kind string) bool { return kind != hooks.Stop }) {
		h.On = append(h.On, hooks.PreToolUse)
	}
	if slices.Contains(spec.On, hooks.Stop) || spec.Exit != "" {
		h.On = append(h.On, hooks.Stop)
	}
	return h
}

// allot gives each row time for its own scripts and for those that it waits
// on: a rule waits for contexts to be entered, and an exit script for the rules.
func (s *Set) allot(t Target, rules, contexts []hooks.Hook) {
	give := func(h *hooks.Hook, limit time.Duration) time.Duration {
		if t.MaxDeadline > 0 {
			limit = min(limit, t.MaxDeadline)
		}
		h.Timeout = limit.Seconds()
		return limit
	}
	waited := spareTime
	for _, h := range contexts {
		waited = max(waited, spareTime+h.Gate.ScriptLimit())
	}
	slowest := waited
	for i, h := range rules {
		limit := waited
		for _, check := range h.Gate.Checks {
			if check.Judge == "" {
				limit += h.Gate.ScriptLimit()
			} else if s.Config.Judge != nil {
				limit += time.Duration(s.Config.Judge.Timeout * float64(time.Second))
			}
		}
		slowest = max(slowest, give(&rules[i], limit))
	}
	for i, h := range contexts {
		if h.Gate.Exit == "" {
			give(&contexts[i], waited)
		} else {
			give(&contexts[i], slowest+h.Gate.ScriptLimit())
		}
	}
}

// gateNotes warns of the rules that can only refuse.
func gateNotes(table *hooks.Table) (notes []string) {
	for _, h := range table.Hooks {
		if table.Judge == nil && h.Gate != nil && slices.ContainsFunc(h.Gate.Checks, func(c hooks.Check) bool { return c.Judge != "" }) {
			notes = append(notes, fmt.Sprintf(
				"the rule %s has a judge check and the config has no judge, so that check refuses everything; add a [judge] command, or %[1]s = false under [hooks]", h.Name))
		}
	}
	return notes
}
