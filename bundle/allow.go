package bundle

import (
	"fmt"
	"path"
	"slices"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
)

// Allowance is an exception that the user asked for.
type Allowance struct {
	Config string `json:"config"`
	Rule   string `json:"rule"`
	// In is the folder in which it holds, or "" for everywhere.
	In string `json:"in,omitempty"`
	// Added is false if the config had the exception already.
	Added bool `json:"added"`
}

// Allow adds an exception to a built-in rule to the config, for an absolute
// folder or, with "", for everywhere. All other bytes of the config stay.
func (c Subscriptions) Allow(rule, folder string) (Allowance, error) {
	a := Allowance{Config: c.Config.Path, Rule: rule}
	if err := checkLiftable(rule); err != nil {
		return a, err
	}
	if folder != "" {
		a.In = c.Env.portable(folder)
		if err := checkFolder(a.In, true); err != nil {
			return a, err
		}
	}
	err := c.change(func(d *draft) error {
		checkPolicies(d.config.File, d.config.Policies, true)
		if err := d.config.File.Err(); err != nil {
			return err
		}
		if i := slices.IndexFunc(d.config.Policies, a.isCoveredBy); i >= 0 {
			a.In = d.config.Policies[i].In
			return nil
		}
		a.Added, d.tables.Name = true, "policy"
		if err := d.tables.Append("rule", rule, "in", a.In, "decision", "pass"); err != nil {
			return fmt.Errorf("%s: %w", d.config.File.Position(tomlfile.Key{"policy"}), err)
		}
		return nil
	})
	return a, err
}

func (a Allowance) isCoveredBy(p settings.Policy) bool {
	holdsThere := p.In == "" || path.Clean(p.In) == a.In
	isForAllCommands := p.Rule == a.Rule && p.Command == nil
	return holdsThere && isForAllCommands
}
