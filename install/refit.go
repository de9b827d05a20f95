package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// A refit changes what a user's root does for projects, and nothing else. It starts from a
// stamp instead of the config, so that it applies no edit or upgrade that is still waiting.

// planRefit plans to refit a user's root to the projects as they will be after p.forProject.
func (m *Machine) planRefit(p *Plan) {
	pending := p.installed.pending
	if p.installed.onDisk == nil || pending != nil && pending.ForProject == "" {
		p.problems = append(p.problems, errors.New("it is missing or incomplete"))
		return
	}
	w := m.wantedFromStamp(p.root, p.installed.stamp)
	if err := m.refit(p.root, &w, m.projectNeeds(p.root.Frontend, p.forProject)); err != nil {
		p.problems = append(p.problems, err)
		return
	}
	w.keep = slices.Clone(w.keep)
	for rel, c := range w.files {
		if c.data == nil {
			w.keep = append(w.keep, rel) // the user's edits to the other files are no obstacle
		}
	}
	m.fillPlan(p, w)
	lacksContent := func(f FileChange) bool { return f.writes() && f.want.data == nil }
	if len(p.Blocked) > 0 || slices.ContainsFunc(p.Files, lacksContent) {
		p.problems = append(p.problems, errors.New("some of its files are missing or edited"))
	}
}

// refit makes a state that was taken from a stamp meet the needs of projects. After an
// error the state is unchanged.
func (m *Machine) refit(r Root, w *wantedState, needs hooks.Needs) error {
	was := m.tableOf(r, w)
	if was == nil {
		return errors.New("its list of hooks is missing or edited")
	}
	if sum, _ := m.program.sum(); sum != w.stamp.Sources.Program.SHA256 {
		return errors.New("a different build of harness installed it")
	}
	table := *was
	table.Carries = was.Beyond(needs)
	shares, err := m.refitShares(r, w.stamp, was.Carries, table.Carries)
	if err != nil {
		return errors.New("your config or its bundles cannot be read")
	}
	before, errBefore := r.renderAdapter(was, w.stamp.Sources, w.stamp.Shares)
	after, errAfter := r.renderAdapter(&table, w.stamp.Sources, shares)
	data, errTable := stamp.JSON(table)
	if err := errors.Join(errBefore, errAfter, errTable); err != nil {
		return err
	}
	for _, f := range before.Files {
		w.remove(f.Path)
	}
	for _, f := range append(after.Files, frontend.File{Path: r.Layout.Table(), Mode: 0o644, Data: data}) {
		w.remove(f.Path)
		_ = w.add(fromData(f.Path, f.Mode, f.Data)) // the path is free
	}
	w.stamp.Shares, w.entries = shares, map[string][]stamp.Entry{}
	if len(after.Entries) > 0 {
		w.entries[after.SettingsPath] = after.Entries
	}
	return nil
}

func (w *wantedState) remove(rel string) {
	delete(w.files, rel)
	w.stamp.Files = filter(w.stamp.Files, func(f stamp.File) bool { return f.Path != rel })
}

// tableOf returns the table of hooks of a wanted state, or nil if it has none or its content is lost.
func (m *Machine) tableOf(r Root, w *wantedState) *hooks.Table {
	c := w.files[r.Layout.Table()]
	if w.table != nil || c == nil {
		return w.table
	}
	data := c.data
	for _, path := range []string{r.abs(c.Path), m.store().BackupPath(c.SHA256)} {
		if stamp.Sum(data) != c.SHA256 {
			data, _ = safefs.ReadFile(path, maxRead)
		}
	}
	var table hooks.Table
	if stamp.Sum(data) != c.SHA256 || json.Unmarshal(data, &table) != nil {
		return nil
	}
	return &table
}

// renderAdapter renders a root's registration and settings from what a stamp records.
func (r Root) renderAdapter(
	table *hooks.Table, sources stamp.Sources, shares map[string]stamp.Share,
) (frontend.Rendering, error) {
	var proposal []stamp.Entry
	for _, b := range sources.Bundles {
		earlier := entrySet(proposal)
		isNew := func(e stamp.Entry) bool { return !earlier[entryID(e)] }
		proposal = append(proposal, filter(shares[b.Name].Proposal, isNew)...)
	}
	request := r.request(table, proposal)
	request.Version = sources.OldFrontend
	return r.Frontend.Render(request)
}

// refitShares returns a stamp's shares with the permission rules that projects now leave them.
// To learn which those are, it renders the config for the old needs and for the new ones.
func (m *Machine) refitShares(r Root, st *stamp.Stamp, was, now hooks.Needs) (map[string]stamp.Share, error) {
	if slices.Equal(was.Lifted, now.Lifted) {
		return st.Shares, nil
	}
	if m.readInstalled(r).configUnavailable {
		return nil, errors.New("the config is in another home")
	}
	before, err := m.renderWanted(r, st, renderOptions{oldFrontend: oldFrontendOf(st), projects: was})
	if err != nil {
		return nil, err
	}
	after, err := m.renderWanted(r, st, renderOptions{oldFrontend: oldFrontendOf(st), projects: now})
	if err != nil {
		return nil, err
	}
	shares := maps.Clone(st.Shares)
	for name, share := range shares {
		from, to := before.stamp.Shares[name].Proposal, after.stamp.Shares[name].Proposal
		share.Proposal = withDifference(share.Proposal, from, to)
		shares[name] = share
	}
	return shares, nil
}

// withDifference changes entries in the way that from differs from to. It keeps the order of to.
func withDifference(entries, from, to []stamp.Entry) []stamp.Entry {
	has, inFrom, inTo := entrySet(entries), entrySet(from), entrySet(to)
	keptOrAdded := filter(to, func(e stamp.Entry) bool { return has[entryID(e)] || !inFrom[entryID(e)] })
	unrelated := filter(entries, func(e stamp.Entry) bool { return !inFrom[entryID(e)] && !inTo[entryID(e)] })
	return append(keptOrAdded, unrelated...)
}

// refitRollback keeps the state that a user's root returns to fit for the projects as they are now.
func (m *Machine) refitRollback(r Root, w *wantedState) {
	if r.Repo != "" {
		return
	}
	table, needs := m.tableOf(r, w), m.projectNeeds(r.Frontend, nil)
	if table == nil || !table.Layered || fitsNeeds(table, needs) {
		return
	}
	if err := m.refit(r, w, needs); err != nil {
		w.notes = append(w.notes, fmt.Sprintf(
			"this returns to an install that does not fit your repositories' hooks, and %v; to make it fit, run %s",
			err, m.Command(r, "install", "--apply")))
	}
}

// fitsNeeds reports whether a user's table does for projects just what they need.
func fitsNeeds(table *hooks.Table, needs hooks.Needs) bool {
	return table.Carries.Equal(table.Beyond(needs))
}
