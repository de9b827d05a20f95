package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// wantedState is the state that a plan takes a root to. The zero value means that nothing is installed.
type wantedState struct {
	// stamp has the sources and the files to record; the plan adds the rest.
	stamp *stamp.Stamp
	files map[string]*content
	// entries holds the wanted entries of each settings file.
	entries map[string][]stamp.Entry
	// keep lists the files whose local edit is accepted.
	keep  []string
	notes []string
	// proposalNotes are shown only by a plan that changes the proposal.
	proposalNotes []string
	// proposers names the bundles behind the entries, as in bundle.Rendered.
	proposers map[string][]string
	// isStamped is set if the state was taken from a stamp, not rendered from the sources.
	isStamped bool
	// cannotWrite is nil unless the contents of the files are unavailable. It then says why.
	cannotWrite error
	contents    []bundle.Contents
	// table is nil unless the state was rendered from the sources.
	table *hooks.Table
	// loosened lists the rules that a repository's config makes less strict.
	loosened []hooks.Rule
	// excluded lists the paths that git is to ignore, relative to the repository.
	excluded []string
}

// hasFrontendFiles reports whether the bundles bring anything that the frontend itself must
// load, such as skills or settings. Hooks do not count, since harness runs those.
func (w *wantedState) hasFrontendFiles(r Root) bool {
	for _, c := range w.contents[1:] {
		if len(c.Proposal) > 0 {
			return true
		}
	}
	for rel, c := range w.files {
		if !safefs.Within(r.Layout.Folder(), rel) && !c.isAdapter {
			return true
		}
	}
	return false
}

// content is what is wanted at one path: data, a copy of the file from, or a link.
type content struct {
	stamp.File
	data       []byte
	from, link string
	isAdapter  bool
}

func (c *content) stage(path string) error {
	switch {
	case c.link != "":
		return safefs.StageLink(path, c.link)
	case c.from != "":
		return stamp.StageCopy(path, c.from, c.SHA256, c.Mode.Perm())
	}
	return safefs.Stage(path, bytes.NewReader(c.data), c.Mode.Perm())
}

func (w *wantedState) add(c *content) error {
	if w.files[c.Path] != nil {
		return fmt.Errorf("a bundle has a file at %s, where harness installs one of its own; rename it in the bundle",
			c.Path)
	}
	w.files[c.Path] = c
	w.stamp.Files = append(w.stamp.Files, c.File)
	return nil
}

func fromData(path string, mode fs.FileMode, data []byte) *content {
	return &content{File: stamp.File{Path: path, Mode: stamp.ModeOf(mode), SHA256: stamp.Sum(data)}, data: data}
}

func fromBundle(f bundle.File) *content {
	if f.From == "" {
		return fromData(f.Path, f.Mode, f.Data)
	}
	return &content{File: stamp.File{Path: f.Path, Mode: stamp.ModeOf(f.Mode), SHA256: f.SHA256}, from: f.From}
}

// request builds the request that asks an adapter to register a table of hooks.
func (r Root) request(table *hooks.Table, proposal []stamp.Entry) frontend.Request {
	return frontend.Request{
		Site: r.Site, Table: table, Proposal: proposal, Remedy: r.portableRemedy(), Tracked: r.tracked,
	}
}

