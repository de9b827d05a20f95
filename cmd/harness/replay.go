package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/replay"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp/words"
)

// topRules is how many rules a replay lists for people.
const topRules = 15

func (a *app) replayCommand() *cobra.Command {
	var o replay.Options
	var thresholds []string
	cmd := a.reporting(&cobra.Command{
		Use:   "replay [FILE...]",
		Short: "Show which of your past tool calls the guards would stop",
		Long: `Check past tool calls with the built-in guards and the current config, and
report how many they would stop. No call, script or judge is run, and nothing
is logged.

A file is a frontend's transcript, or JSON lines that each have a
"command" and perhaps a "cwd". A folder is searched, and - is standard input.
With no file, your own transcripts are read.`,
		Example: `  harness replay --preset strict
  harness replay --hook guardrail --cwd ~/work/app --show commands.jsonl
  harness replay --threshold destructive=0.7 --show`,
		ValidArgsFunction: files,
	})
	cmd.RunE = a.withMachine(func(m *install.Machine, args []string) error {
		if len(thresholds) == 0 {
			o.Selection, o.Paths, o.Stdin = a.sel, args, a.stdin
			return a.replay(m, o)
		}
		if len(args)+len(o.Hooks) > 0 || o.Cwd+o.Preset != "" {
			err := errors.New("--threshold reads the log, and takes no file, --cwd, --hook or --preset")
			return usageError(cmd, err)
		}
		return a.score(m, thresholds, o.Show)
	})
	flags := cmd.Flags()
	cwdFlag(cmd, &o.Cwd, "start every call in this `folder`")
	flags.StringSliceVar(&o.Hooks, "hook", nil, "only the guards with these `names`, on or off")
	flags.StringVar(&o.Preset, "preset", "", "use the preset of this `name`")
	flags.BoolVar(&o.Show, "show", false, "list each call that is stopped or changed")
	flags.StringSliceVar(&thresholds, "threshold", nil, "recheck the judge's calls with `signal=value`")
	_ = cmd.RegisterFlagCompletionFunc("hook", listOf(guardNames))
	_ = cmd.RegisterFlagCompletionFunc("preset", oneOf(settings.Presets))
	_ = cmd.RegisterFlagCompletionFunc("threshold", signals)
	return cmd
}

func (a *app) replay(m *install.Machine, o replay.Options) error {
	debug.SetGCPercent(800) // a replay keeps little, and would collect garbage all the time
	bar := a.errOut.progress("Replaying")
	o.Progress = bar.show
	r, err := replay.Run(m, o)
	bar.erase()
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(r)
	}
	for _, s := range r.Stopped {
		a.printEntry(m, fmt.Sprintf("%s:%d", m.Abbreviate(s.File), s.Line), s.Entry)
		a.out.line("")
	}
	a.out.prose("%s in %s, through %s: %s",
		words.Count(r.Calls, "call"), words.Count(r.Files, "file"), words.Count(len(r.Hooks), "guard"),
		strings.Join(r.Hooks, ", "))
	a.printShare(styled{green, "pass"}, r.Pass)
	a.printShare(styled{yellow, "ask "}, r.Ask)
	a.printShare(styled{red, "deny"}, r.Deny)
	if len(r.Rules) > 0 {
		a.out.line("\n%s", styled{bold, "Rules that fire most"})
		a.printRules(r.Rules[:min(len(r.Rules), topRules)])
	}
	if more := len(r.Rules) - topRules; more > 0 {
		a.out.line("%10sand %d more, which --json lists", "", more)
	}
	if f := r.FirstUnreadable; f != nil {
		a.out.prose("\n%s could not be read. The first is %s:%d: %s",
			words.Count(r.Unreadable, "line"), m.Abbreviate(f.File), f.Line, f.Error)
	}
	for _, why := range r.Skipped {
		a.errOut.prose("Skipped: %s", why)
	}
	return nil
}

func (a *app) printShare(name styled, s replay.Share) {
	a.out.line("%8d  %s  %6.2f%%", s.Calls, name, 100*s.Rate)
}

func (a *app) score(m *install.Machine, thresholds []string, show bool) error {
	t, err := replay.Score(m, a.sel, thresholds)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(t)
	case t.Judged == 0:
		a.out.prose("The log has no judgments to score. They are recorded once the config has a [judge].")
		return nil
	}
	a.out.line("%s in the log", words.Count(t.Judged, "judgment"))
	a.printOutcome("current", t.Current)
	a.printOutcome("candidate", t.Candidate)
	a.out.line("%s would newly pass", words.Count(len(t.Cleared), "call"))
	if show {
		a.printLogged(m, t.Cleared)
	}
	a.out.line("%s would newly ask", words.Count(len(t.Flagged), "call"))
	if show {
		a.printLogged(m, t.Flagged)
	}
	return nil
}

func (a *app) printOutcome(name string, o replay.Outcome) {
	a.out.prose("  %-9s  %d pass, %d ask: %s", name, o.Pass, o.Ask, strings.Join(signalList(o.Thresholds), ", "))
}
