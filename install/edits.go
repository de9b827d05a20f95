package install

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp"
)

// editOf returns the edit record of a file that the user has changed. Its Base is "" if
// harness never installed the file.
func (p *Plan) editOf(f FileChange) stamp.Edit {
	known := editsIn(p.installed.stamps(), f.Path) // after an interruption there are several
	others := p.othersEdits(f.Path)
	for _, e := range slices.Concat(others, known) {
		if isMerged(f, e) {
			return e
		}
	}
	// If the file is not what a recorded merge produced, that merge was undone or never written.
	// Its base would hide the source's changes. An older base is safe: it only offers them again.
	for _, e := range slices.Concat(known, others) {
		if e.Merged == "" {
			return e
		}
	}
	if len(known) > 0 {
		return known[0]
	}
	return stamp.Edit{Path: f.Path}
}

// editsIn returns each stamp's edit record for a file. If a stamp has none, the base is the
// version that the stamp lists.
func editsIn(stamps []*stamp.Stamp, rel string) (edits []stamp.Edit) {
	for _, st := range stamps {
		e, recorded := st.EditOf(rel)
		i := slices.IndexFunc(st.Files, func(file stamp.File) bool { return file.Path == rel })
		switch {
		case recorded:
			edits = append(edits, e)
		case i >= 0:
			edits = append(edits, stamp.Edit{Path: rel, Base: st.Files[i].SHA256})
		}
	}
	return edits
}

// othersEdits returns what the roots that share a file know of its base.
func (p *Plan) othersEdits(rel string) []stamp.Edit {
	edits := slices.Clone(p.shared.edits[rel])
	if owners := p.shared.files[rel]; len(edits) == 0 && len(owners) > 0 {
		edits = append(edits, stamp.Edit{Path: rel, Base: owners[0].SHA256})
	}
	for _, journal := range p.journalsOf(rel) {
		edits = append(edits, editsIn(journal.Stamps(), rel)...)
	}
	return edits
}

// isMerged reports whether a file is as a merge left it.
func isMerged(f FileChange, e stamp.Edit) bool {
	return e.Merged != "" && e.Merged == f.found.file.SHA256
}

// planEdited plans an installed file that the user has changed, if the config accepts the
// change or it is to be merged. It reports false if the file is left to the caller.
func (p *Plan) planEdited(f *FileChange) bool {
	e := p.editOf(*f)
	kept := slices.Contains(p.wanted.keep, f.Path)
	accepted := kept || isMerged(*f, e)
	merges := p.options.Merge || p.wasMerging(*f)
	if f.want == nil {
		// Unless the config keeps it, a file that is in the way of a new one cannot stay.
		canStay := (accepted || merges) && !f.removeFirst
		stays := kept || canStay
		if stays {
			p.releaseToUser(f, e)
		}
		return stays
	}
	e.Base = cmp.Or(e.Base, f.want.SHA256)
	isBehind := e.Base != f.want.SHA256
	if isBehind {
		f.State, f.Detail = stamp.Conflict, "you edited it, and its source changed too; --merge combines the two"
	} else if f.State == stamp.Conflict {
		f.State, f.Detail = stamp.Edited, "you edited it"
	}
	switch {
	case isBehind && merges:
		return p.planMerge(f, e, accepted)
	case !accepted:
		return false
	case isBehind && p.wanted.stamp.Held == nil:
		p.noteNewSource(*f, e)
	}
	p.leaveEdited(f, e, true)
	if mode := runnableMode(*f); !kept && mode != f.found.file.Mode {
		f.State, f.Action, f.Detail = stamp.WrongMode, Repair, "it is not executable"
		f.want = &content{File: *f.found.file, from: p.root.abs(f.Path)}
		f.want.Mode = mode
	}
	return true
}

// leaveEdited leaves a file as it is, and records its base for a later merge.
func (p *Plan) leaveEdited(f *FileChange, e stamp.Edit, accepted bool) {
	f.Action = Keep
	if e.Base != f.want.SHA256 || e.Merged != "" {
		p.edits[f.Path] = e
	}
	switch {
	case isMerged(*f, e):
		f.State, f.Detail = stamp.Current, "your edit is merged into it"
	case accepted:
		f.State, f.Detail = stamp.Current, "the config accepts your edit"
	}
}

// releaseToUser hands an edited file over to the user, because its source is gone.
func (p *Plan) releaseToUser(f *FileChange, e stamp.Edit) {
	f.State, f.Action, f.Detail = stamp.Current, Keep, "your edit stays"
	p.edits[f.Path] = e
	p.noteEdit("the source of %s is gone, so there is nothing to merge; the file is kept, and you can delete it",
		f.Path)
}

// startEditRecords starts the edit records of the next stamp. It copies those that planFile will not
// write again.
func (p *Plan) startEditRecords() {
	p.edits, p.holdsEdit = map[string]stamp.Edit{}, map[string]bool{}
	for _, st := range p.installed.stamps() {
		for _, e := range st.Edits {
			for rel := e.Path; rel != "."; rel = path.Dir(rel) {
				p.holdsEdit[rel] = true
			}
			isReleased := p.owned.files[e.Path] == nil && p.wanted.files[e.Path] == nil
			if isReleased && exists(p.root.abs(e.Path)) {
				p.edits[e.Path] = e
			}
		}
	}
	if p.wanted.stamp != nil {
		for _, e := range p.wanted.stamp.Edits {
			p.edits[e.Path] = e
		}
	}
}

func (p *Plan) editRecords() []stamp.Edit {
	return slices.SortedFunc(maps.Values(p.edits), func(a, b stamp.Edit) int { return strings.Compare(a.Path, b.Path) })
}

func (p *Plan) noteNewSource(f FileChange, e stamp.Edit) {
	if !p.openBases().Has(e.Base) {
		p.noteEdit("the source of %s has changed, but --merge cannot bring that in: %v; %s",
			f.Path, errNoBase, startAfresh)
		return
	}
	p.noteEdit("the source of %s has changed since you edited it; harness diff --merge shows both changes together, "+
		"and %s writes them", f.Path, p.mergeCommand())
}

// noteEdit adds a note that status and diff give too.
func (p *Plan) noteEdit(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	p.Notes, p.editNotes = append(p.Notes, note), append(p.editNotes, note)
}

func (p *Plan) mergeCommand() string {
	return "harness install --apply --merge " + strings.Join(p.root.flags(shell.Quote, true), " ")
}
