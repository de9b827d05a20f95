package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// PolicyChange is a policy that is added, is removed or gets a new message.
type PolicyChange struct {
	Action Action `json:"action"`
	// Policy says what it decides, and on what.
	Policy string `json:"policy"`
	// Loosens is set if a bundle or a repository lets the agent do more by it.
	Loosens bool `json:"loosens,omitempty"`
}

// comparePolicies lists the differences between two versions of a row of policies. Either may be nil.
func comparePolicies(before, after *hooks.Policies) (changes []PolicyChange) {
	had, want := policiesOf(before), policiesOf(after)
	for _, p := range had {
		if !slices.ContainsFunc(want, sameButForMessage(p)) {
			loosens := p.Rule == "" && before.Owner != hooks.OwnerUser && !isTightened(p, want)
			changes = append(changes, PolicyChange{Remove, p.String(), loosens})
		}
	}
	for _, p := range want {
		switch {
		case !slices.ContainsFunc(had, sameButForMessage(p)):
			changes = append(changes, PolicyChange{Add, p.String(), p.Rule != "" && after.Owner != hooks.OwnerUser})
		case !slices.Contains(had, p):
			changes = append(changes, PolicyChange{Action: Update, Policy: p.String()})
		}
	}
	return changes
}

func policiesOf(row *hooks.Policies) (all []hooks.Policy) {
	if row == nil {
		return nil
	}
	for _, line := range slices.Concat(row.Limits, row.Exceptions) {
		all = append(all, hooks.ParsePolicy(line))
	}
	return all
}

func sameButForMessage(p hooks.Policy) func(hooks.Policy) bool {
	return func(other hooks.Policy) bool {
		other.Message = p.Message
		return other == p
	}
}

// isTightened reports whether a removed policy is replaced by one that denies the same calls.
func isTightened(p hooks.Policy, want []hooks.Policy) bool {
	p.Decision = hooks.Deny
	return slices.ContainsFunc(want, sameButForMessage(p))
}

// loosenings describes the exceptions that a row adds, and the limits that it removes.
func (h HookChange) loosenings() (all []string) {
	for _, c := range h.Policies {
		switch {
		case c.Loosens && c.Action == Add:
			all = append(all, fmt.Sprintf("exception %q, from %s", c.Policy, policyOwner(h.Name)))
		case c.Loosens:
			all = append(all, fmt.Sprintf("policy %q of %s is removed", c.Policy, policyOwner(h.Name)))
		}
	}
	return all
}

// policyOwner names the repository or bundle that a row of policies belongs to.
func policyOwner(row string) string {
	if row == hooks.PolicyName(hooks.OwnerRepository, "") {
		return "the repository's config"
	}
	return "the bundle " + strings.TrimSuffix(row, hooks.PolicyName(hooks.OwnerBundle, ""))
}

// addPolicies adds to a bundle's share of a plan how its policies change.
func (p *Plan) addPolicies(c *bundleChange, bundle string) {
	for _, h := range p.Hooks {
		if h.Name != hooks.PolicyName(hooks.OwnerBundle, bundle) {
			continue
		}
		for _, change := range h.Policies {
			setting := SettingChange{Action: change.Action, Kind: "policy", Name: change.Policy}
			c.items = append(c.items, diffItem{setting: setting})
		}
		c.loosens = append(c.loosens, h.loosenings()...)
	}
}
