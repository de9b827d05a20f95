package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
)

func (a *app) rootCommand() *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "harness",
		Short: "Install hook distributions into coding agents, and keep them true",
		Long: `harness installs hooks and settings into coding agents, records what it
installed, and warns you when that no longer matches its source. It works with
` + adapters.Titles() + `.

Commands that change a frontend only print their plan until given --apply.
Exit status: 0 fine, 1 a finding (drift, a diff, a wrong case), 2 an error.`,
		Example: `  harness install           # see the plan
  harness install --apply   # carry it out
  harness status`,
		Args:              takesCommand,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.checkFlags,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				a.printVersion()
				return nil
			}
			return cmd.Help()
		},
	}
	root.SetOut(a.out.w)
	root.SetErr(a.errOut.w)
	root.SetFlagErrorFunc(flagError)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.Flags().BoolVar(&showVersion, "version", false, "print the version, and any drift on stderr")

	flags := root.PersistentFlags()
	flags.StringSliceVar(&a.sel.Frontends, "frontend", nil, "only these `names`: "+strings.Join(install.FrontendNames(), ","))
	flags.BoolVar(&a.sel.Project, "project", false, "this repository's config and install, not yours")
	flags.StringVar(&a.sel.Target, "target", "", "the root in this `folder`")
	flags.StringVar(&a.config, "config", "", "the config `file`")
	_ = root.RegisterFlagCompletionFunc("frontend", listOf(install.FrontendNames))
	_ = root.MarkPersistentFlagDirname("target")
	_ = root.MarkPersistentFlagFilename("config", "toml")

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Installing",
		a.installCommand(), a.diffCommand(), a.statusCommand(), a.doctorCommand(),
		a.historyCommand(), a.rollbackCommand(), a.uninstallCommand(), a.initCommand())
	group("Hooks",
		a.explainCommand(), a.allowCommand(), a.logCommand(), a.replayCommand(), a.testCommand(),
		a.hookCommand(), a.sessionStartCommand(), a.dispatchCommand())
	group("Bundles", a.bundleCommand(), a.stateCommand(), a.trajectoryCommand())
	addHelp(root)
	addCompletion(root)
	addGenerators(root)
	return root
}

// checkFlags refuses an empty value, as from an unset variable, which would
// otherwise select the default roots.
func (a *app) checkFlags(cmd *cobra.Command, _ []string) error {
	empty := map[string]bool{"frontend": len(a.sel.Frontends) == 0, "target": a.sel.Target == "", "config": a.config == ""}
	if flag := cmd.Flags().Lookup("bundle"); flag != nil {
		empty[flag.Name] = flag.Value.String() == ""
	}
	for name, isEmpty := range empty {
		if isEmpty && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	for _, name := range a.sel.Frontends {
		if err := suggest.Check("frontend", name, install.FrontendNames()); err != nil {
			return err
		}
	}
	return nil
}

// withMachine makes a command's body of a function that needs the user's machine.
func (a *app) withMachine(body func(m *install.Machine, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		return body(m, args)
	}
}

// writing is withMachine for a command that writes the config.
func (a *app) writing(body func(m *install.Machine, args []string) error) func(*cobra.Command, []string) error {
	return a.withMachine(func(m *install.Machine, args []string) error {
		if err := m.CheckUser(); err != nil {
			return err
		}
		return body(m, args)
	})
}

// reporting gives a command the flag --json.
func (a *app) reporting(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

// selectionFlags returns the flags that a suggested command needs to use the same config and roots as this one.
func (a *app) selectionFlags() (flags string) {
	if a.sel.Project {
		flags += " --project"
	}
	if a.sel.Target != "" {
		flags += " --target " + shell.Quote(a.sel.Target)
	}
	if a.config != "" {
		flags += " --config " + shell.Quote(a.config)
	}
	return flags
}
