package guards

import (
	"fmt"

	"github.com/hookharness/harness/hooks"
)

func installDrift() hooks.Builtin {
	return hooks.Builtin{
		Name:    "install-drift",
		Summary: "Warns at session start when the install is out of date or damaged",
		Blind:   true,
		FailureWarning: func(cause error) string {
			return fmt.Sprintf("harness: the check for drift did not finish (%v), so the install may have drifted.\n"+
				"To check it, run: harness status", cause)
		},
		Run: func(c *hooks.Call) (hooks.Answer, error) {
			if c.Host.Drift == nil {
				return hooks.Answer{}, nil
			}
			return hooks.Warning(c.Host.Drift()), nil
		},
	}
}
