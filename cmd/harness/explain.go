package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

func (a *app) explainCommand() *cobra.Command {
	const unquoted = "put the whole command in quotes, as in harness explain 'git add -A'"
	var cwd string
	cmd := a.reporting(&cobra.Command{
		Use:   "explain 'COMMAND'",
		Short: "Show what each guard sees in a command, and what it decides",
		Long: `Show what the built-in guards and your policies would decide about a shell
command, and why. The command is never run, and neither is a bundle's script.
Guards that are turned off are listed too, but do not affect the result.`,
		Example: `  harness explain 'cd src && git add -nA'
  harness explain --cwd ~/work/app --json 'rm -rf dist'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New(unquoted)
			}
			return takes("the command, in quotes,")(cmd, args)
		},
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			x, err := dispatch.Explain(m, a.sel, args[0], cwd)
			if err != nil {
				return err
			}
			if !a.json {
				a.printExplanation(m, x)
			}
			return a.conclude(x, true)
		}),
	})
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// After a bare word, a flag is most likely the explained command's own.
		if words := cmd.Flags().Args(); len(words) > 0 && !strings.Contains(words[0], " ") {
			return errors.New(unquoted)
		}
		return flagError(cmd, err)
	})
	cwdFlag(cmd, &cwd, "the `folder` that the command would start in")
	return cmd
}

func cwdFlag(cmd *cobra.Command, cwd *string, usage string) {
	cmd.Flags().StringVar(cwd, "cwd", "", usage)
	_ = cmd.MarkFlagDirname("cwd")
}

func (a *app) printExplanation(m *install.Machine, x *dispatch.Explanation) {
	a.out.line("%s", styled{bold, "Invocations"})
	for i, inv := range x.Invocations {
		a.printInvocation(m, i+1, inv)
	}
	if x.Error != "" {
		a.out.prose("  The rest cannot be read: %s", x.Error)
	}
	a.out.line("\n%s", styled{bold, "Guards"})
	for _, g := range x.Guards {
		a.printGuard(g)
	}
	if x.Note != "" {
		a.out.line("")
		a.out.paragraph("", x.Note)
	}
	caveat := ""
	if len(x.NotRun) > 0 {
		a.out.line("\n%s", styled{bold, "Scripts that were not run"})
		a.out.prose("  %s", strings.Join(x.NotRun, ", "))
		if x.Decision != hooks.Deny {
			caveat = ", unless one of those scripts stops it"
		}
	}
	a.out.line("\n%s %s%s", styled{bold, "Result:"}, decision(x.Decision), caveat)
}

func (a *app) printInvocation(m *install.Machine, n int, inv dispatch.Invocation) {
	words := slices.Clone(inv.Argv)
	for i, word := range words {
		words[i] = shell.Quote(word)
		if slices.Contains(inv.Unknown, i) {
			words[i] = "<unknown: " + word + ">"
		}
	}
	a.out.prose("  %d. %s", n, cmp.Or(strings.Join(words, " "), "(a redirection alone)"))
	var dirs []string
	for _, dir := range append([]string{inv.Cwd}, inv.OtherCwds...) {
		dirs = append(dirs, cmp.Or(m.Abbreviate(dir), "an unknown folder"))
	}
	a.out.prose("     in %s", strings.Join(dirs, ", or "))
	if len(inv.Via) > 0 {
		a.out.prose("     through %s", strings.Join(inv.Via, ", "))
	}
	for _, p := range inv.Paths {
		path := cmp.Or(m.Abbreviate(p.Path), "<unknown: "+p.Word+">")
		if p.Resolved != "" {
			path += " -> " + m.Abbreviate(p.Resolved)
		}
		a.out.prose("     %s: %s", p.Action, path)
	}
}

func (a *app) printGuard(g dispatch.Guard) {
	if g.Enabled {
		a.out.line("  %s: %s", g.Name, decision(g.Decision))
	} else {
		a.out.line("  %s: %s", g.Name, styled{faint, "off, would " + g.Decision.String()})
	}
	for _, v := range g.Verdicts {
		a.out.prose("    [%s] %s", cmp.Or(v.Rule, "failure policy"), v.Reason)
		switch {
		case v.Fixed:
			a.out.line("    This rule is catastrophic, and cannot be overridden.")
		case v.Exception != "":
			a.out.line("    An exception in %s makes this pass.", v.Exception)
		case v.ByRepository:
			a.out.line("    The repository's config makes this %s.", v.Decision)
		case v.Overridden:
			a.out.line("    The config's [rules] makes this %s.", v.Decision)
		case v.Preset != "":
			a.out.line("    The %s preset makes this %s.", v.Preset, v.Decision)
		case v.Override != "" && g.Enabled:
			a.out.advice("    To override, add under [rules] in the config:", v.Override)
			a.out.advice("    Or make an exception, with --here for one repository:", v.Allow)
		}
	}
}

func decision(d hooks.Decision) styled {
	switch d {
	case hooks.Pass, hooks.Allow:
		return styled{green, d.String()}
	case hooks.Deny:
		return styled{red, d.String()}
	}
	return styled{yellow, d.String()}
}
