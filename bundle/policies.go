package bundle

import (
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
)

// PolicyRow returns the hook that runs a config's own policies, and reports false if it has none.
func PolicyRow(c *settings.Config) (hooks.Hook, bool) {
	owner := hooks.OwnerUser
	if c.User != nil {
		owner = hooks.OwnerRepository
	}
	return policyRow(owner, "", c.Policies), len(c.Policies) > 0
}

// policyRows returns the chosen hooks that run policies: one for each bundle, and one for the config.
func (s *Set) policyRows(t Target, chosen func(name string) bool) (rows []hooks.Hook) {
	for _, b := range s.Bundles {
		if name, ok := b.PolicyName(); ok && chosen(name) {
			row := policyRow(hooks.OwnerBundle, b.Source.Name, b.manifest.Policies)
			row.Dir = b.folder(t)
			rows = append(rows, row)
		}
	}
	if row, ok := PolicyRow(s.Config); ok && chosen(row.Name) {
		rows = append(rows, row)
	}
	return rows
}

// PolicyName returns the name of the hook that runs the bundle's policies, and reports false if it has none.
func (b *Bundle) PolicyName() (string, bool) {
	return hooks.PolicyName(hooks.OwnerBundle, b.Source.Name), len(b.manifest.Policies) > 0
}

func policyRow(owner hooks.Owner, bundle string, specs []settings.Policy) hooks.Hook {
	policies := &hooks.Policies{Owner: owner}
	for _, spec := range specs {
		line := policyOf(spec).Line()
		if spec.Rule == "" {
			policies.Limits = append(policies.Limits, line)
		} else {
			policies.Exceptions = append(policies.Exceptions, line)
		}
	}
	return hooks.Hook{
		Name: hooks.PolicyName(owner, bundle), On: []string{hooks.PreToolUse},
		Run: hooks.RunBuiltin, Policies: policies,
	}
}

// policyOf converts a policy that has been checked.
func policyOf(spec settings.Policy) hooks.Policy {
	p := hooks.Policy{Rule: spec.Rule, In: spec.In, Message: strings.TrimSpace(spec.Message)}
	_ = p.Decision.UnmarshalText([]byte(spec.Decision))
	commands, _ := spec.Commands()
	switch {
	case len(commands) > 0:
		for i, command := range commands {
			commands[i] = strings.Join(strings.Fields(command), " ")
		}
		p.Selector, p.Patterns = hooks.ByCommand, strings.Join(commands, "\n")
	case len(spec.Paths) > 0:
		p.Selector, p.Patterns = hooks.ByPaths, strings.Join(spec.Paths, "\n")
	case len(spec.Tools) > 0:
		p.Selector, p.Patterns = hooks.ByTools, strings.Join(spec.Tools, "\n")
	}
	return p
}
