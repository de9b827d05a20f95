package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/cases"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp/words"
)

type testReport struct {
	Cases   []cases.Result `json:"cases"`
	Total   int            `json:"total"`
	Wrong   int            `json:"wrong"`
	Skipped int            `json:"skipped"`
}

func (a *app) testCommand() *cobra.Command {
	var dir string
	cmd := a.reporting(&cobra.Command{
		Use:   "test [HOOK...]",
		Short: "Run the test cases of the hooks",
		Long: `Run the test cases that come with the hooks, each in its own process, in a
temporary home and never your own. Exit 1 if any gives the wrong answer.

With --bundle, validate the bundle in a folder and run only its cases, in each
frontend's event format. That needs no install, and reads only [vars] from the
config.`,
		Example: `  harness test
  harness test no-blind-stage
  harness test --bundle . --config ci.toml`,
		ValidArgsFunction: oneOf(a.hookNames),
		RunE: a.withMachine(func(m *install.Machine, hooks []string) error {
			suite := cases.Suite{Program: m.Program(), Env: m.BundleEnv(), Hooks: hooks, Frontends: a.sel.Frontends}
			if err := a.chooseBundles(m, dir, &suite); err != nil {
				return err
			}
			return a.test(suite)
		}),
	})
	cmd.Flags().StringVar(&dir, "bundle", "", "only the bundle in this `folder`")
	_ = cmd.MarkFlagDirname("bundle")
	return cmd
}

// chooseBundles gives a suite the bundle in dir, or else those of the config.
func (a *app) chooseBundles(m *install.Machine, dir string, suite *cases.Suite) error {
	if dir == "" {
		set, err := m.SelectedSources(a.sel)
		if err == nil {
			set, err = m.Fetched(set)
		}
		if err == nil {
			suite.Bundles, suite.Vars = set.Bundles, set.Config.Vars
		}
		return err
	}
	b, err := bundle.Folder(m.Abs(dir), suite.Env)
	if err != nil {
		return err
	}
	suite.Bundles = []*bundle.Bundle{b}
	config, err := settings.Load(m.ConfigPath(), a.config == "")
	switch {
	case err == nil:
		suite.Vars = config.Vars
	case a.config != "":
		return err
	default:
		a.errOut.prose("Testing without [vars]: %s", err.Error())
	}
	return nil
}

func (a *app) test(suite cases.Suite) error {
	// After an interrupt, or a reader that stops early, the fixtures must still go.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	report := testReport{Cases: []cases.Result{}}
	err := suite.Run(ctx, func(r cases.Result) {
		report.add(r)
		if !a.json {
			a.printCase(r)
		}
	})
	switch {
	case ctx.Err() != nil:
		return exitStatus(2)
	case err != nil:
		return err
	case !a.json:
		a.printTotals(report)
	}
	return a.conclude(report, report.Wrong == 0)
}

func (a *app) printTotals(report testReport) {
	var untested []string
	for _, r := range report.Cases {
		if r.NoCases {
			untested = append(untested, r.Hook)
		}
	}
	written, skipped := words.Count(report.Total-len(untested), "case"), report.Skipped-len(untested)
	if skipped > 0 {
		a.out.line("%s, %d wrong, %d skipped", written, report.Wrong, skipped)
	} else {
		a.out.line("%s, %d wrong", written, report.Wrong)
	}
	if len(untested) > 0 {
		a.out.prose("%s %s with no cases: %s",
			styled{yellow, "Not tested:"}, words.Count(len(untested), "hook"), strings.Join(untested, ", "))
	}
}

func (t *testReport) add(r cases.Result) {
	t.Cases, t.Total = append(t.Cases, r), t.Total+1
	switch r.Status {
	case cases.Bad:
		t.Wrong++
	case cases.Skipped:
		t.Skipped++
	}
}

func (a *app) printCase(r cases.Result) {
	if r.Frontend != "" {
		r.Name += " (" + r.Frontend + ")"
	}
	switch r.Status {
	case cases.OK:
		a.out.prose("%s   %s: %s: expected %s, got %s", styled{green, "ok"}, r.Hook, r.Name, r.Expected, r.Actual)
	case cases.Skipped:
		a.out.prose("%s %s: %s: %s", styled{yellow, "skip"}, r.Hook, r.Name, r.Detail)
	default:
		a.out.prose("%s  %s: %s: expected %s, got %s (%s)",
			styled{red, "BAD"}, r.Hook, r.Name, r.Expected, cmp.Or(r.Actual, "no answer"), r.Detail)
	}
}
