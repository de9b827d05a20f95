package install

import (
	"slices"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// bundleChange is the part of a root's plan that concerns one bundle.
type bundleChange struct {
	items          []diffItem
	loosens, notes []string
	runs           []bundle.Run
}

func (p *Plan) changeOf(name string) (c bundleChange) {
	want := p.wanted.stamp.Shares[name]
	had, isGuess := p.installedShare(name)
	if isGuess {
		c.notes = append(c.notes, "an older harness installed "+p.Root+" and did not record which bundle each "+
			"file and setting came from, so everything that the install removes there is shown")
	}
	// The embedded bundle has no folder. Its rules are in the catalogue.
	folder := p.root.Layout.Folder() + "/" + name
	location := folder
	isEmbedded := func(b stamp.Source) bool { return b.Name == name && b.Path == "" }
	if slices.ContainsFunc(sourcesIn(p.wanted.stamp), isEmbedded) {
		folder, location = "", p.root.Layout.Catalogue()
	}
	for _, change := range p.hookChanges(folder) {
		c.items = append(c.items, diffItem{setting: change})
	}
	p.compareProposals(&c, had.Proposal, want.Proposal)

	elsewhere := map[string]bool{}
	for _, path := range slices.Concat(had.Files, want.Files) {
		elsewhere[path] = true
	}
	files := filter(p.Files, func(f FileChange) bool {
		return f.shows() && (elsewhere[f.Path] || safefs.Within(location, f.Path))
	})
	for _, f := range files {
		if patch := p.patchOf(f, f.Path); patch.text != "" {
			c.items = append(c.items, diffItem{file: patch})
		}
	}
	contents := filter(p.Bundles, func(b BundleContents) bool { return b.Bundle == name && b.Changed })
	for _, b := range contents {
		c.runs = append(c.runs, b.Runs...)
	}
	c.loosens = append(c.loosens, grants(contents, files)...)
	return c
}

// compareProposals compares a bundle's proposed settings as the bundle writes them, before an
// adapter converts them. The result is therefore the same for every frontend.
func (p *Plan) compareProposals(c *bundleChange, had, want []stamp.Entry) {
	remaining := proposalOf(p.wanted.stamp)
	inHad, inWant, inRemaining := entryNames(had), entryNames(want), entryNames(remaining)
	denied, stillDenied := deniedBy(had), deniedBy(remaining)
	add := func(action Action, e stamp.Entry) {
		c.items = append(c.items, diffItem{setting: SettingChange{Action: action, Kind: e.Noun, Name: e.Label}})
		if action == Add || !inRemaining[entryName{e.Noun, e.Label}] {
			c.loosens = append(c.loosens, p.loosening(action, e, denied, stillDenied)...)
		}
	}
	for _, e := range had {
		if !inWant[entryName{e.Noun, e.Label}] {
			add(Remove, e)
		}
	}
	for _, e := range want {
		if !inHad[entryName{e.Noun, e.Label}] {
			add(Add, e)
		}
	}
}

type entryName struct{ noun, label string }

func entryNames(entries []stamp.Entry) map[entryName]bool {
	names := map[entryName]bool{}
	for _, e := range entries {
		names[entryName{e.Noun, e.Label}] = true
	}
	return names
}

// installedShare returns the files and settings that the root has from a bundle. Old stamps do
// not record that. For those it guesses, prefers to show too much, and sets isGuess if it may
// have done so.
func (p *Plan) installedShare(name string) (had stamp.Share, isGuess bool) {
	switch {
	case versionIn(p.installed.stamp, name) == "":
		return stamp.Share{}, false
	case p.installed.stamp.Shares != nil:
		return p.installed.stamp.Shares[name], false
	}
	// A proposal is new if the plan adds it, as it is or respelled for this frontend.
	written, respelled := map[entryName]bool{}, map[string]bool{}
	for _, c := range p.Entries {
		if c.Action != Add && c.Action != Update {
			continue
		}
		written[entryName{c.Noun, c.Label}] = true
		if p.wanted.proposers[c.Noun+" "+c.Label] == nil && p.replaces(name) {
			respelled[c.Noun] = true
		}
	}
	isNew := func(e stamp.Entry) bool { return written[entryName{e.Noun, e.Label}] || respelled[e.Noun] }
	had.Proposal = filter(p.wanted.stamp.Shares[name].Proposal, func(e stamp.Entry) bool { return !isNew(e) })
	if !p.replaces(name) {
		return had, false
	}
	retired := p.retired()
	had.Files, had.Proposal = retired.Files, append(had.Proposal, retired.Proposal...)
	return had, len(retired.Files)+len(retired.Proposal) > 0
}

// retired returns what the plan removes that any bundle may have brought.
func (p *Plan) retired() (share stamp.Share) {
	for _, f := range p.Files {
		if f.Action == Remove && !safefs.Within(p.root.Layout.Folder(), f.Path) {
			share.Files = append(share.Files, f.Path)
		}
	}
	for _, s := range p.settings {
		for _, c := range s.result.Changes {
			isProposed := c.Entry.Kind != stamp.Handler && s.had.Path != excludePath
			if isProposed && entryChange(s.had.Path, c).Action == Remove {
				share.Proposal = append(share.Proposal, c.Entry)
			}
		}
	}
	return share
}
