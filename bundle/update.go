package bundle

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/tomlfile"
)

// Update pins the named bundles, or all if none is named, to the commits that their refs now point to.
// If ref is not "", there must be one bundle, and ref replaces its ref.
func (c Subscriptions) Update(ctx context.Context, names []string, ref string) (changes []Change, err error) {
	err = c.change(func(d *draft) error {
		changes, err = c.forEachChosen(ctx, d, names, ref, d.refresh)
		if err != nil {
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
	return c.forEachChosen(ctx, d, names, ref, func(ctx context.Context, s *subscribed) (Change, error) {
		change, _, err := d.previewUpdate(ctx, s)
		return change, err
	})
}

// step is what Update or Check does to one subscription.
type step func(context.Context, *subscribed) (Change, error)

func (c Subscriptions) forEachChosen(
	ctx context.Context, d *draft, names []string, ref string, do step,
) ([]Change, error) {
	chosen, err := c.choose(d, names, ref)
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	var problems []error
	for _, i := range chosen {
		s := d.subs[i]
		if err := errors.Join(d.setRef(i, ref), s.Check()); err != nil {
			return nil, err
		}
		newer, isOnRelease := d.newerRelease(ctx, s)
		if c.Latest {
			if err := d.setRef(i, newer); err != nil {
				return nil, err
			}
		}
		change, err := do(ctx, s)
		if isOnRelease && !c.Latest {
			change.Newer = newer
		}
		changes, problems = append(changes, change), append(problems, err)
	}
	return changes, tomlfile.Join(problems...)
}

// choose returns the positions of the named subscriptions, or of all.
func (c Subscriptions) choose(d *draft, names []string, ref string) ([]int, error) {
	var chosen []int
	for _, name := range names {
		found, err := c.find(d, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, found...)
	}
	for i, s := range d.subs {
		if len(names) == 0 && (ref == "" || s.IsGit()) {
			chosen = append(chosen, i)
		}
	}
	chosen = slices.Compact(slices.Sorted(slices.Values(chosen)))
	if ref != "" && len(chosen) != 1 {
		return nil, errors.New("--ref applies to one bundle from git; give its name")
	}
	return chosen, nil
}

// newerRelease returns the highest release tag above a subscription's ref, if there is one.
func (d *draft) newerRelease(ctx context.Context, s *subscribed) (tag string, isOnRelease bool) {
	if !s.IsGit() {
		return "", false
	}
	tag, isOnRelease, _ = d.git.Latest(ctx, s.address, s.Ref) // the step that follows meets the same error
	return tag, isOnRelease
}

func (d *draft) setRef(i int, ref string) error {
	if ref == "" || ref == d.subs[i].Ref {
		return nil
	}
	d.subs[i].Ref = ref
	return d.withPosition(d.tables.Set(i, "ref", ref))
}

// previewUpdate asks a source which commits an update would pin, without fetching them. It returns
// them as a partial pin, in which any commit that only a fetch can reveal is empty.
func (d *draft) previewUpdate(ctx context.Context, s *subscribed) (Change, pin, error) {
	if !s.needsPin() {
		return Change{Listing: s.listing()}, pin{}, nil
	}
	head, err := s.source().head(ctx, d.git)
	if err != nil {
		return Change{}, pin{}, err
	}
	old, _ := d.lock.find(s.key())
	want := pin{Commit: head.Commit, From: s.listed.URL, FromRef: s.listed.Ref}
	change := Change{Listing: Listing{Name: old.Name, Source: s.Source, Ref: s.Ref, Path: s.Path, Plugin: s.Plugin}}
	switch {
	case s.IsGit() && strings.HasPrefix(old.Commit, head.Commit):
		want = old
	case head.IsTag && old.Ref == s.Ref:
		const advice = "; a released tag should never move, so read harness diff with care"
		change.Warnings = []string{movedTag(old, head.Commit) + advice}
	}
	change.Commit, change.Previous = want.Commit, old.Commit
	if want.From != "" {
		listed, err := want.fromSource().head(ctx, d.git)
		if err != nil {
			return change, want, err
		}
		if !strings.HasPrefix(want.FromCommit, listed.Commit) {
			want.FromCommit = listed.Commit
		}
		change.From, change.Commit, change.Previous = want.From, want.FromCommit, old.FromCommit
	}
	change.Changed = !want.sameCommits(old) || s.Ref != old.Ref
	if change.Commit == old.ownCommit() {
		change.Version = old.Version
	}
	return change, want, nil
}

// refresh reads a folder, or pins a bundle from git to the commit that its ref now points to.
func (d *draft) refresh(ctx context.Context, s *subscribed) (Change, error) {
	if !s.IsGit() && s.bundle == nil {
		if err := s.readFolder(d.env); err != nil {
			return Change{}, err
		}
	}
	change, want, err := d.previewUpdate(ctx, s)
	if err != nil {
		return change, err
	}
	s.err = nil
	if s.needsPin() {
		old, _ := d.lock.find(s.key())
		got := old
		if s.pin == nil || s.bundle == nil || !want.sameCommits(old) {
			s.bundle, got, err = s.fetch(ctx, d.git, d.env, want)
			if err != nil {
				return change, err
			}
		}
		got.Ref = s.Ref
		s.pin = &got
		d.lock.set(got)
		change.Changed, change.Previous = got != old, old.ownCommit()
		if s.tampered && got.sameCommits(old) {
			change.Warnings = append(change.Warnings,
				"its cached copy did not match its digest in "+LockName+"; it was fetched again")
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
