package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp"
)

// BundleDiff is what an install would change in one bundle. A change that several roots share
// is listed once.
type BundleDiff struct {
	Bundle  string       `json:"bundle"`
	Roots   []BundleRoot `json:"roots"`
	Loosens []string     `json:"loosens,omitempty"`
	// Runs is what the bundle would start in the roots where it is new or another version.
	Runs  []bundle.Run `json:"runs,omitempty"`
	Notes []string     `json:"notes,omitempty"`
	// Parts holds the changes, starting with those that the most roots share.
	Parts []DiffPart `json:"parts"`
}

// BundleRoot says whether and how a bundle changes in one root.
type BundleRoot struct {
	Place
	// From and To name the bundle and its version, before and after; "" is not installed.
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	Changed bool   `json:"changed"`
}

// DiffPart holds the changes that apply to these roots and to no other.
type DiffPart struct {
	Roots    []Place         `json:"roots"`
	Settings []SettingChange `json:"settings,omitempty"`
	// Patch has paths that are relative to a root.
	Patch string     `json:"patch"`
	Stat  []FileStat `json:"stat,omitempty"`
}

// SettingChange is a change of a bundle's hook, or of a setting that it proposes.
type SettingChange struct {
	Action Action `json:"action"`
	// Kind is "hook", "policy", or as in EntryChange.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Detail has a new hook's settings, or one setting before and after.
	Detail string `json:"detail,omitempty"`
}

// diffItem is one change that several roots can have in common: to a setting or to a file.
type diffItem struct {
	setting SettingChange
	file    filePatch
}

// BundleDiff returns what an install would change of the bundle with a name, in the selected roots.
func (m *Machine) BundleDiff(sel Selection, name string) (BundleDiff, error) {
	return m.BundleDiffWith(sel, name, Options{})
}

// BundleDiffWith is BundleDiff for an install with options.
func (m *Machine) BundleDiffWith(sel Selection, name string, options Options) (BundleDiff, error) {
	plans, err := m.plansToShow(sel, options)
	if err != nil {
		return BundleDiff{}, err
	}
	if err := suggest.Check("bundle", name, bundlesOf(plans)); err != nil {
		return BundleDiff{}, err
	}
	d := BundleDiff{Bundle: name}
	var items []diffItem
	rootsOf := map[diffItem][]Place{}
	for _, p := range plans {
		change := p.changeOf(name)
		p.addPolicies(&change, name)
		for _, one := range change.items {
			if rootsOf[one] == nil {
				items = append(items, one)
			}
			rootsOf[one] = appendNew(rootsOf[one], p.Place)
		}
		root := BundleRoot{
			Place: p.Place, From: versionIn(p.installed.stamp, name), To: versionIn(p.wanted.stamp, name),
			Changed: len(change.items) > 0 || p.replaces(name),
		}
		d.Roots = append(d.Roots, root)
		d.Loosens = appendNew(d.Loosens, change.loosens...)
		d.Runs = appendNew(d.Runs, change.runs...)
		d.Notes = appendNew(d.Notes, slices.Concat(m.diffNotes(p), change.notes)...)
	}
	d.Parts = groupByRoots(items, rootsOf)
	return d, nil
}

// groupByRoots makes a part of the pieces that have the same roots.
func groupByRoots(items []diffItem, rootsOf map[diffItem][]Place) []DiffPart {
	parts := []DiffPart{}
	patches := map[int][]filePatch{}
	for _, one := range items {
		i := slices.IndexFunc(parts, func(part DiffPart) bool { return slices.Equal(part.Roots, rootsOf[one]) })
		if i < 0 {
			i, parts = len(parts), append(parts, DiffPart{Roots: rootsOf[one]})
		}
		if one.file.path == "" {
			parts[i].Settings = append(parts[i].Settings, one.setting)
		} else {
			patches[i] = append(patches[i], one.file)
		}
	}
	for i := range parts {
		parts[i].Patch, parts[i].Stat = joinPatches(patches[i])
	}
	slices.SortStableFunc(parts, func(a, b DiffPart) int { return cmp.Compare(len(b.Roots), len(a.Roots)) })
	return parts
}

// bundlesOf names the bundles that some root has, or is to have.
func bundlesOf(plans []*Plan) (names []string) {
	for _, p := range plans {
		for _, b := range slices.Concat(sourcesIn(p.wanted.stamp), sourcesIn(p.installed.stamp)) {
			names = appendNew(names, b.Name)
		}
	}
	return names
}

// sourcesIn returns the bundles of a stamp, which may be nil.
func sourcesIn(st *stamp.Stamp) []stamp.Source {
	if st == nil {
		return nil
	}
	return st.Sources.Bundles
}

// versionIn names a bundle as a stamp has it, as in "team 1.2.0 at 3f2a9c01d4e5", or returns "".
func versionIn(st *stamp.Stamp, name string) string {
	for _, b := range sourcesIn(st) {
		switch {
		case b.Name != name:
			continue
		case b.Commit == "":
			return strings.TrimSpace(name + " " + b.Version)
		}
		return fmt.Sprintf("%s %s", name, describeVersion(b))
	}
	return ""
}

// replaces reports whether the plan adds a bundle, removes it, or installs other content of it.
func (p *Plan) replaces(name string) bool {
	return sumOf(p.installed.stamp, name) != sumOf(p.wanted.stamp, name)
}

// appendNew appends the items that a list does not have yet.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
