package main

import (
	"errors"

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
			if a.sel.Project {
				return errors.New("allow changes your own config, so it takes no --project. To allow a rule only in " +
					"this repository, use --here; for the whole team, add a [[policy]] to .harness/config.toml")
			}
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
	if isSetByRepository(m, allowance.Rule) {
		a.out.prose("%s this repository's .harness/config.toml sets %s under [rules], and that still decides here",
			styled{cyan, "note:"}, allowance.Rule)
	}
	a.out.line("")
}

// isSetByRepository reports whether the current repository's own config makes a rule ask or deny.
func isSetByRepository(m *install.Machine, rule string) bool {
	set, _ := m.SelectedSources(install.Selection{Project: true}) // a problem with a bundle does not matter here
	if set == nil || set.Config.User == nil {
		return false
	}
	return set.Config.File.Has("rules", rule) && set.Config.Rules[rule] != "pass"
}
