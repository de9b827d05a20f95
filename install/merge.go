package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/install/internal/threeway"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Unmerged is a file that a merge leaves as it is.
type Unmerged struct {
	// Path is relative to the root.
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Copy is where an apply puts the text with conflict markers, if the edits clash.
	Copy string `json:"copy,omitempty"`
}

var errNoBase = errors.New("harness has no copy of the version that you edited (its first release kept none)")

const startAfresh = "to take the source's version, move the file away and install again"

// merge is the outcome of merging one file.
type merge struct {
	text  []byte
	clean bool
	// copy is the file in which the user is to resolve a clash, or has done so.
	copy string
}

// planMerge decides about a file that both the user and its source have changed.
// It reports false if the file is left for --force to replace.
func (p *Plan) planMerge(f *FileChange, e stamp.Edit, accepted bool) bool {
	result, err := p.mergeFile(*f, e)
	switch {
	case err != nil && p.options.Force && !accepted:
		f.Detail = fmt.Sprintf("it cannot be merged: %v", err)
		return false
	case err != nil:
		f.Detail = "it cannot be merged"
		p.leaveEdited(f, e, accepted)
		p.Unmerged = append(p.Unmerged, Unmerged{Path: f.Path, Reason: err.Error()})
		p.noteEdit("%s cannot be merged, and stays as it is: %v; %s", f.Path, err, startAfresh)
	case !result.clean:
		f.merge, f.Detail = result, "your edit conflicts with a change in its source"
		p.leaveEdited(f, e, accepted)
		p.Unmerged = append(p.Unmerged, Unmerged{Path: f.Path, Reason: "the edits conflict", Copy: result.copy})
		p.noteEdit("the edits to %s conflict, so it stays as it is. "+
			"With --apply, a copy with conflict markers is at %s; "+
			"resolve them in that copy, and %s installs it", f.Path, result.copy, p.mergeCommand())
	default:
		p.takeMerge(f, result)
	}
	return true
}

func (p *Plan) takeMerge(f *FileChange, result *merge) {
	source := f.want
	f.want = fromData(f.Path, runnableMode(*f).Perm(), result.text)
	f.merge, f.Action, f.Detail = result, Merge, "combines your edit with the change in its source"
	if result.copy != "" {
		f.Detail = "as you resolved it"
	}
	if f.want.SHA256 == source.SHA256 {
		f.want = source // nothing of the user's is left in it
		return
	}
	if f.want.Mode != f.found.file.Mode {
		f.Detail += "; its mode becomes " + f.want.Mode.String()
	}
	p.edits[f.Path] = stamp.Edit{Path: f.Path, Base: source.SHA256, Merged: f.want.SHA256}
}

// runnableMode is the mode that the user gave a file, made executable if its source is.
func runnableMode(f FileChange) stamp.Mode {
	mode := f.found.file.Mode
	if mode&0o100 != 0 {
		return mode
	}
	readers := mode & 0o444 >> 2
	return mode | readers&f.want.Mode
}

func (p *Plan) mergeFile(f FileChange, e stamp.Edit) (*merge, error) {
	yours, err := p.foundBytes(f)
	if err != nil {
		return nil, err
	}
	source, err := wantedBytes(f)
	switch {
	case err != nil:
		return nil, err
	case stamp.Sum(source) != f.want.SHA256:
		return nil, errors.New("its source cannot be read")
	case !threeway.IsText(yours) || !threeway.IsText(source):
		return nil, threeway.ErrBinary
	}
	clash := store.Clash{Path: p.root.abs(f.Path), Base: e.Base, Yours: f.found.file.SHA256, Source: f.want.SHA256}
	copyPath := p.store.CopyPath(clash)
	for _, path := range []string{copyPath, p.store.CopyInPlace(clash)} {
		text, err := safefs.ReadFile(path, maxShown)
		if err == nil && !threeway.HasMarkers(text) {
			return &merge{text: text, clean: true, copy: path}, nil
		}
	}
	base, ok := p.openBases().Read(e.Base)
	if !ok {
		return nil, errNoBase
	}
	result := &merge{}
	result.text, result.clean, err = threeway.Merge(base, yours, source)
	if !result.clean {
		result.copy = copyPath
	}
	return result, err
}

// openBases opens the bases for as long as the files are being planned.
func (p *Plan) openBases() *store.Bases {
	if p.bases == nil {
		p.bases = p.store.OpenBases()
	}
	return p.bases
}

func (p *Plan) closeBases() {
	if p.bases != nil {
		p.bases.Close()
		p.bases = nil
	}
}

// journalsOf returns the interrupted applies that may have reached a path: this root's, and those that share it.
func (p *Plan) journalsOf(rel string) []*store.Record {
	top, _, _ := strings.Cut(rel, "/")
	if p.installed.pending == nil {
		return p.shared.journals[top]
	}
	return append([]*store.Record{p.installed.pending}, p.shared.journals[top]...)
}

// wasMerging reports whether an interrupted install was about to merge these very bytes.
func (p *Plan) wasMerging(f FileChange) bool {
	isFound := func(b store.Backup) bool { return b.Path == f.Path && b.SHA256 == f.found.file.SHA256 }
	for _, journal := range p.journalsOf(f.Path) {
		for _, st := range journal.Stamps() {
			e, _ := st.EditOf(f.Path)
			if st != journal.Before && e.Merged != "" && slices.ContainsFunc(journal.Replaced, isFound) {
				return true
			}
		}
	}
	return false
}

// undoesMerge reports whether a file still holds the result of the merge that a rollback undoes.
func (p *Plan) undoesMerge(f FileChange) bool {
	if p.command != Rollback || f.want == nil || !isMerged(f, p.editOf(f)) {
		return false
	}
	return slices.ContainsFunc(p.undoes.Replaced, func(b store.Backup) bool {
		return b.Owner == store.Theirs && b.File == f.want.File
	})
}

// writeClashes writes the copies in which the user is to resolve clashes.
func writeClashes(plans []*Plan) error {
	for _, p := range plans {
		for _, f := range filter(p.Files, FileChange.clashes) {
			if err := p.store.WriteCopy(f.merge.copy, f.merge.text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f FileChange) clashes() bool { return f.merge != nil && !f.merge.clean }

// removeResolved removes the copies that have been installed.
func removeResolved(plans []*Plan) {
	for _, p := range plans {
		for _, f := range p.Files {
			if f.Action == Merge && f.merge.copy != "" {
				_ = p.store.RemoveCopy(f.merge.copy) // one that stays harms nothing
			}
		}
	}
}

// keepBases stores the text files that the plan installs, as their sources have them.
func (p *Plan) keepBases() error {
	if p.wanted.stamp == nil {
		return nil
	}
	files := filter(p.wanted.stamp.Files, func(f stamp.File) bool { return f.Path != p.root.Layout.Binary() })
	return p.store.KeepBases(files, func(f stamp.File) ([]byte, bool) {
		data, err := wantedBytes(FileChange{want: p.wanted.files[f.Path]})
		if err != nil || stamp.Sum(data) != f.SHA256 {
			return nil, false
		}
		if !threeway.IsText(data) {
			return nil, true
		}
		return data, true
	})
}
