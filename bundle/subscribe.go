package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
)

// Subscriptions reads and changes the [[bundle]] tables of one config, and its lock.
type Subscriptions struct {
	// Config need not exist.
	Config stamp.Source
	Env    Env
	// Cwd is where a relative path on the command line starts.
	Cwd string
	// Installed, if not nil, names sources that may no longer say their own name.
	Installed []stamp.Source
}

// Listing describes one subscription.
type Listing struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Source  string `json:"source"`
	Ref     string `json:"ref,omitempty"`
	// Commit is the pin of a git source.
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
	Previous string   `json:"previous,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (s *subscribed) listing() Listing {
	source := s.source()
	l := Listing{Name: source.Name, Version: source.Version, Source: s.Source, Ref: s.Ref, Commit: source.Commit, Uncached: s.awaited()}
	switch {
	case s.bundle != nil:
		l.Hooks = s.bundle.HookNames()
	case s.err != nil:
		l.Problem = s.err.Error()
	case s.tampered:
		l.Problem = "its cached copy does not match its digest in " + lockName + "; harness install fetches it again"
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
	sub.Source = c.spell(sub.Source)
	err = c.change(func(d *draft) error {
		s := &subscribed{Subscription: sub, location: d.config.Locate(sub, c.Env.Home)}
		if !s.IsGit() && isBareRepository(s.location) {
			s.Ref = "HEAD"
		}
		i := slices.IndexFunc(d.subs, func(other *subscribed) bool { return other.location == s.location })
		if i < 0 && !s.IsURL() && !isFolder(s.location) {
			return fmt.Errorf("%s is no folder; give a bundle's folder or a git URL", s.location)
		}
		if i < 0 {
			i, d.subs = len(d.subs), append(d.subs, s)
			if err := errors.Join(s.Check(), d.placed(d.tables.Append("source", s.Source, "ref", s.Ref))); err != nil {
				return err
			}
		} else if err := d.setRef(i, s.Ref); err != nil {
			return err
		}
		if change, err = d.refresh(ctx, d.subs[i]); err != nil {
			return err
		}
		change.Changed = change.Changed || d.subs[i] == s
		return d.checkClashes()
	})
	return change, err
}

// spell makes a path from the command line one that the config can hold.
func (c Subscriptions) spell(source string) string {
	switch {
	case (settings.Subscription{Source: source}).IsURL(), strings.HasPrefix(source+"/", "~/"):
		return source
	case filepath.IsAbs(source):
		return filepath.Clean(source)
	}
	return filepath.Join(c.Cwd, source)
}

func isBareRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, manifestName))
	return err != nil && isFolder(filepath.Join(dir, "objects")) && isFolder(filepath.Join(dir, "refs"))
}

// Update moves the pins of the named bundles, or of all, to what their refs
// stand for now. A ref that is not "" replaces that of the one bundle.
func (c Subscriptions) Update(ctx context.Context, names []string, ref string) (changes []Change, err error) {
	err = c.change(func(d *draft) error {
		if changes, err = c.each(d, names, ref, func(s *subscribed) (Change, error) { return d.refresh(ctx, s) }); err != nil {
			return err
		}
		return d.checkClashes()
	})
	return changes, err
}

// Check says which pins Update would move. It fetches and writes nothing.
func (c Subscriptions) Check(ctx context.Context, names []string, ref string) ([]Change, error) {
	d, err := newDraft(c.Config, c.Env)
	if err != nil {
		return nil, err
	}
	return c.each(d, names, ref, func(s *subscribed) (Change, error) { return d.foresee(ctx, s) })
}

func (c Subscriptions) each(d *draft, names []string, ref string, do func(*subscribed) (Change, error)) ([]Change, error) {
	var chosen []int
	for _, name := range names {
		i, err := c.find(d, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, i)
	}
	for i, s := range d.subs {
		if len(names) == 0 && (ref == "" || s.IsGit()) {
			chosen = append(chosen, i)
		}
	}
	if chosen = slices.Compact(slices.Sorted(slices.Values(chosen))); ref != "" && len(chosen) != 1 {
		return nil, errors.New("--ref is for one git source; name it")
	}
	changes := []Change{}
	var problems []error
	for _, i := range chosen {
		if err := errors.Join(d.setRef(i, ref), d.subs[i].Check()); err != nil {
			return nil, err
		}
		change, err := do(d.subs[i])
		changes, problems = append(changes, change), append(problems, err)
	}
	return changes, tomlfile.Join(problems...)
}

// Remove takes a bundle out of the config and the lock, even one that cannot be read.
func (c Subscriptions) Remove(name string) (change Change, err error) {
	err = c.change(func(d *draft) error {
		i, err := c.find(d, name)
		if err != nil {
			return err
		}
		s := d.subs[i]
		change = Change{Listing: s.listing(), Changed: true}
		change.Name, change.Problem = c.nameOf(d, s), ""
		for _, hook := range change.Hooks {
			if _, named := d.config.Hooks[hook]; named {
				change.Warnings = append(change.Warnings, fmt.Sprintf("%s: the hook %s goes with the bundle; remove this line before you install",
					d.config.File.Position(tomlfile.Key{"hooks", hook}), hook))
			}
		}
		if d.subs = slices.Delete(d.subs, i, i+1); !slices.ContainsFunc(d.subs, func(o *subscribed) bool { return o.Source == s.Source }) {
			d.lock.drop(s.Source)
		}
		return d.placed(d.tables.Remove(i))
	})
	return change, err
}

// find returns the position of the bundle with a name or a source.
func (c Subscriptions) find(d *draft, name string) (int, error) {
	location := d.config.Locate(settings.Subscription{Source: c.spell(name)}, c.Env.Home)
	var known []string
	for _, s := range d.subs {
		known = append(known, cmp.Or(c.nameOf(d, s), s.Source))
	}
	if i := slices.Index(known, name); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(d.subs, func(s *subscribed) bool { return s.Source == name || s.location == location }); i >= 0 {
		return i, nil
	}
	if len(known) == 0 {
		return 0, fmt.Errorf("%s names no bundle; subscribe to one with harness bundle add", c.Config.Path)
	}
	return 0, suggest.Check("bundle", name, known)
}

// nameOf returns a bundle's name, from whatever still knows it.
func (c Subscriptions) nameOf(d *draft, s *subscribed) string {
	p, _ := d.lock.find(s.Source)
	installed := ""
	if i := slices.IndexFunc(c.Installed, func(o stamp.Source) bool { return o.Path == s.location || o.Path == s.Source }); i >= 0 {
		installed = c.Installed[i].Name
	}
	return cmp.Or(s.source().Name, p.Name, installed)
}

// placed makes the error of an edit name the config.
func (d *draft) placed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.config.File.Position(tomlfile.Key{"bundle"}), err)
}

func (d *draft) setRef(i int, ref string) error {
	if ref == "" || ref == d.subs[i].Ref {
		return nil
	}
	d.subs[i].Ref = ref
	return d.placed(d.tables.Set(i, "ref", ref))
}

// foresee asks a source where its pin would go.
func (d *draft) foresee(ctx context.Context, s *subscribed) (Change, error) {
	change := Change{Listing: s.listing()}
	if !s.IsGit() {
		return change, nil
	}
	ref, err := remote.Resolve(ctx, s.location, s.Ref)
	if err != nil {
		return change, s.unreachable(err)
	}
	old, _ := d.lock.find(s.Source)
	change.Listing = Listing{Name: old.Name, Source: s.Source, Ref: s.Ref, Commit: ref.Commit}
	if change.Previous = old.Commit; strings.HasPrefix(old.Commit, ref.Commit) {
		change.Commit, change.Version = old.Commit, old.Version
	} else if ref.IsTag && old.Ref == s.Ref {
		change.Warnings = []string{movedTag(old, ref.Commit) + "; a released tag should never move, so read harness diff with care"}
	}
	change.Changed = change.Commit != old.Commit || s.Ref != old.Ref
	return change, nil
}

// refresh reads a folder, or pins a git source to what its ref stands for now.
func (d *draft) refresh(ctx context.Context, s *subscribed) (Change, error) {
	change, err := d.foresee(ctx, s)
	switch {
	case err != nil:
	case !s.IsGit() && s.bundle == nil:
		s.bundle, err = Folder(s.location, d.env)
	case s.IsGit() && (s.bundle == nil || s.bundle.Source.Commit != change.Commit):
		s.bundle, err = s.fetch(ctx, d.env, change.Commit)
	}
	if err != nil {
		return change, err
	}
	if s.err = nil; s.IsGit() {
		got := s.bundle.Source
		old, _ := d.lock.find(s.Source)
		s.pin = &pin{Name: got.Name, Version: got.Version, Source: s.Source, Ref: s.Ref, Commit: got.Commit, Digest: got.SHA256}
		d.lock.set(*s.pin)
		change.Changed = old != *s.pin
		if s.tampered && old.Commit == got.Commit {
			change.Warnings = append(change.Warnings, "its cached copy did not match its digest in "+lockName+"; it was fetched again")
		}
	}
	change.Listing = s.listing()
	return change, nil
}

// checkClashes refuses a change after which the bundles could not be combined.
func (d *draft) checkClashes() error {
	builtin, err := Builtin()
	if err != nil {
		return err
	}
	bundles := []*Bundle{builtin}
	for _, s := range d.subs {
		if s.bundle != nil {
			bundles = append(bundles, s.bundle)
		}
	}
	return tomlfile.Join(clashes(bundles)...)
}
