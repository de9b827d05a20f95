package script

import (
	"errors"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
)

// Report tells the host how a run of a bundle's script went. The failure is nil
// if the script gave an answer. A run that the user interrupted says nothing of the script.
func Report(c *hooks.Call, result process.Result, failure error) {
	if run := runOf(result, failure); run != nil {
		c.ReportRun(*run)
	}
}

func runOf(result process.Result, failure error) *hooks.ScriptRun {
	if errors.Is(result.Err, process.ErrInterrupted) {
		return nil
	}
	run := hooks.ScriptRun{Took: result.Took, Stderr: strings.TrimSpace(string(result.Stderr))}
	if failure != nil {
		run.Fault, run.Error = faultOf(result), failure.Error()
	}
	return &run
}

func faultOf(result process.Result) hooks.Fault {
	switch {
	case result.End == process.TimedOut:
		return hooks.Timeout
	case result.Err != nil:
		return hooks.Crash
	}
	return hooks.BadAnswer
}