// renderWanted renders the wanted state of a root from its config and bundles.
func (m *Machine) renderWanted(r Root, before *stamp.Stamp, t renderOptions) (wantedState, error) {
	set, err := m.open(m.configFor(r, before))
	if err != nil {
		return wantedState{}, err
	}
	if t.runByUserRoot && set.Config.Source.Shared {
		set = set.Carried()
	}
	target := r.Target()
	target.Projects, target.OwnMarketplace = t.projects, t.ownMarketplace
	rendered, err := set.Render(target)
	if err != nil {
		return wantedState{}, err
	}
	request := r.request(rendered.Table, rendered.Proposal)
	request.Version = t.oldFrontend
	adapter, err := r.Frontend.Render(request)
	if err != nil {
		return wantedState{}, err
	}
	sum, err := m.program.sum()
	if err != nil {
		return wantedState{}, fmt.Errorf("cannot read the running program: %w", err)
	}
	sources := stamp.Sources{
		Config: set.Config.Source, Program: m.installer(before, sum), Bundles: set.Sources(),
		OldFrontend: t.oldFrontend,
	}
	missing := asNotes(missingPrograms(rendered.Table))
	w := wantedState{
		stamp:     &stamp.Stamp{Root: r.Root, Home: m.Home, Sources: sources, Shares: sharesOf(r, rendered)},
		files:     map[string]*content{},
		entries:   map[string][]stamp.Entry{},
		keep:      set.Config.Keep,
		notes:     slices.Concat(m.sets[set.Config.Source.Path].notes, rendered.Notes, adapter.Notes, missing),
		proposers: rendered.Proposers,
		contents:  rendered.Contents,
		table:     rendered.Table,
		loosened:  set.Loosened(),
	}
	w.proposalNotes = adapter.ProposalNotes
	for _, c := range rendered.Contents {
		if c.Disposable != "" {
			w.stamp.Disposable = append(w.stamp.Disposable, c.Disposable)
		}
		if c.Data != "" {
			w.stamp.PluginData = append(w.stamp.PluginData, c.Data)
		}
	}
	files := []*content{{File: stamp.File{Path: r.Layout.Binary(), Mode: 0o755, SHA256: sum}, from: m.Program()}}
	if rendered.Table.Carried {
		files, adapter = nil, withoutRegistration(adapter)
	}
	for _, f := range adapter.Files {
		c := fromData(f.Path, f.Mode, f.Data)
		c.isAdapter = !f.IsSettings
		files = append(files, c)
	}
	for _, f := range rendered.Files {
		files = append(files, fromBundle(f))
	}
	for _, c := range files {
		if err := w.add(c); err != nil {
			return wantedState{}, err
		}
	}
	if len(adapter.Entries) > 0 {
		w.entries[adapter.SettingsPath] = adapter.Entries
	}
	if r.Repo != "" {
		err = m.keepOutOfGit(r, &w, before)
	}
	return w, err
}

// sharesOf records which files and settings each bundle contributes to a rendering.
func sharesOf(r Root, rendered *bundle.Rendered) map[string]stamp.Share {
	files := map[string][]string{}
	for _, f := range rendered.Files {
		if !f.Derived && !safefs.Within(r.Layout.Folder(), f.Path) {
			files[f.Bundle] = append(files[f.Bundle], f.Path)
		}
	}
	shares := map[string]stamp.Share{}
	for _, c := range rendered.Contents {
		shares[c.Bundle] = stamp.Share{Files: files[c.Bundle], Proposal: c.Proposal}
	}
	return shares
}

// proposalOf returns the settings that a stamp's bundles propose, in no fixed order.
func proposalOf(st *stamp.Stamp) (proposal []stamp.Entry) {
	for _, share := range st.Shares {
		proposal = append(proposal, share.Proposal...)
	}
	return proposal
}

// stampedState returns the state that a stamp describes. Its files have digests but no content.
func stampedState(st *stamp.Stamp) wantedState {
	w := wantedState{files: map[string]*content{}, entries: map[string][]stamp.Entry{}, isStamped: true}
	if st == nil {
		return w
	}
	w.stamp = &stamp.Stamp{
		Root: st.Root, Home: st.Home, Sources: st.Sources, Held: st.Held, Files: slices.Clone(st.Files),
		Disposable: st.Disposable, PluginData: st.PluginData, Shares: st.Shares, Edits: st.Edits,
	}
	for _, f := range st.Files {
		w.files[f.Path] = &content{File: f}
	}
	for _, s := range st.Settings {
		w.entries[s.Path] = s.Entries
	}
	return w
}
