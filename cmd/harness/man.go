//go:build man

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// addGenerators adds the command with which a release writes its man pages.
// The tag keeps a Markdown renderer out of the program that users run.
func addGenerators(root *cobra.Command) {
	root.AddCommand(&cobra.Command{
		Use:    "man DIR",
		Hidden: true,
		Args:   takes("the folder"),
		RunE:   func(_ *cobra.Command, args []string) error { return writeManual(root, args[0]) },
	})
}

func writeManual(root *cobra.Command, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	commands := family(root)
	for _, cmd := range commands {
		cmd.InitDefaultHelpFlag()
		cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + commandSection(cmd) +
			flagSection("OPTIONS", cmd.LocalFlags()) + flagSection("GLOBAL OPTIONS", cmd.InheritedFlags())
	}
	for _, cmd := range commands {
		// cobra would list the flags again, as in --json[=false] and --frontend=[].
		cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = true })
		cmd.DisableAutoGenTag = true
		if cmd.HasAvailableSubCommands() {
			cmd.Use += " COMMAND"
		}
		cmd.Use += " [flags]"
		// A hyphenated flag or command cannot be copied.
		page := bytes.NewBufferString(".nr HY 0\n")
		header := &doc.GenManHeader{Section: "1", Source: "harness", Manual: "harness manual"}
		if err := doc.GenMan(cmd, header, page); err != nil {
			return err
		}
		name := strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1"
		if err := os.WriteFile(filepath.Join(dir, name), page.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// family returns a command and all that its help leads to.
func family(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			all = append(all, family(sub)...)
		}
	}
	return all
}

func commandSection(cmd *cobra.Command) string {
	var items string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			items += fmt.Sprintf("**%s**\n: %s\n\n", sub.Name(), sub.Short)
		}
	}
	return section("COMMANDS", items)
}

func flagSection(heading string, flags *pflag.FlagSet) string {
	var items string
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		term := "**--" + f.Name + "**"
		if f.Shorthand != "" {
			term = "**-" + f.Shorthand + "**, " + term
		}
		value, usage := pflag.UnquoteUsage(f)
		if value != "" {
			term += " *" + value + "*"
		}
		items += term + "\n: " + usage + "\n\n"
	})
	return section(heading, items)
}

func section(heading, items string) string {
	if items == "" {
		return ""
	}
	return "\n\n# " + heading + "\n\n" + items
}
