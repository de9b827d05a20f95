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
	// In is the folder in which it applies, or "" for everywhere.
	In string `json:"in,omitempty"`
	// Added is false if the config had the exception already.
	Added bool `json:"added"`
}

// Allow adds to the config a [[policy]] that makes an exception to a built-in rule. It applies in the
// given absolute folder, or everywhere if that is "". The rest of the config is left as it is.
func (c Subscriptions) Allow(rule, folder string) (Allowance, error) {
	a := Allowance{Config: c.Config.Path, Rule: rule}
	if err := checkAllowsException(rule); err != nil {
		return a, err
	}
	if folder != "" {
		a.In = c.Env.withTilde(folder)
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
