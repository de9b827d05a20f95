package bundle

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookharness/harness/hooks"
)

const (
	// maxCheckTimeout is the greatest timeout of a check, in seconds.
	maxCheckTimeout = 600
	// maxRefusalsLimit is the highest max_refusals. After more refusals, the OpenCode adapter ends the
	// turn itself.
	maxRefusalsLimit = 7
	// spareTime is added to the time for one run of a rule script's checks, for calls that change many
	// files.
	spareTime = 15 * time.Second
)

// ruleScriptSpec is a [[rule]] or a [[context]].
type ruleScriptSpec struct {
	Name      string   `koanf:"name"`
	On        []string `koanf:"on"`
	Paths     []string `koanf:"paths"`
	Programs  []string `koanf:"programs"`
	Tools     []string `koanf:"tools"`
	Timeout   float64  `koanf:"timeout"`
	Frontends scope    `koanf:"frontends"`

	// Only a [[rule]] has these.
	Checks      []checkSpec `koanf:"checks"`
	MaxRefusals *int        `koanf:"max_refusals"`
	// Only a [[context]] has these.
	Enter string `koanf:"enter"`
	Exit  string `koanf:"exit"`
}

type checkSpec struct {
	Script string `koanf:"script"`
	Judge  string `koanf:"judge"`
}

// ruleScriptNames lists the rule scripts and contexts, which share the namespace of hooks.
func (m manifest) ruleScriptNames() (names []string) {
	for _, spec := range slices.Concat(m.Rules, m.Contexts) {
		names = append(names, spec.Name)
	}
	return names
}

// ruleScriptRows returns the rows of the chosen rule scripts, followed by those of the contexts. If
// any rule script is chosen, every enabled context is included, since a check may read any of them.
func (s *Set) ruleScriptRows(t Target, chosen func(name string) bool) []hooks.Hook {
	var rules, contexts []hooks.Hook
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Rules {
			if chosen(spec.Name) && spec.Frontends.covers(t.Frontend) {
				rules = append(rules, b.ruleScriptRow(spec, t))
			}
		}
	}
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Contexts {
			isNeeded := chosen(spec.Name) || len(rules) > 0 && s.Enabled(spec.Name)
			if isNeeded && spec.Frontends.covers(t.Frontend) {
				contexts = append(contexts, b.ruleScriptRow(spec, t))
			}
		}
	}
	s.setTimeouts(t, rules, contexts)
	return append(rules, contexts...)
}

func (b *Bundle) ruleScriptRow(spec ruleScriptSpec, t Target) hooks.Hook {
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

// setTimeouts gives each row enough time for its own scripts and for those that it waits for. A rule
// script waits for the contexts' enter scripts, and an exit script waits for the rule scripts.
func (s *Set) setTimeouts(t Target, rules, contexts []hooks.Hook) {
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

// missingJudgeNotes warns of each rule script that has a judge check when no judge is configured.
func missingJudgeNotes(table *hooks.Table) (notes []string) {
	needsJudge := func(c hooks.Check) bool { return c.Judge != "" }
	for _, h := range table.Hooks {
		if table.Judge == nil && h.Gate != nil && slices.ContainsFunc(h.Gate.Checks, needsJudge) {
			notes = append(notes, fmt.Sprintf(
				"the rule %s has a judge check and the config has no judge, so that check refuses everything; "+
					"add a [judge] command, or %[1]s = false under [hooks]", h.Name))
		}
	}
	return notes
}
