package install

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/hookharness/harness/install/internal/unified"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxShown is the size of the largest file whose lines a diff shows.
const maxShown = 8 << 20

// Diff is the plan of an install as a patch.
type Diff struct {
	Place
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Loosens is as in Plan. Notes are about fetched bundles and edited files.
	Loosens []string `json:"loosens,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Bundles is as in Plan.
	Bundles []BundleContents `json:"bundles,omitempty"`
	// Patch is a unified diff from the disk to what is wanted. Its paths are
	// relative to the home, or to / for a root outside it.
	Patch string `json:"patch"`
	// Stat has an item for each file of the patch.
	Stat []FileStat `json:"stat,omitempty"`
}

// FileStat counts the lines that a patch changes in one file.
type FileStat struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Binary marks a file whose lines are neither shown nor counted.
	Binary bool `json:"binary,omitempty"`
}

// filePatch is the patch of one file.
type filePatch struct{ path, text string }

// joinPatches returns the patches of several files as one, and their counts.
func joinPatches(patches []filePatch) (string, []FileStat) {
	var all strings.Builder
	var stats []FileStat
	for _, patch := range patches {
		if patch.text == "" {
			continue
		}
		all.WriteString(patch.text)
		stat := FileStat{Path: patch.path}
		stat.Added, stat.Removed, stat.Binary = unified.Count(patch.text)
		stats = append(stats, stat)
	}
	return all.String(), stats
}

// Diffs returns what an install would change in each selected root.
func (m *Machine) Diffs(sel Selection) ([]Diff, error) { return m.DiffsWith(sel, Options{}) }

// DiffsWith is Diffs for an install with options. Edits that clash show with conflict markers.
func (m *Machine) DiffsWith(sel Selection, options Options) ([]Diff, error) {
	plans, err := m.plansToShow(sel, options)
	if err != nil {
		return nil, err
	}
	var diffs []Diff
	for _, p := range plans {
		d := Diff{Place: p.Place, From: p.From, To: p.To, Loosens: p.Loosens, Notes: m.diffNotes(p), Bundles: p.Bundles}
		d.Patch, d.Stat = joinPatches(p.patches())
		diffs = append(diffs, d)
	}
	return diffs, nil
}

// plansToShow returns the plans of an install, whether or not their roots can be written.
func (m *Machine) plansToShow(sel Selection, options Options) ([]*Plan, error) {
	plans, err := m.draftPlans(Install, sel, options)
	if err != nil {
		return nil, err
	}
	plans = m.withoutUnfitNewcomers(sel, m.withoutUnusedPlans(sel, plans))
	for _, p := range plans {
		if err := tomlfile.Join(p.problems...); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

func (m *Machine) diffNotes(p *Plan) []string {
	return slices.Concat(m.sets[p.wanted.stamp.Sources.Config.Path].notes, p.editNotes, p.omittedNotes)
}

// shows reports whether a diff includes the file.
func (f FileChange) shows() bool { return f.acts() || f.clashes() }

func (p *Plan) patches() (all []filePatch) {
	name := func(abs string) string {
		return strings.TrimPrefix(strings.TrimPrefix(abs, p.root.Home+"/"), "/")
	}
	for _, f := range filter(p.Files, FileChange.shows) {
		all = append(all, p.patchOf(f, name(p.root.abs(f.Path))))
	}
	for _, s := range filter(p.settings, (*settingsChange).acts) {
		side := func(data []byte) *unified.Side {
			if data == nil {
				return nil
			}
			return &unified.Side{Data: data, Mode: s.mode}
		}
		all = append(all, filePatch{name(s.path), unified.Diff(name(s.path), side(s.old), side(s.result.Data))})
	}
	return all
}

// patchOf returns the patch of a file, under a name.
func (p *Plan) patchOf(f FileChange, name string) filePatch {
	if f.clashes() {
		f.want = fromData(f.Path, f.found.file.Mode.Perm(), f.merge.text)
	}
	before, after := p.sides(f)
	return filePatch{name, unified.Diff(name, before, after)}
}

func (p *Plan) sides(f FileChange) (before, after *unified.Side) {
	onlyMode := f.want != nil && f.found.file != nil && f.want.SHA256 == f.found.file.SHA256
	side := func(mode fs.FileMode, read func(FileChange) ([]byte, error)) *unified.Side {
		if onlyMode || f.Path == p.root.Layout.Binary() {
			return &unified.Side{Mode: mode, Binary: !onlyMode}
		}
		data, err := read(f)
		return &unified.Side{Data: data, Mode: mode, Binary: err != nil}
	}
	if f.found.link != "" {
		before = &unified.Side{Data: []byte(f.found.link), Mode: fs.ModeSymlink}
	} else if f.found.file != nil {
		before = side(f.found.file.Mode.Perm(), p.foundBytes)
	}
	if f.want != nil {
		after = side(f.want.Mode.Perm(), wantedBytes)
	}
	return before, after
}

func (p *Plan) foundBytes(f FileChange) ([]byte, error) {
	if f.found.file == nil {
		return nil, nil
	}
	return safefs.ReadFile(p.root.abs(f.Path), maxShown)
}

func wantedBytes(f FileChange) ([]byte, error) {
	switch {
	case f.want == nil:
		return nil, nil
	case f.want.from != "":
		return safefs.ReadFile(f.want.from, maxShown)
	}
	return f.want.data, nil
}
