package install

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
)

// planRollback plans to undo the newest apply among the roots, in each root
// that it changed, and any interrupted one.
func (m *Machine) planRollback(sel Selection, roots []Root, options Options) ([]*Plan, error) {
	var plans []*Plan
	newest, interrupted := 0, false
	named, _ := m.Candidates(sel)
	for _, r := range roots {
		p := m.newPlan(r, Rollback, options, m.readInstalled(r))
		history, err := m.historyOf(r, p.installed)
		if err == nil {
			err = p.installed.pendingErr
		}
		if err != nil {
			return nil, err
		}
		p.undoes = undoable(p.installed.pending, history)
		if len(history) > 0 && history[0].ForProject != "" {
			p.Notes = append(p.Notes, fmt.Sprintf(
				"this does not undo the later change to %s; for that, run harness rollback --project there",
				m.Abbreviate(history[0].ForProject)))
		}
		// An uninstall also covers roots that the selection does not name, so its rollback must too.
		isNamed := slices.ContainsFunc(named, func(other Root) bool { return other.Root == r.Root })
		if p.undoes != nil && (isNamed || p.undoes.Command == string(Uninstall)) {
			plans, newest = append(plans, p), max(newest, p.undoes.ID)
			interrupted = interrupted || p.installed.pending != nil
		}
	}
	if interrupted {
		// Roots that an interrupted rollback had finished now show older applies.
		newest = 0
		for _, p := range filter(plans, func(p *Plan) bool { return p.installed.pending != nil }) {
			newest = max(newest, p.undoes.ID)
		}
	}
	plans = filter(plans, func(p *Plan) bool { return p.undoes.ID == newest || p.installed.pending != nil })
	for _, p := range plans {
		m.planCommand(p)
	}
	return plans, nil
}

// undoable returns the newest apply that is neither a rollback nor undone by one. It passes over
// those made for a project, which only that project's rollback reverses.
func undoable(pending *store.Record, history []*store.Record) *store.Record {
	if pending != nil {
		i := slices.IndexFunc(history, func(r *store.Record) bool { return r.ID == pending.Undoes && !r.Expired })
		if i < 0 {
			return pending
		}
		return history[i] // finish the rollback that was under way
	}
	undone := map[int]bool{}
	for _, r := range history {
		switch {
		case r.Expired:
			return nil
		case r.Undoes != 0:
			undone[r.Undoes] = true
		case !undone[r.ID] && r.ForProject == "":
			return r
		}
	}
	return nil
}

// stateBefore returns the state of a root before the apply that a rollback undoes.
func (m *Machine) stateBefore(p *Plan) wantedState {
	r, st := p.undoes, m.store()
	w := stampedState(r.Before)
	w.notes = []string{fmt.Sprintf("undoes the %s of %s", r.Command, r.Time.Local().Format(time.DateTime))}
	if now := p.installed.stamp; w.stamp != nil && now != nil {
		w.stamp.Held = now.Held
		if now.Held == nil {
			w.stamp.Held = &now.Sources
		}
	}
	for rel, c := range w.files {
		c.from = st.BackupPath(c.SHA256)
		if st.Has(c.SHA256) {
			continue
		}
		// The apply did not replace this content: it is in place, or was gone before.
		c.from = p.root.abs(rel)
		if sum, _ := stamp.SumFile(c.from); sum != c.SHA256 {
			w.acceptAsIs(rel, p.owned.stamped(rel, nil), sum)
		}
	}
	w.followMove(p.root)
	for _, b := range slices.Backward(r.Replaced) {
		if b.Owner != store.Theirs || b.Path == stamp.Name {
			continue
		}
		isInside := func(f stamp.File) bool { return below(b.Path, f.Path) }
		if w.stamp != nil && slices.ContainsFunc(w.stamp.Files, isInside) {
			w.notes = append(w.notes,
				b.Path+" stays a folder; harness history lists the backup of the file that was there")
			continue
		}
		w.files[b.Path] = &content{File: b.File, from: st.BackupPath(b.SHA256), link: b.Link}
	}
	return w
}

// acceptAsIs accepts a file as it is now, because the wanted content is unavailable. sum is the
// file's present hash, or "" if it is gone.
func (w *wantedState) acceptAsIs(rel string, stamped *stamp.File, sum string) {
	switch {
	case sum == "":
		delete(w.files, rel)
	case stamped != nil && stamped.SHA256 == sum:
		w.files[rel].File = *stamped
		w.stamp.Files[slices.IndexFunc(w.stamp.Files, func(f stamp.File) bool { return f.Path == rel })] = *stamped
	}
}

func below(dir, rel string) bool {
	return rel != "." && (path.Dir(rel) == dir || below(dir, path.Dir(rel)))
}
