package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/install/dispatch"
	"github.com/hookharness/harness/settings"
)

// addCompletion adds cobra's completion command, with help like that of the others.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	cmd.Short = "Print a shell's completion script"
	cmd.Long = `Print a script that completes commands, flags and the names of hooks, rules,
frontends, presets, bundles and events. Load it from your shell's start-up file.`
	cmd.Example = "  source <(harness completion bash)"
	cmd.Args, cmd.RunE = takesCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	shells := map[string]struct{ where, line string }{
		"bash":       {"~/.bashrc. It needs the bash-completion package", "source <(harness completion bash)"},
		"zsh":        {"~/.zshrc, after compinit", "source <(harness completion zsh)"},
		"fish":       {"~/.config/fish/config.fish", "harness completion fish | source"},
		"powershell": {"your profile", "harness completion powershell | Out-String | Invoke-Expression"},
	}
	for _, sub := range cmd.Commands() {
		shell := shells[sub.Name()]
		sub.Short = "Print the completion script for " + sub.Name()
		sub.Long = sub.Short + ". To load it in every shell, put the\nexample in " + shell.where + "."
		sub.Example, sub.Args = "  "+shell.line, takes()
	}
}

// oneOf offers the names that are not yet among the arguments.
func oneOf(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return without(names(), args), cobra.ShellCompDirectiveNoFileComp
	}
}

// listOf offers the next name of a list with commas.
func listOf(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndex(typed, ",")+1]
		for _, name := range without(names(), strings.Split(before, ",")) {
			offers = append(offers, before+name)
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func without(names, taken []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(taken, name) })
}

// first completes the argument of a command that takes only one.
func first(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func files(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func folders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func signals(*cobra.Command, []string, string) (offers []string, _ cobra.ShellCompDirective) {
	for _, name := range settings.Signals() {
		offers = append(offers, name+"=")
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// hookNames has the hooks of every bundle or, if the config is broken, the built-in ones.
func (a *app) hookNames() []string {
	if m, err := a.machine(); err == nil {
		if set, err := m.SelectedSources(a.sel); err == nil {
			return set.HookNames()
		}
	}
	return builtinNames()
}

func builtinNames() (names []string) {
	for _, b := range guards.All() {
		names = append(names, b.Name)
	}
	return names
}

func guardNames() []string {
	return slices.DeleteFunc(builtinNames(), func(name string) bool { return !dispatch.IsGuard(name) })
}

func ruleIDs() (ids []string) {
	for _, b := range guards.All() {
		for _, rule := range b.Rules {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

func (a *app) bundleNames() (names []string) {
	if m, err := a.machine(); err == nil {
		subscriptions, _ := m.SubscriptionsOf(a.sel)
		listings, _ := subscriptions.List()
		for _, l := range listings {
			names = append(names, cmp.Or(l.Name, l.Source))
		}
	}
	return names
}

// comparableBundleNames has the bundles that are in the config or still installed.
func (a *app) comparableBundleNames() (names []string) {
	m, err := a.machine()
	if err != nil {
		return nil
	}
	subscriptions, _ := m.SubscriptionsOf(a.sel)
	listings, _ := subscriptions.List()
	for _, l := range listings {
		names = append(names, l.Name)
	}
	for _, source := range subscriptions.Installed {
		names = append(names, source.Name)
	}
	return without(slices.Compact(slices.Sorted(slices.Values(names))), []string{""})
}
