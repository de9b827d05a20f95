package hooks

import (
	"slices"
	"strings"
)

// Owner says whose policies a row holds.
type Owner string

// The owners of policies.
const (
	OwnerUser       Owner = "user"
	OwnerRepository Owner = "repository"
	OwnerBundle     Owner = "bundle"
)

// PolicyName names the row of an owner's policies. Only a bundle's takes the
// bundle's name. No hook of a manifest has a colon in its name.
func PolicyName(owner Owner, bundle string) string {
	if owner == OwnerBundle {
		return bundle + ":policy"
	}
	return "policy:" + string(owner)
}

// IsPolicyName reports whether a name is one that [PolicyName] gives.
func IsPolicyName(name string) bool {
	return name == "policy:user" || name == "policy:repository" || strings.HasSuffix(name, ":policy")
}

// Policies holds the policies of one owner, each encoded by [Policy.Line]. The table is
// read before every tool call, and strings decode much faster than objects.
type Policies struct {
	Owner Owner `json:"owner"`
	// Limits deny or ask, and Exceptions pass.
	Limits     []string `json:"limits,omitempty"`
	Exceptions []string `json:"exceptions,omitempty"`
}

// Selector is the key by which a policy selects calls.
type Selector string

// The selectors. An exception for all commands has none.
const (
	ByCommand Selector = "command"
	ByPaths   Selector = "paths"
	ByTools   Selector = "tools"
)

// Policy is a rule with no script or, if it has a Rule, an exception to that built-in rule.
type Policy struct {
	Decision Decision
	Selector Selector
	// Patterns has one on each line.
	Patterns string
	Rule     string
	In       string
	Message  string
}

// Line encodes the policy for a table. Only its message may contain a tab.
func (p Policy) Line() string {
	return strings.Join([]string{p.Decision.String(), string(p.Selector), p.Patterns, p.Rule, p.In, p.Message}, "\t")
}

// ParsePolicy is the inverse of [Policy.Line].
func ParsePolicy(line string) (p Policy) {
	next := func() (field string) {
		field, line, _ = strings.Cut(line, "\t")
		return field
	}
	p.Decision = Decision(max(0, slices.Index(decisionNames[:], next())))
	p.Selector = Selector(next())
	p.Patterns = next()
	p.Rule = next()
	p.In = next()
	p.Message = line
	return p
}

// String says what the policy decides, and on what, as in "deny command npm install in ~/src".
func (p Policy) String() string {
	words := []string{p.Decision.String()}
	if p.Rule != "" {
		words = append(words, p.Rule)
	}
	if p.Rule != "" && p.Selector != "" {
		words = append(words, "for")
	}
	if p.Selector != "" {
		words = append(words, string(p.Selector), strings.ReplaceAll(p.Patterns, "\n", ", "))
	}
	if p.In != "" {
		words = append(words, "in", p.In)
	}
	return strings.Join(words, " ")
}

// Exception is an exception to a built-in rule, and the row that holds it.
type Exception struct {
	Policy
	Row *Hook
}

// Exceptions returns the exceptions that may lift a rule. Each applies only to the calls that it selects.
func (t *Table) Exceptions(r Rule) (all []Exception) {
	for i := range t.Hooks {
		row := &t.Hooks[i]
		if row.Policies == nil || !t.mayLift(row.Policies.Owner, r) {
			continue
		}
		for _, line := range row.Policies.Exceptions {
			if p := ParsePolicy(line); t.idCovers(p.Rule, r) {
				all = append(all, Exception{p, row})
			}
		}
	}
	return all
}

// idCovers reports whether the rule id in an exception applies to r. The id of the rule
// that r was split from applies too, unless a [rules] table sets r itself to ask or deny.
func (t *Table) idCovers(id string, r Rule) bool {
	if id == r.ID {
		return true
	}
	hasOwnOverride := max(t.Rules[r.ID], t.ProjectRules[r.ID]) >= Ask
	return id == r.SplitFrom && !hasOwnOverride
}

// mayLift reports whether an owner may make an exception to a rule: it is not
// catastrophic, and no other owner's [rules] sets it to ask or deny.
func (t *Table) mayLift(owner Owner, r Rule) bool {
	heldByUser := owner != OwnerUser && enforces(t.Rules, r)
	heldByProject := owner != OwnerRepository && enforces(t.ProjectRules, r)
	isHeld := heldByUser || heldByProject
	return !r.Fixed && !isHeld
}

// enforces reports whether a [rules] table sets a rule to ask or deny.
func enforces(overrides map[string]Decision, r Rule) bool {
	if decision, ok := overrides[r.ID]; ok {
		return decision >= Ask
	}
	return overrides[r.SplitFrom] >= Ask
}

// CanAllow reports whether "harness allow" would lift a guard's verdict.
func (t *Table) CanAllow(v Verdict) bool { return v.Rule != "" && t.mayLift(OwnerUser, v.rule()) }

// allowHints returns a line for each rule that stops a call, with the command that
// lifts it. It returns none if some verdict cannot be lifted, since the call would still be stopped.
func allowHints(winning []Verdict) (lines []string) {
	for _, v := range winning {
		if !v.Allowable {
			return nil
		}
		line := "To allow this from now on, the user can run: harness allow " + v.Rule + " --apply " +
			"(with --here, only in this repository)"
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
