package hooks

import "time"

// Fault is a way in which a script fails.
type Fault string

// The faults.
const (
	// Crash is a script that did not start, was killed, or ended with an unexpected exit status.
	Crash Fault = "crash"
	// Timeout is a script that ran out of time.
	Timeout Fault = "timeout"
	// BadAnswer is a script that exited normally, but printed no valid answer.
	BadAnswer Fault = "bad-answer"
)

// ScriptRun is one run of a bundle's script.
type ScriptRun struct {
	Took   time.Duration
	Stderr string
	// Fault and Error are empty if the script gave an answer, even a refusal.
	Fault Fault
	Error string
}

// ReportRun tells the host of a run of one of the hook's scripts.
func (c *Call) ReportRun(run ScriptRun) {
	if c.Host.ScriptRan != nil {
		c.Host.ScriptRan(c.Hook, run)
	}
}

// Scripts lists the programs of a bundle that the hook runs, relative to the root.
// Those in the command line of a Handler are not among them.
func (h Hook) Scripts() []string {
	if h.IsScript() && h.Handler == nil {
		return []string{h.Run}
	}
	if h.Gate == nil {
		return nil
	}
	var scripts []string
	for _, script := range []string{h.Gate.Enter, h.Gate.Exit} {
		if script != "" {
			scripts = append(scripts, script)
		}
	}
	for _, check := range h.Gate.Checks {
		if check.Script != "" {
			scripts = append(scripts, check.Script)
		}
	}
	return scripts
}
