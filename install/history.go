package install

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
)

// Applied is one past apply to one root.
type Applied struct {
	// ID is shared by the roots that one command changed.
	ID int `json:"id"`
	Place
	Time    time.Time `json:"time"`
	Command Command   `json:"command"`
	Summary string    `json:"summary"`
	From    string    `json:"from,omitempty"`
	To      string    `json:"to,omitempty"`
	// Undoes is the apply that a rollback undid.
	Undoes int `json:"undoes,omitempty"`
	// Expired marks an apply that is too old to roll back.
	Expired bool `json:"expired,omitempty"`
	// Backups lists the user's own files that it replaced or changed.
	Backups []Backup `json:"backups,omitempty"`
}

// Backup says where the earlier content of a file is kept.
type Backup struct {
	// Path is relative to the root.
	Path string     `json:"path"`
	Mode stamp.Mode `json:"mode"`
	// Copy holds the content, unless the file was a symlink to Link.
	Copy string `json:"copy,omitempty"`
	Link string `json:"link,omitempty"`
}

// History lists the applies to the selected roots, or to all if the user chose
// none, newest first. Those that can be read are returned beside an error.
func (m *Machine) History(sel Selection) ([]Applied, error) {
	roots, err := m.Candidates(sel)
	if err != nil {
		return nil, err
	}
	records, err := m.store().AllHistory()
	for _, root := range roots {
		formerly := m.recall(root).formerly
		for _, r := range records {
			if formerly != nil && r.Same(*formerly) {
				r.MoveTo(root.key())
			}
		}
	}
	history := []Applied{}
	for _, r := range records {
		if sel.IsDefault() || slices.ContainsFunc(roots, func(root Root) bool { return r.Same(root.key()) }) {
			history = append(history, m.applied(r))
		}
	}
	return history, err
}

func (m *Machine) applied(r *store.Record) Applied {
	a := Applied{
		ID: r.ID, Place: Place{Frontend: r.Frontend, Root: r.Path, Project: r.Repo != ""}, Time: r.Time,
		Command: Command(r.Command), Summary: r.Summary, From: versions(r.Before), To: versions(r.After),
		Undoes: r.Undoes, Expired: r.Expired,
	}
	for _, b := range filter(r.Replaced, func(b store.Backup) bool { return b.Owner != store.Ours }) {
		backup := Backup{Path: b.Path, Mode: b.Mode, Link: b.Link}
		if b.Link == "" {
			backup.Copy = m.store().BackupPath(b.SHA256)
		}
		a.Backups = append(a.Backups, backup)
	}
	return a
}

// planRollback plans to undo the newest apply among the roots, in each root
// that it changed, and any interrupted one.
func (m *Machine) planRollback(sel Selection, roots []Root, options Options) ([]*Plan, error) {
	var plans []*Plan
	newest, interrupted := 0, false
	named, _ := m.Candidates(sel)
	for _, r := range roots {
		p := m.newPlan(r, Rollback, options, m.recall(r))
		history, err := m.historyOf(r, p.past)
		if err == nil {
			err = p.past.pendingErr
		}
		if err != nil {
			return nil, err
		}
		p.undoes = undoable(p.past.pending, history)
		// Only an uninstall reaches the user's other roots without being told to, and so does its rollback.
		isNamed := slices.ContainsFunc(named, func(other Root) bool { return other.Root == r.Root })
		if p.undoes != nil && (isNamed || p.undoes.Command == string(Uninstall)) {
			plans, newest = append(plans, p), max(newest, p.undoes.ID)
			interrupted = interrupted || p.past.pending != nil
		}
	}
	if interrupted {
		// Roots that an interrupted rollback had finished now show older applies.
		newest = 0
		for _, p := range filter(plans, func(p *Plan) bool { return p.past.pending != nil }) {
			newest = max(newest, p.undoes.ID)
		}
	}
	plans = filter(plans, func(p *Plan) bool { return p.undoes.ID == newest || p.past.pending != nil })
	for _, p := range plans {
		m.fill(p)
	}
	return plans, nil
}

// undoable returns the newest apply that is neither a rollback nor undone by one.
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
		case !undone[r.ID]:
			return r
		}
	}
	return nil
}

// before is the goal of being as before the apply that a rollback undoes.
func (m *Machine) before(p *Plan) goal {
	r, st := p.undoes, m.store()
	g := asStamped(r.Before)
	g.notes = []string{fmt.Sprintf("undoes the %s of %s", r.Command, r.Time.Local().Format(time.DateTime))}
	if now := p.past.stamp; g.stamp != nil && now != nil {
		if g.stamp.Held = now.Held; now.Held == nil {
			g.stamp.Held = &now.Sources
		}
	}
	for rel, c := range g.files {
		c.from = st.BackupPath(c.SHA256)
		if st.Has(c.SHA256) {
			continue
		}
		// The apply did not replace this content: it is in place, or was gone before.
		c.from = p.root.abs(rel)
		if sum, _ := stamp.SumFile(c.from); sum != c.SHA256 {
			g.leave(rel, p.owned.stamped(rel, nil), sum)
		}
	}
	g.followMove(p.root)
	for _, b := range slices.Backward(r.Replaced) {
		if b.Owner != store.Theirs || b.Path == stamp.Name {
			continue
		}
		if holdsFiles := g.stamp != nil && slices.ContainsFunc(g.stamp.Files, func(f stamp.File) bool { return below(b.Path, f.Path) }); holdsFiles {
			g.notes = append(g.notes, b.Path+" stays a folder; harness history names what stood there")
			continue
		}
		g.files[b.Path] = &content{File: b.File, from: st.BackupPath(b.SHA256), link: b.Link}
	}
	return g
}

// leave makes a goal accept the present state of a file whose earlier content
// is not to be had. The file has the given sum now, or "" if it is gone.
func (g *goal) leave(rel string, stamped *stamp.File, sum string) {
	switch {
	case sum == "":
		delete(g.files, rel)
	case stamped != nil && stamped.SHA256 == sum:
		g.files[rel].File = *stamped
		g.stamp.Files[slices.IndexFunc(g.stamp.Files, func(f stamp.File) bool { return f.Path == rel })] = *stamped
	}
}

func below(dir, rel string) bool {
	return rel != "." && (path.Dir(rel) == dir || below(dir, path.Dir(rel)))
}
