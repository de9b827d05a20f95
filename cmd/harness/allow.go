package main

import (
	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
)

func (a *app) allowCommand() *cobra.Command {
	var here bool
	c := &change{command: install.Install}
	cmd := &cobra.Command{
		Use:   "allow RULE",
		Short: "Make an exception to a built-in rule",
		Long: `Stop a built-in rule from refusing or asking. RULE is the id that stands in
brackets in the refusal or the question. The exception is written to your
config at once, and takes effect when you install it with --apply.

To undo it, delete its [[policy]] from the config and install again.`,
		Example: `  harness allow remote.push --here --apply
  harness allow stage.all`,
		Args:              takes("the rule's id"),
		ValidArgsFunction: first(oneOf(ruleIDs)),
		RunE: a.writing(func(m *install.Machine, args []string) error {
			allowance, err := m.Allow(args[0], here)
			if err != nil {
				return err
			}
			if !a.json {
				a.printAllowance(m, allowance)
			}
			c.allowance, a.sel = &allowance, m.OnlyInstalled(a.sel)
			return a.runChange(m, c)
		}),
	}
	cmd.Flags().BoolVar(&here, "here", false, "only in the current repository or folder")
	cmd.Flags().BoolVar(&c.apply, "apply", false, "also install the exception")
	return a.reporting(cmd)
}

func (a *app) printAllowance(m *install.Machine, allowance bundle.Allowance) {
	where := "everywhere"
	if allowance.In != "" {
		where = "in " + allowance.In
	}
	when := "already"
	if allowance.Added {
		when = "now"
	}
	a.out.prose("%s %s allows %s %s.", m.Abbreviate(allowance.Config), when, allowance.Rule, where)
	a.out.line("")
}
