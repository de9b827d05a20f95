package opencode

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// shadowedRules finds the rules of ours that lose to a weaker one, and the other way round.
func (f Frontend) shadowedRules(site frontend.Site, v major) []frontend.Finding {
	all, recorded := f.layers(site, v), conf.Recorded(site.Root)
	var merged permissions
	var findings []frontend.Finding
	for _, l := range all {
		before := merged
		merged = merged.add(v, l.doc, l.source, recorded[l.source].Entries)
		findings = append(findings, replaced(before, merged, l.source)...)
	}
	findings = append(findings, rules.Shadows(merged.inForce(), "below")...)
	reported := map[frontend.Finding]bool{}
	for _, finding := range findings {
		reported[finding] = true
	}
	for _, l := range all {
		for _, own := range l.agentRules(v) {
			for _, finding := range rules.Shadows(slices.Concat(merged, own).inForce(), "below") {
				if !reported[finding] {
					reported[finding] = true
					findings = append(findings, finding)
				}
			}
		}
	}
	return findings
}

// add applies the rules of a config, or of an agent in it, on top of p. Version 1 merges the objects
// of all sources, and version 2 puts one after another.
func (p permissions) add(v major, doc json.RawMessage, source string, ours []stamp.Entry) permissions {
	object := conf.Get(doc, "permission")
	if v != version2 {
		return p.merge(object, source, ours)
	}
	return slices.Concat(p, permissions{}.merge(object, source, ours)).withList(conf.Get(doc, listKey), source, ours)
}

// agentRules returns the rules of each agent that a layer defines, which come after all others. An ask
// is treated as a deny so that it is not reported: an agent that asks before each command is a common
// setup, and the user still sees every call.
func (l layer) agentRules(v major) []permissions {
	agents := conf.Members(conf.Get(l.doc, "agent"))
	if v == version2 {
		agents = append(agents, conf.Members(conf.Get(l.doc, "agents"))...)
	}
	var all []permissions
	for _, agent := range agents {
		own := permissions{}.add(v, agent.Value, fmt.Sprintf("%s (agent %q)", l.source, agent.Key), nil)
		for _, g := range own {
			for i := range g.rules {
				if g.rules[i].Decision == hooks.Ask {
					g.rules[i].Decision = hooks.Deny
				}
			}
		}
		all = append(all, own)
	}
	return all
}

// replaced finds a rule of ours that a higher source has overwritten with a weaker one.
func replaced(before, after permissions, source string) []frontend.Finding {
	now := after.inForce()
	atLeast := map[hooks.Decision]rules.Index{}
	for _, decision := range []hooks.Decision{hooks.Ask, hooks.Deny} {
		atLeast[decision] = rules.NewIndex(now, func(r rules.Rule) bool { return r.Decision >= decision })
	}
	for _, r := range before.inForce() {
		if r.Ours && r.Decision > hooks.Allow && atLeast[r.Decision].FirstCovering(r) == len(now) {
			return []frontend.Finding{{
				Code:    "rule-shadowed",
				Problem: fmt.Sprintf("%s replaces harness's %s rule %q", source, r.Decision, r.Text),
				Fix:     "remove that setting there, or repeat harness's rules after it",
			}}
		}
	}
	return nil
}
