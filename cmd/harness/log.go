package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/words"
)

func (a *app) logCommand() *cobra.Command {
	var filter dispatch.Filter
	var since string
	var counted, failures bool
	decisions := []string{"deny", "ask", "pass", "defer"}
	cmd := a.reporting(&cobra.Command{
		Use:   "log",
		Short: "List the tool calls that were refused or asked about",
		Long: `List the calls that the installed hooks refused or asked about, and those that
the optional judge model was shown. The oldest comes first, and secrets are
masked. Other calls are never recorded.

With --failures, list instead each run of a bundle's script that crashed, timed
out, gave a faulty answer or took over a second, with its stderr.`,
		Example: `  harness log -n 10
  harness log --since 7d --count
  harness log --failures
  harness log --frontend omp --decision deny --json`,
		Args: takes(),
	})
	flags := cmd.Flags()
	cmd.RunE = a.withMachine(func(m *install.Machine, _ []string) (err error) {
		if flags.Changed("since") {
			filter.Since, err = dispatch.ParseSince(since, time.Now())
		}
		if flags.Changed("last") && filter.Last < 1 {
			err = errors.Join(err, fmt.Errorf("-n %d would list nothing; give 1 or more", filter.Last))
		}
		for _, name := range filter.Decisions {
			err = errors.Join(err, suggest.Check("decision", name, decisions))
		}
		if err := errors.Join(err, a.checkLogged(m, filter)); err != nil {
			return err
		}
		filter.Rules = guards.WithSplitRules(filter.Rules)
		filter.Frontends = a.sel.Frontends
		if failures {
			return a.logFailures(m, filter)
		}
		return a.log(m, filter, counted)
	})
	flags.StringSliceVar(&filter.Rules, "rule", nil, "only the rules with these `ids`")
	flags.StringSliceVar(&filter.Hooks, "hook", nil, "only the hooks with these `names`")
	flags.StringSliceVar(&filter.Decisions, "decision", nil, "only these `kinds`: deny, ask, pass (by the judge)")
	flags.StringVar(&since, "since", "", "only since this `time`: 90m, 12h, 7d or 2026-01-31")
	flags.IntVarP(&filter.Last, "last", "n", 0, "show only the last `N` calls")
	flags.BoolVar(&counted, "count", false, "count the calls by rule")
	flags.BoolVar(&failures, "failures", false, "list the failed and slow runs of scripts")
	for _, flag := range []string{"rule", "decision", "count"} {
		cmd.MarkFlagsMutuallyExclusive("failures", flag)
	}
	_ = cmd.RegisterFlagCompletionFunc("hook", listOf(a.hookNames))
	_ = cmd.RegisterFlagCompletionFunc("rule", listOf(ruleIDs))
	_ = cmd.RegisterFlagCompletionFunc("decision", listOf(func() []string { return decisions }))
	return cmd
}

// checkLogged refuses a mistyped hook or rule, which would look like a clean log.
// A name that only the log still knows is fine.
func (a *app) checkLogged(m *install.Machine, filter dispatch.Filter) (err error) {
	check := func(noun, name string, known []string, only dispatch.Filter) {
		if unknown := suggest.Check(noun, name, known); unknown != nil {
			log, readErr := dispatch.ReadLog(m, only)
			failed, _ := dispatch.ReadFailures(m, only)
			hookHasFailed := noun == "hook" && len(failed.Entries) > 0
			if readErr == nil && len(log.Entries) == 0 && !hookHasFailed {
				err = errors.Join(err, unknown)
			}
		}
	}
	for _, name := range filter.Hooks {
		check("hook", name, a.hookNames(), dispatch.Filter{Hooks: []string{name}})
	}
	for _, id := range filter.Rules {
		if slices.Contains(a.hookNames(), id) {
			return fmt.Errorf("the log has %q as a hook; use --hook, not --rule", id)
		}
		check("rule", id, ruleIDs(), dispatch.Filter{Rules: []string{id}})
	}
	return err
}

func (a *app) log(m *install.Machine, filter dispatch.Filter, counted bool) error {
	log, err := dispatch.ReadLog(m, filter)
	if err != nil {
		return err
	}
	tally := dispatch.Tally{}
	for _, e := range log.Entries {
		tally.Add(e)
	}
	switch {
	case a.json && counted:
		return a.out.json(map[string]any{
			"calls": len(log.Entries), "rules": tally.Ranked(), "unreadable": log.Unreadable,
		})
	case a.json:
		return a.out.json(log)
	case len(log.Entries) == 0 && isUnfiltered(filter):
		a.out.line("The log is empty.")
	case len(log.Entries) == 0:
		a.out.line("No call in the log matches.")
	case counted:
		a.printRules(tally.Ranked())
		a.out.line("%s", words.Count(len(log.Entries), "call"))
	default:
		a.printLogged(m, log.Entries)
	}
	a.warnOfDamage(log.Unreadable)
	return nil
}

func isUnfiltered(filter dispatch.Filter) bool {
	names := slices.Concat(filter.Rules, filter.Hooks, filter.Decisions, filter.Frontends)
	return len(names) == 0 && filter.Since.IsZero()
}

func (a *app) warnOfDamage(lines int) {
	if lines > 0 {
		a.errOut.line("%s of the log could not be read.", words.Count(lines, "line"))
	}
}

func (a *app) printLogged(m *install.Machine, entries []dispatch.Entry) {
	for _, e := range entries {
		a.printEntry(m, e.Time.Local().Format(time.DateTime)+"  "+e.Frontend, e)
	}
}

// printEntry prints a call and its verdicts, under a heading that says where it is from.
func (a *app) printEntry(m *install.Machine, from string, e dispatch.Entry) {
	a.out.prose("%s  %s  in %s", styled{bold, from}, decision(e.Decision), m.Abbreviate(e.Cwd))
	if e.Command != "" {
		a.out.line("  $ %s", e.Command)
	} else {
		a.out.prose("  %s", strings.TrimSpace(cmp.Or(e.Tool, e.Event)+" "+e.Subject))
	}
	var scores []string
	for _, v := range e.Verdicts {
		a.out.prose("  %s", v)
		if v.Signals != nil {
			scores = signalList(v.Signals)
		}
	}
	if scores != nil {
		a.out.prose("  judge: %s", strings.Join(scores, ", "))
	}
}

func signalList(values map[string]float64) (list []string) {
	for _, name := range settings.Signals() {
		list = append(list, fmt.Sprintf("%s=%g", name, values[name]))
	}
	return list
}

func (a *app) printRules(counts []dispatch.RuleCount) {
	for _, c := range counts {
		name, shown := c.Hook, decision(c.Decision)
		if c.Rule != "" {
			name += " [" + c.Rule + "]"
		}
		shown.text = fmt.Sprintf("%-4s", shown.text)
		a.out.line("%8d  %s  %s", c.Calls, shown, name)
	}
}
