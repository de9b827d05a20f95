package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

// Subscriptions reads and changes the [[bundle]] tables of one config, and its lock.
type Subscriptions struct {
	// Config need not exist.
	Config stamp.Source
	Env    Env
	// Cwd is where a relative path on the command line starts.
	Cwd string
	// Installed lists the sources that stamps record, if any. It supplies the name of a bundle that can no
	// longer be read.
	Installed []stamp.Source
	// Latest makes Update and Check move each ref to its source's highest release tag.
	Latest bool
}

// Listing describes one subscription.
type Listing struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Source  string `json:"source"`
	Ref     string `json:"ref,omitempty"`
	Path    string `json:"path,omitempty"`
	Plugin  string `json:"plugin,omitempty"`
	// From is the repository of a plugin that its marketplace only points to.
	From string `json:"from,omitempty"`
	// Commit is the pin of a git source, or of From.
	Commit string `json:"commit,omitempty"`
	// Hooks lists the hooks, rules and contexts, if the bundle could be read.
	Hooks []string `json:"hooks,omitempty"`
	// Uncached marks a pin that the next install must fetch.
	Uncached bool `json:"uncached,omitempty"`
	// Problem says why the bundle cannot be installed.
	Problem string `json:"problem,omitempty"`
}

// Change is what a command did to a subscription, or would do.
type Change struct {
	Listing
	// Changed reports whether the config or the lock is, or would be, different.
	Changed bool `json:"changed"`
	// Previous is the commit that was pinned before.
	Previous string `json:"previous,omitempty"`
	// Newer is a release tag above the one that is pinned.
	Newer    string   `json:"newer,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (s *subscribed) listing() Listing {
	record := s.record()
	l := Listing{
		Name: record.Name, Version: record.Version, Commit: record.Commit, Uncached: s.needsFetch(),
		Source: s.Source, Ref: s.Ref, Path: s.Path, Plugin: s.Plugin,
	}
	if s.pin != nil {
		l.From = s.pin.From
	}
	switch {
	case s.bundle != nil:
		l.Hooks = s.bundle.HookNames()
	case s.err != nil:
		l.Problem = s.err.Error()
	case s.tampered:
		l.Problem = "its cached copy does not match its digest in " + LockName + "; harness install fetches it again"
	}
	return l
}

// List describes each subscription. It neither fetches nor writes.
func (c Subscriptions) List() ([]Listing, error) {
	d, err := newDraft(c.Config, c.Env)
	if err != nil {
		return nil, err
	}
	listings := []Listing{}
	for _, s := range d.subs {
		l := s.listing()
		l.Name = c.nameOf(d, s)
		listings = append(listings, l)
	}
	return listings, nil
}

// change applies an edit to a draft, and saves it unless the edit fails.
func (c Subscriptions) change(edit func(*draft) error) error {
	return exclusively(c.Config, func() error {
		d, err := newDraft(c.Config, c.Env)
		if err != nil {
			return err
		}
		if err := edit(d); err != nil {
			return err
		}
		return d.save()
	})
}

// Add subscribes to a source, or moves one that is there to another ref.
func (c Subscriptions) Add(ctx context.Context, sub settings.Subscription) (change Change, err error) {
	if err := sub.Check(); err != nil {
		return change, err
	}
	sub.Source = c.portableSource(c.expandShorthand(sub.Source))
	sub.Path = strings.TrimPrefix(path.Clean("/"+sub.Path), "/")
	err = c.change(func(d *draft) error {
		s := newSubscribed(sub, d.config, c.Env)
		if !s.IsGit() && isBareRepository(s.address) {
			s.Ref = "HEAD"
		}
		i := slices.IndexFunc(d.subs, func(other *subscribed) bool { return other.identity() == s.identity() })
		if i < 0 && !s.IsURL() && !isFolder(s.address) {
			return fmt.Errorf("%s is not a folder; give a folder, a git URL, or OWNER/REPO for GitHub", s.address)
		}
		if i < 0 {
			i, d.subs = len(d.subs), append(d.subs, s)
			appended := d.tables.Append("source", s.Source, "ref", s.Ref, "path", s.Path, "plugin", s.Plugin)
			if err := errors.Join(s.Check(), d.withPosition(appended)); err != nil {
				return err
			}
		} else if err := d.setRef(i, s.Ref); err != nil {
			return err
		}
		change, err = d.refresh(ctx, d.subs[i])
		if err != nil {
			return err
		}
		change.Changed = change.Changed || d.subs[i] == s
		if _, inside := c.inRepository(s.address); c.Config.Shared && !s.IsURL() && !inside {
			change.Warnings = append(change.Warnings,
				"the source lies outside this repository, so other clones may not have it")
		}
		return d.checkClashes()
	})
	return change, err
}

// expandShorthand makes OWNER/REPO a URL on GitHub, unless it names a folder.
func (c Subscriptions) expandShorthand(source string) string {
	if url, ok := plugin.GitHubURL(source); ok && !isFolder(filepath.Join(c.Cwd, source)) {
		return url
	}
	return source
}

// portableSource converts a source from the command line into the form that the config stores. A path
// inside the repository or the home folder is written so that it also works on another machine.
func (c Subscriptions) portableSource(source string) string {
	if (settings.Subscription{Source: source}).IsURL() || tilde.Has(source) {
		return source
	}
	if !filepath.IsAbs(source) {
		source = filepath.Join(c.Cwd, source)
	}
	if relative, ok := c.inRepository(source); ok {
		return relative
	}
	return c.Env.withTilde(filepath.Clean(source))
}

// inRepository returns dir relative to the config's folder, which is the same in every clone. It
// reports false unless the config is a repository's and dir is inside that repository.
func (c Subscriptions) inRepository(dir string) (string, bool) {
	base := filepath.Dir(c.Config.Path)
	if !c.Config.Shared || !safefs.Within(filepath.Dir(base), filepath.Clean(dir)) {
		return "", false
	}
	relative, err := filepath.Rel(base, dir)
	if relative != "." && filepath.IsLocal(relative) {
		relative = "./" + relative
	}
	return relative, err == nil
}

// withTilde writes an absolute path with ~ if it is inside the home folder.
func (e Env) withTilde(path string) string {
	return tilde.Abbreviate(path, e.Home)
}

func isBareRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, manifestName))
	return err != nil && isFolder(filepath.Join(dir, "objects")) && isFolder(filepath.Join(dir, "refs"))
}

// Remove takes a bundle out of the config and the lock, even one that cannot be read.
func (c Subscriptions) Remove(name string) (change Change, err error) {
	err = c.change(func(d *draft) error {
		found, err := c.find(d, name)
		if err != nil {
			return err
		}
		if len(found) > 1 {
			return fmt.Errorf("%d bundles come from %s; give the name of one, as harness bundle list shows it",
				len(found), name)
		}
		i := found[0]
		s := d.subs[i]
		change = Change{Listing: s.listing(), Changed: true}
		change.Name, change.Problem = c.nameOf(d, s), ""
		d.subs = slices.Delete(d.subs, i, i+1)
		if !slices.ContainsFunc(d.subs, func(o *subscribed) bool { return o.key() == s.key() }) {
			d.lock.drop(s.key())
		}
		if err := d.tables.Remove(i); err != nil {
			return d.withPosition(err)
		}
		rest, err := settings.Parse(c.Config.Path, d.tables.Data, c.Config.Optional)
		if err == nil {
			change.Warnings = leftoverWarnings(rest, change.Listing)
		}
		return err
	})
	return change, err
}

// leftoverWarnings names the lines of a config that still concern a removed bundle.
func leftoverWarnings(config *settings.Config, removed Listing) (warnings []string) {
	for _, hook := range removed.Hooks {
		if _, named := config.Hooks[hook]; named {
			warnings = append(warnings, fmt.Sprintf(
				"%s: the hook %s belongs to the removed bundle; remove this line before you install",
				config.File.Position(tomlfile.Key{"hooks", hook}), hook))
		}
	}
	if _, named := config.Options[removed.Name]; named {
		warnings = append(warnings, config.File.Position(tomlfile.Key{"options", removed.Name})+
			": these options belong to the removed bundle; remove them before you install")
	}
	return warnings
}

// find returns the position of the bundle with a name, or those of the bundles from a source.
func (c Subscriptions) find(d *draft, name string) ([]int, error) {
	var known []string
	for _, s := range d.subs {
		known = append(known, cmp.Or(c.nameOf(d, s), s.shortName()))
	}
	if i := slices.Index(known, name); i >= 0 {
		return []int{i}, nil
	}
	source := c.portableSource(c.expandShorthand(name))
	address := d.config.Locate(settings.Subscription{Source: source}, c.Env.Home)
	var found []int
	for i, s := range d.subs {
		isNamed := s.shortName() == name || s.Source == name || s.address == address
		isRepeat := slices.ContainsFunc(found, func(j int) bool { return d.subs[j].identity() == s.identity() })
		if isNamed && !isRepeat {
			found = append(found, i)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case len(known) == 0:
		return nil, fmt.Errorf("%s has no bundles; add one with harness bundle add", c.Config.Path)
	}
	return nil, suggest.Check("bundle", name, known)
}

// nameOf returns a bundle's name, from whatever still knows it.
func (c Subscriptions) nameOf(d *draft, s *subscribed) string {
	p, _ := d.lock.find(s.key())
	installed := ""
	for _, o := range c.Installed {
		if o.Path == filepath.Join(s.address, s.Path) || o.Path == s.Source && s.Path == "" {
			installed = o.Name
		}
	}
	return cmp.Or(s.record().Name, p.Name, s.Plugin, installed)
}

// withPosition prefixes the error of an edit with the position of [[bundle]] in the config.
func (d *draft) withPosition(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.config.File.Position(tomlfile.Key{"bundle"}), err)
}
