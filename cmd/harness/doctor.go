package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/doctor"
	"github.com/hookharness/harness/stamp/words"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:   "doctor",
		Short: "Check that the hooks would really run",
		Long: `Show the status of each install, look for settings that turn hooks off, and
send two test calls to the installed hooks, as the agent would: one must be
refused and one must pass. Neither command is run. Also show when harness last
ran in a real session, and which hooks fail or are slow.

Exit 1 if anything is wrong.`,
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
	roots, notes := a.rootsToReport(m, roots)
	var all []*doctor.Report
	healthy := true
	for _, root := range roots {
		r := doctor.Examine(context.Background(), m, root)
		all = append(all, r)
		healthy = healthy && r.Healthy()
		if !a.json {
			a.printReport(m, r)
		}
	}
	return a.concludeRoots(all, notes, healthy)
}

func (a *app) printReport(m *install.Machine, r *doctor.Report) {
	a.printStatus(m, r.Status)
	verdict := styled{green, "Protected."}
	for _, c := range r.Calls {
		if c.Actual == doctor.Skipped {
			a.out.prose("  test call that must %s: skipped, since %s", c.Expected, c.Detail)
			verdict = styled{yellow, "No fault found, but not every test call could be sent."}
		} else {
			a.out.prose("  test call `%s`: expected %s, got %s in %.1f ms",
				c.Command, c.Expected, c.Actual, c.Milliseconds)
		}
	}
	for _, h := range r.SlowHooks {
		a.out.prose("  %s the hook %s took over a second in %s this week: %s the last time, %s at most",
			styled{yellow, "slow:"}, h.Hook, words.Count(h.Runs, "run"),
			milliseconds(h.LastMilliseconds), milliseconds(h.LongestMilliseconds))
	}
	a.printLastSeen(r)
	if !r.Protected {
		verdict = styled{red, "Not protected, or not fully."}
	}
	a.out.line("  %s\n", verdict)
}

func (a *app) printLastSeen(r *doctor.Report) {
	switch {
	case r.Version == "":
		return // nothing is installed
	case r.Unobserved != "":
		a.out.prose("  cannot tell when it last ran, since %s", r.Unobserved)
	case r.LastSeen == nil:
		a.out.prose("  not seen running yet: start a new session")
	default:
		program := strings.TrimSpace(frontendTitle(r.Frontend) + " " + r.LastSeen.Version)
		a.out.prose("  last ran in %s, %s", program, ago(time.Since(r.LastSeen.Time)))
	}
}

// ago spells an age in its largest whole unit.
func ago(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return "less than a minute ago"
	case age < time.Hour:
		return words.Count(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return words.Count(int(age/time.Hour), "hour") + " ago"
	}
	return words.Count(int(age/day), "day") + " ago"
}
