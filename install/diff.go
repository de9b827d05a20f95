package install

import (
	"io/fs"
	"strings"

	"github.com/hookharness/harness/hooks"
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
	// Loosens is that of the plan, and Notes are those of a fetch.
	Loosens []string `json:"loosens,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Patch is a unified diff from the disk to what is wanted. Its paths are
	// relative to the home, or to / for a root outside it.
	Patch string `json:"patch"`
}

// Diffs returns what an install would change in each selected root.
func (m *Machine) Diffs(sel Selection) ([]Diff, error) {
	plans, err := m.draft(Install, sel, Options{})
	if err != nil {
		return nil, err
	}
	var diffs []Diff
	for _, p := range plans {
		if err := tomlfile.Join(p.problems...); err != nil {
			return nil, err
		}
		diffs = append(diffs, Diff{
			Place: p.Place, From: p.From, To: p.To, Patch: p.patch(),
			Loosens: p.Loosens, Notes: m.sets[p.goal.stamp.Sources.Config.Path].notes,
		})
	}
	return diffs, nil
}

func (p *Plan) patch() string {
	name := func(abs string) string {
		return strings.TrimPrefix(strings.TrimPrefix(abs, p.root.Home+"/"), "/")
	}
	var out strings.Builder
	for _, f := range filter(p.Files, FileChange.acts) {
		before, after := p.sides(f)
		if before != nil && after != nil && before.Mode.Type() != after.Mode.Type() {
			out.WriteString(unified.Diff(name(p.root.abs(f.Path)), before, nil))
			before = nil
		}
		out.WriteString(unified.Diff(name(p.root.abs(f.Path)), before, after))
	}
	for _, s := range filter(p.settings, (*settingsChange).acts) {
		side := func(data []byte) *unified.Side {
			if data == nil {
				return nil
			}
			return &unified.Side{Data: data, Mode: s.mode}
		}
		out.WriteString(unified.Diff(name(s.path), side(s.old), side(s.result.Data)))
	}
	return out.String()
}

func (p *Plan) sides(f FileChange) (before, after *unified.Side) {
	onlyMode := f.want != nil && f.found.file != nil && f.want.SHA256 == f.found.file.SHA256
	side := func(mode fs.FileMode, read func(FileChange) ([]byte, error)) *unified.Side {
		if onlyMode || f.Path == hooks.BinaryPath {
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
