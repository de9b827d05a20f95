package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings"
)

func (a *app) bundleAddCommand() *cobra.Command {
	var ref string
	cmd := &cobra.Command{
		Use:   "add SOURCE",
		Short: "Subscribe to a folder or a git repository",
		Long: `Validate a bundle and add it to the config. A folder is read live. A git
source is fetched and pinned in harness.lock. Nothing of the bundle is run.`,
		Example:           "  harness bundle add https://git.example.com/acme/hooks.git --ref v1.2.0\n  harness bundle add ~/team-hooks",
		Args:              takes("the folder or git URL"),
		ValidArgsFunction: first(folders),
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			change, err := m.Subscriptions().Add(context.Background(), settings.Subscription{Source: args[0], Ref: ref})
			if err != nil {
				return err
			}
			return a.printSubscriptions("Added", change)
		}),
	}
	refFlag(cmd, &ref)
	return a.reporting(cmd)
}

func refFlag(cmd *cobra.Command, ref *string) {
	cmd.Flags().StringVar(ref, "ref", "", "the `name` of the tag, branch or commit to pin")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if *ref == "" && cmd.Flags().Changed("ref") {
			return errors.New("--ref is empty; give it a value, or leave it out")
		}
		return nil
	}
}

func (a *app) bundleUpdateCommand() *cobra.Command {
	var ref string
	var check bool
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move pins to what their refs stand for now",
		Long: `Pin the named git sources, or all, afresh. A bundle goes by its name or its
source. --check writes nothing, and exits 1 if a pin would move.`,
		Example:           "  harness bundle update team --ref v1.3.0\n  harness bundle update --check",
		ValidArgsFunction: oneOf(a.bundleNames),
		RunE: a.withMachine(func(m *install.Machine, names []string) error {
			do := m.Subscriptions().Update
			if check {
				do = m.Subscriptions().Check
			}
			changes, err := do(context.Background(), names, ref)
			switch {
			case err != nil:
				return err
			case check:
				return a.printCheck(changes)
			}
			return a.printSubscriptions("Pinned", changes...)
		}),
	}
	refFlag(cmd, &ref)
	cmd.Flags().BoolVar(&check, "check", false, "only report whether a pin would move")
	return a.reporting(cmd)
}

func (a *app) bundleRemoveCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:               "remove NAME",
		SuggestFor:        []string{"rm"},
		Short:             "Take a bundle out of the config",
		Long:              "Take a bundle, by its name or its source, out of the config and the lock.\nThe next install removes its files and settings.",
		Example:           "  harness bundle remove team",
		Args:              takes("the bundle's name"),
		ValidArgsFunction: first(oneOf(a.bundleNames)),
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			change, err := m.Subscriptions().Remove(args[0])
			if err != nil {
				return err
			}
			return a.printSubscriptions("Removed", change)
		}),
	})
}

func (a *app) bundleListCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:        "list",
		SuggestFor: []string{"ls"},
		Short:      "List the config's bundles and their pins",
		Long:       "List the config's bundles without fetching, and exit 1 if one cannot be read.",
		Example:    "  harness bundle list --json",
		Args:       takes(),
		RunE:       a.withMachine(a.listBundles),
	})
}

const noBundles = "The config names no bundle. Subscribe to one with harness bundle add."

func (a *app) listBundles(m *install.Machine, _ []string) error {
	listings, err := m.Subscriptions().List()
	switch {
	case err != nil:
		return err
	case a.json:
		err = a.out.json(map[string]any{"bundles": listings})
	case len(listings) == 0:
		a.out.prose(noBundles)
	default:
		for _, l := range listings {
			a.printListing(l)
		}
	}
	if err == nil && slices.ContainsFunc(listings, func(l bundle.Listing) bool { return l.Problem != "" }) {
		return errFinding
	}
	return err
}

func (a *app) printListing(l bundle.Listing) {
	a.out.prose("%s", headline(l))
	switch {
	case l.Problem != "":
		a.out.paragraph("  ", l.Problem)
	case l.Uncached:
		a.out.prose("  not in the cache; the next install or diff fetches it")
	case len(l.Hooks) > 0:
		a.out.prose("  %s", strings.Join(l.Hooks, ", "))
	}
}

// headline says what a bundle is and where it comes from.
func headline(l bundle.Listing) string {
	text := strings.TrimSpace(cmp.Or(l.Name, "the bundle")+" "+l.Version) + " from " + l.Source
	if l.Ref != "" {
		text += " at " + l.Ref
	}
	if l.Commit != "" {
		text += " (" + bundle.Abbreviate(l.Commit) + ")"
	}
	return text
}

func changed(c bundle.Change) bool { return c.Changed }

func (a *app) printSubscriptions(verb string, changes ...bundle.Change) error {
	if err := a.printBundleChanges(verb, changes); err != nil || a.json {
		return err
	}
	if slices.ContainsFunc(changes, changed) {
		flag := ""
		if a.config != "" {
			flag = " --config " + shell.Quote(a.config)
		}
		a.out.prose("No frontend was changed. Read `harness diff%s`, then run `harness install --apply%s`.", flag, flag)
	}
	return nil
}

func (a *app) printCheck(changes []bundle.Change) error {
	err := a.printBundleChanges("Would pin", changes)
	if err == nil && slices.ContainsFunc(changes, changed) {
		return errFinding
	}
	return err
}

func (a *app) printBundleChanges(verb string, changes []bundle.Change) error {
	if a.json {
		return a.out.json(map[string]any{"bundles": changes})
	}
	if len(changes) == 0 {
		a.out.prose(noBundles)
	}
	for _, c := range changes {
		switch {
		case !c.Changed && c.Commit == "":
			a.out.prose("%s is a folder, which is read live.", headline(c.Listing))
		case !c.Changed:
			a.out.prose("%s is up to date.", headline(c.Listing))
		case c.Previous != "" && c.Previous != c.Commit:
			a.out.prose("%s %s, in place of %s.", verb, headline(c.Listing), bundle.Abbreviate(c.Previous))
		default:
			a.out.prose("%s %s.", verb, headline(c.Listing))
		}
		for _, warning := range c.Warnings {
			a.out.prose("  %s %s", styled{yellow, "warning:"}, warning)
		}
	}
	return nil
}
