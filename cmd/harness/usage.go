package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
)

// addHelp adds cobra's help command, which by itself exits 0 on an unknown topic.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short, help.Long, help.Example = "Print a command's help", "", "  harness help bundle add"
	help.Args = func(_ *cobra.Command, args []string) error {
		topic, rest, err := root.Find(args)
		if err != nil || !topic.HasSubCommands() {
			return err
		}
		return takesCommand(topic, rest)
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

func emptyFlagError(name string) error {
	return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
}

// mistyped is the error for an unknown name, given the one that was meant, if any.
func mistyped(cmd *cobra.Command, noun, name, meant string) error {
	if meant == "" {
		return usageError(cmd, fmt.Errorf("%s %q", noun, name))
	}
	return fmt.Errorf("%s %q; did you mean %q?", noun, name, meant)
}

// takes checks that a command has the arguments that it names. Those in brackets may be left out.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return usageError(cmd, errors.New(names[len(args)]+" is missing"))
		case len(args) > len(names):
			extra := args[len(names)]
			return mistyped(cmd, "unexpected argument", extra, flagFor(cmd, extra))
		}
		return nil
	}
}

// takesCommand is for a command that only has subcommands: an argument is a mistyped one.
func takesCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if slices.Contains(sub.SuggestFor, args[0]) {
			return mistyped(cmd, "unknown command", args[0], sub.Name())
		}
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	if nested := nestedCommand(cmd, args[0]); nested != "" {
		return mistyped(cmd, "unknown command", args[0], nested)
	}
	meant, near := suggest.Nearest(args[0], names)
	if !near {
		meant = flagFor(cmd, args[0])
	}
	return mistyped(cmd, "unknown command", args[0], meant)
}

// nestedCommand returns the first command of a name one level further down, as "bundle list" for "list", or "".
func nestedCommand(cmd *cobra.Command, name string) string {
	for _, group := range cmd.Commands() {
		for _, sub := range group.Commands() {
			if sub.Name() == name || slices.Contains(sub.SuggestFor, name) {
				return group.Name() + " " + sub.Name()
			}
		}
	}
	return ""
}

// flagFor returns the flag that a word is without its dashes, or whose value it looks like.
func flagFor(cmd *cobra.Command, word string) string {
	switch {
	case cmd.Flags().Lookup(word) != nil:
		return "--" + word
	case slices.Contains(install.FrontendNames(), word):
		return "--frontend " + word
	}
	return ""
}

// flagError words what the flag parser found.
func flagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return takesCommand(cmd, words) // the flag may be right for the command that was meant
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok && bad.GetFlag().Value.Type() == "int" {
		return usageError(cmd, fmt.Errorf("--%s takes a whole number, not %q", bad.GetFlag().Name, bad.GetValue()))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError(cmd, err)
	}
	name, dashes := unknown.GetSpecifiedName(), "--"
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		name, dashes = letters, "-"
	}
	return mistyped(cmd, "unknown flag", dashes+name, nearestFlag(cmd, name))
}

func nearestFlag(cmd *cobra.Command, name string) string {
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			names = append(names, f.Name)
		}
	})
	if meant, near := suggest.Nearest(name, names); near {
		return "--" + meant
	}
	return ""
}
