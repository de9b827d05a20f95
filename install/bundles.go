package install

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/words"
)

// BundleStatus is a bundle as it is installed in a root.
type BundleStatus struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Source is a folder or a URL. The embedded bundle has none.
	Source string `json:"source,omitempty"`
	Commit string `json:"commit,omitempty"`
	// HooksOff has those that the config turns off, and those that cannot run in this frontend.
	HooksOn  []string `json:"hooks_on"`
	HooksOff []string `json:"hooks_off"`
}

// installedBundles describes the bundles of a root by its stamp and its table.
func installedBundles(st *stamp.Stamp, table *hooks.Table) []BundleStatus {
	var all []BundleStatus
	for _, source := range st.Sources.Bundles {
		b := BundleStatus{
			Name: source.Name, Version: source.Version, Source: source.Path, Commit: source.Commit,
			HooksOn: []string{}, HooksOff: []string{},
		}
		dir := source.Name
		if source.Path == "" {
			b.Version, dir = st.Sources.Program.Version, ""
		}
		for _, h := range filter(table.Hooks, func(h hooks.Hook) bool { return hooks.InFolder(h.Dir) == dir }) {
			if h.Policies == nil || h.Policies.Owner == hooks.OwnerBundle {
				b.HooksOn = append(b.HooksOn, h.Name)
			}
		}
		if i := slices.IndexFunc(table.Bundles, func(t hooks.Bundle) bool { return t.Name == source.Name }); i >= 0 {
			b.HooksOn = append(b.HooksOn, table.Bundles[i].Native...)
			b.HooksOff = append(b.HooksOff, table.Bundles[i].Off...)
		}
		all = append(all, b)
	}
	return all
}

// missingPrograms finds the programs that a table's bundles need and this machine lacks.
func missingPrograms(table *hooks.Table) []frontend.Finding {
	remove := "harness bundle remove"
	if table.Repository {
		remove += " --project"
	}
	var findings []frontend.Finding
	for _, b := range table.Bundles {
		missing := filter(b.Requires, func(program string) bool { return !live.IsProgram(program) })
		if len(missing) == 0 {
			continue
		}
		pronoun := "it"
		if len(missing) > 1 {
			pronoun = "them"
		}
		findings = append(findings, frontend.Finding{
			Code:    "program-missing",
			Problem: fmt.Sprintf("the bundle %s needs %s, which cannot be found", b.Name, words.List(missing)),
			Fix: fmt.Sprintf("install %s or put %s on PATH; or run %s %s",
				words.List(missing), pronoun, remove, b.Name),
		})
	}
	return findings
}

// asNotes turns findings into notes, which do not fail a plan or a status.
func asNotes(findings []frontend.Finding) []string {
	var notes []string
	for _, f := range findings {
		notes = append(notes, f.Problem+"; "+f.Fix)
	}
	return notes
}

// BundleContents is what a user should know of a bundle before it runs.
type BundleContents struct {
	bundle.Contents
	// Changed is set if the plan installs the bundle, or another version of it.
	Changed bool `json:"changed"`
}

// describeBundles lists the bundles that start programs, grant permissions, or have parts that
// are left out.
func (p *Plan) describeBundles() {
	for _, c := range p.wanted.contents {
		if len(c.Runs)+len(c.LeftOut)+len(c.Grants) > 0 {
			p.Bundles = append(p.Bundles, BundleContents{c, p.replaces(c.Bundle)})
		}
	}
}

// sumOf returns the digest of a bundle in a stamp, which may be nil, or "".
func sumOf(st *stamp.Stamp, name string) string {
	for _, b := range sourcesIn(st) {
		if b.Name == name {
			return b.SHA256
		}
	}
	return ""
}
