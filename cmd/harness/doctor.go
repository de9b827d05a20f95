package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "doctor",
		Short: "Check that the hooks would really run",
		Long: `Give the status, look for whatever would disarm a hook, and send two calls
through each real registration: one that must be refused and one that must pass.
Neither command is run. Exit 1 on drift or a finding.`,
		Example: "  harness doctor",
		Args:    takes(),
		RunE:    a.withMachine(a.doctor),
	})
}

func (a *app) doctor(m *install.Machine, _ []string) error {
	roots, err := m.Known(a.sel)
	if err != nil {
		return err
	}
	var all []*doctor.Report
	healthy := true
	for _, root := range roots {
		r := doctor.Examine(context.Background(), m, root)
		if all, healthy = append(all, r), healthy && r.Healthy(); !a.json {
			a.printReport(m, r)
		}
	}
	return a.conclude(map[string]any{"roots": all}, healthy)
}

func (a *app) printReport(m *install.Machine, r *doctor.Report) {
	a.printStatus(m, r.Status)
	verdict := styled{green, "Protected."}
	for _, c := range r.Calls {
		if c.Actual == doctor.Skipped {
			a.out.prose("  test call that must %s: skipped, since %s", c.Expected, c.Detail)
			verdict = styled{yellow, "No fault found, but not every test call could be sent."}
		} else {
			a.out.prose("  test call `%s`: expected %s, got %s in %.1f ms", c.Command, c.Expected, c.Actual, c.Milliseconds)
		}
	}
	if !r.Protected {
		verdict = styled{red, "Not protected, or not fully."}
	}
	a.out.line("  %s\n", verdict)
}
