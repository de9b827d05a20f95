package guards

import "github.com/hookharness/harness/hooks"

func installDrift() hooks.Builtin {
	return hooks.Builtin{
		Name:    "install-drift",
		Summary: "Warns at session start when the install is behind its sources or damaged",
		Blind:   true,
		Run: func(c *hooks.Call) (hooks.Answer, error) {
			if c.Host.Drift == nil {
				return hooks.Answer{}, nil
			}
			return hooks.Warning(c.Host.Drift()), nil
		},
	}
}
