package main

import (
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
		Short: "Install hooks into coding agents, and warn when they change",
		Long: `harness installs hooks and settings into coding agents, and warns you when they
no longer match their source. It calls an agent a frontend, and works with
` + adapters.Titles() + `.

A command that would change a frontend only prints its plan, unless you add
--apply. The exit status is 0 if all is well, 1 if a check found a problem or a
difference, and 2 after an error.`,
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
	root.Flags().BoolVar(&showVersion, "version", false, "print the version; warn of outdated installs")

	frontendNames := strings.Join(install.FrontendNames(), ",")
	flags := root.PersistentFlags()
	flags.StringSliceVar(&a.sel.Frontends, "frontend", nil, "only these `names`: "+frontendNames)
	flags.BoolVar(&a.sel.Project, "project", false, "use this repository's config and install")
	flags.StringVar(&a.sel.Target, "target", "", "use this `folder` as the frontend's config folder")
	flags.StringVar(&a.config, "config", "", "use this config `file`")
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
	empty := map[string]bool{
		"frontend": len(a.sel.Frontends) == 0,
		"target":   a.sel.Target == "",
		"config":   a.config == "",
	}
	if flag := cmd.Flags().Lookup("bundle"); flag != nil {
		empty[flag.Name] = flag.Value.String() == ""
	}
	for name, isEmpty := range empty {
		if isEmpty && cmd.Flags().Changed(name) {
			return emptyFlagError(name)
		}
	}
	for _, name := range a.sel.Frontends {
		if err := suggest.Check("frontend", name, install.FrontendNames()); err != nil {
			return err
		}
	}
	return nil
}

// commandBody is what cobra runs for a command.
type commandBody = func(*cobra.Command, []string) error

// withMachine makes a command's body of a function that needs the user's machine.
func (a *app) withMachine(body func(m *install.Machine, args []string) error) commandBody {
	return func(_ *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		return body(m, args)
	}
}

// writing is withMachine for a command that writes the config.
func (a *app) writing(body func(m *install.Machine, args []string) error) commandBody {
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
