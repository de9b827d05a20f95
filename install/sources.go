package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/stamp"
)

// fetch is like open, but first downloads the pinned bundles that are not in the cache. Status
// and session start never call it.
func (m *Machine) fetch(source stamp.Source) (*bundle.Set, error) {
	set, err := m.open(source)
	if err != nil || set.Complete() {
		return set, err
	}
	if err := m.CheckUser(); err != nil {
		return nil, err
	}
	o := m.sets[source.Path]
	if o.fetchErr == nil {
		o.notes, o.fetchErr = set.Fetch(context.Background())
		if o.fetchErr == nil {
			delete(m.sets, source.Path)
			o.set, o.err = m.open(source)
		}
		m.sets[source.Path] = o
	}
	if o.fetchErr != nil {
		return nil, o.fetchErr
	}
	return o.set, o.err
}

// Fetched returns the set again, after downloading any pinned bundles that it lacks.
func (m *Machine) Fetched(set *bundle.Set) (*bundle.Set, error) { return m.fetch(set.Config.Source) }

// Subscriptions returns the editor of the bundles in the config in use.
func (m *Machine) Subscriptions() bundle.Subscriptions {
	s := bundle.Subscriptions{Config: m.currentConfig(), Env: m.BundleEnv(), Cwd: m.Cwd}
	for _, f := range adapters.All() {
		if st, _ := m.stamps.Read(f.Root(m.Env)); st != nil {
			s.Installed = append(s.Installed, st.Sources.Bundles...)
		}
	}
	return s
}

// SubscriptionsOf returns the editor of the bundles in the config of a selection.
func (m *Machine) SubscriptionsOf(sel Selection) (bundle.Subscriptions, error) {
	s := m.Subscriptions()
	var err error
	s.Config, err = m.ConfigOf(sel)
	return s, err
}

// changedSources describes each change to the config and the bundles.
func changedSources(was, now stamp.Sources) []string {
	return append(changedConfig(was, now), changedBundles(was, now)...)
}

func changedConfig(was, now stamp.Sources) []string {
	if was.Config.SHA256 == now.Config.SHA256 {
		return nil
	}
	return []string{"the config " + now.Config.Path + " changed"}
}

func changedBundles(was, now stamp.Sources) (changes []string) {
	find := func(all []stamp.Source, name string) int {
		return slices.IndexFunc(all, func(b stamp.Source) bool { return b.Name == name })
	}
	for _, b := range now.Bundles {
		change := ""
		switch i := find(was.Bundles, b.Name); {
		case b.Path == "": // it is part of the program
		case i < 0:
			change = "is not installed yet"
		case b.Commit != "" && b.Commit != was.Bundles[i].Commit:
			change = fmt.Sprintf("is pinned at %s, and %s is installed",
				describeVersion(b), describeVersion(was.Bundles[i]))
		case b.SHA256 != was.Bundles[i].SHA256:
			change = "changed"
		}
		if change != "" {
			changes = append(changes, fmt.Sprintf("the bundle %s (%s) %s", b.Name, b.Path, change))
		}
	}
	for _, b := range was.Bundles {
		if b.Path != "" && find(now.Bundles, b.Name) < 0 {
			changes = append(changes, fmt.Sprintf("the bundle %s (%s) is no longer in the config", b.Name, b.Path))
		}
	}
	return changes
}

// describeVersion names a version of a bundle, as in "1.2.0 at 3f2a9c01d4e5".
func describeVersion(b stamp.Source) string {
	switch {
	case b.Commit == "":
		return cmp.Or(b.Version, "its folder")
	case b.Version == "":
		return bundle.Abbreviate(b.Commit)
	}
	return b.Version + " at " + bundle.Abbreviate(b.Commit)
}
