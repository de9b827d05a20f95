package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings"
)

func (a *app) bundleAddCommand() *cobra.Command {
	var sub settings.Subscription
	cmd := &cobra.Command{
		Use:   "add SOURCE",
		Short: "Add a bundle or a Claude Code plugin, from a folder or from git",
		Long: `Check a bundle or a plugin and add it to the config. SOURCE is a folder, a git
URL, or OWNER/REPO for GitHub. A folder is read again at every install. A git
source is fetched, and pinned to a commit in harness.lock. Nothing in it is run.

For a marketplace, pick a plugin with --plugin, or leave that out to list them.
With --project, the repository's config gets the bundle instead of yours.`,
		Example: `  harness bundle add anthropics/claude-plugins-official --plugin hookify
  harness bundle add https://git.example.com/acme/hooks.git --ref v1.2.0
  harness bundle add acme/monorepo --path tools/hooks
  harness bundle add ~/team-hooks`,
		Args:              takes("the folder or git URL"),
		ValidArgsFunction: first(folders),
		RunE: a.editingBundles(func(subscriptions bundle.Subscriptions, args []string) error {
			sub.Source = args[0]
			change, err := subscriptions.Add(context.Background(), sub)
			if choice, ok := errors.AsType[*bundle.ChoiceError](err); ok {
				a.printOffers(choice.Plugins)
			}
			if err != nil {
				return err
			}
			return a.printSubscriptions("Added", change)
		}),
	}
	refFlag(cmd, &sub.Ref)
	cmd.Flags().StringVar(&sub.Plugin, "plugin", "", "the `name` of a plugin in the marketplace")
	cmd.Flags().StringVar(&sub.Path, "path", "", "the `folder` of the source that holds the bundle")
	return a.reporting(cmd)
}

// editingBundles makes a command's body of a function that edits the bundles of the selected config.
func (a *app) editingBundles(body func(bundle.Subscriptions, []string) error) commandBody {
	return a.writing(func(m *install.Machine, args []string) error {
		subscriptions, err := m.SubscriptionsOf(a.sel)
		if err != nil {
			return err
		}
		return body(subscriptions, args)
	})
}

// printOffers lists a marketplace's plugins, one a line. It is part of an error, so it goes to stderr.
func (a *app) printOffers(offers []bundle.Offer) {
	const longest = 80
	width := 0
	for _, offer := range offers {
		width = max(width, len(offer.Name))
	}
	for _, offer := range offers {
		description := strings.Join(strings.Fields(offer.Description), " ")
		line := []rune(fmt.Sprintf("%-*s  %s", width, offer.Name, description))
		if room := cmp.Or(a.errOut.width, width+longest); len(line) > room {
			line = append(line[:room-3], []rune("...")...)
		}
		a.errOut.line("%s", strings.TrimSpace(string(line)))
	}
}

func refFlag(cmd *cobra.Command, ref *string) {
	cmd.Flags().StringVar(ref, "ref", "", "the `name` of the tag, branch or commit to pin")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		for _, name := range []string{"ref", "plugin", "path"} {
			if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
				return emptyFlagError(name)
			}
		}
		return nil
	}
}

func (a *app) bundleUpdateCommand() *cobra.Command {
	var ref string
	var check, latest bool
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Update bundles to the newest commit of their branch or tag",
		Long: `Fetch the named bundles, or all of them, and pin each to the commit that its
branch or tag points to now. NAME is a bundle's name or its source.

--check writes nothing, and exits 1 if there is an update. It also tells you of
a newer release tag, which --latest moves to.`,
		Example: `  harness bundle update team --ref v1.3.0
  harness bundle update --check
  harness bundle update --latest`,
		ValidArgsFunction: oneOf(a.bundleNames),
		RunE: a.editingBundles(func(subscriptions bundle.Subscriptions, names []string) error {
			subscriptions.Latest = latest
			do := subscriptions.Update
			if check {
				do = subscriptions.Check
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
	cmd.Flags().BoolVar(&check, "check", false, "only report whether there is an update")
	cmd.Flags().BoolVar(&latest, "latest", false, "move to the highest release tag")
	cmd.MarkFlagsMutuallyExclusive("latest", "ref")
	return a.reporting(cmd)
}

func (a *app) bundleRemoveCommand() *cobra.Command {
	return a.reporting(&cobra.Command{
		Use:        "remove NAME",
		SuggestFor: []string{"rm"},
		Short:      "Take a bundle out of the config",
		Long: `Take a bundle, by its name or its source, out of the config and harness.lock.
The next install removes its files and settings.`,
		Example:           "  harness bundle remove team",
		Args:              takes("the bundle's name"),
		ValidArgsFunction: first(oneOf(a.bundleNames)),
		RunE: a.editingBundles(func(subscriptions bundle.Subscriptions, args []string) error {
			change, err := subscriptions.Remove(args[0])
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
		Short:      "List the config's bundles and their versions",
		Long:       "List the config's bundles without fetching, and exit 1 if one cannot be read.",
		Example:    "  harness bundle list --json",
		Args:       takes(),
		RunE:       a.withMachine(a.listBundles),
	})
}

const noBundles = "The config has no bundles. Add one with harness bundle add. " +
	"For the bundles of a repository's config, add --project."

func (a *app) listBundles(m *install.Machine, _ []string) error {
	subscriptions, err := m.SubscriptionsOf(a.sel)
	if err != nil {
		return err
	}
	listings, err := subscriptions.List()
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
	text := strings.TrimSpace(cmp.Or(l.Name, l.Plugin, "the bundle")+" "+l.Version) + " from " + l.Source
	if l.Ref != "" {
		text += " at " + l.Ref
	}
	if l.Path != "" {
		text += ", in " + l.Path
	}
	if l.From != "" {
		text += ", which points to " + l.From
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
		flags := a.selectionFlags()
		a.out.prose("No frontend was changed. Read `harness diff%s`, then run `harness install --apply%s`.",
			flags, flags)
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
			a.out.prose("%s is a folder, so it is always up to date.", headline(c.Listing))
		case !c.Changed && c.Newer != "":
			a.out.prose("%s is unchanged.", headline(c.Listing))
		case !c.Changed:
			a.out.prose("%s is up to date.", headline(c.Listing))
		case c.Previous != "" && c.Previous != c.Commit:
			a.out.prose("%s %s, in place of %s.", verb, headline(c.Listing), bundle.Abbreviate(c.Previous))
		default:
			a.out.prose("%s %s.", verb, headline(c.Listing))
		}
		if c.Newer != "" {
			command := "harness bundle update --latest " + shell.Quote(c.Name)
			if a.sel.Project {
				command += " --project"
			}
			a.out.advice("  The newer release "+c.Newer+" is out. To move to it, run:", command)
		}
		for _, warning := range c.Warnings {
			a.out.prose("  %s %s", styled{yellow, "warning:"}, warning)
		}
	}
	return nil
}
