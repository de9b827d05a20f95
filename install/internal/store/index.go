package store

import (
	"errors"
	"slices"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const indexName = "roots.json"

// Root is one installed root.
type Root struct {
	Frontend string `json:"frontend"`
	Path     string `json:"root"`
	// Repo is set for a project install.
	Repo string `json:"repository,omitempty"`
}

// id is the same for every spelling of the root's path.
func (r Root) id() string { return stamp.Sum([]byte(safefs.Resolve(r.Path)))[:16] }

// Same reports whether two roots are one folder.
func (r Root) Same(other Root) bool { return r.Path == other.Path || r.id() == other.id() }

type index struct {
	Format int    `json:"format"`
	Roots  []Root `json:"roots"`
}

// index reads the index. After an error it is empty, even if part of the file could be decoded.
func (s Store) index() (index, error) {
	var ix index
	if err := read(s.path(indexName), &ix); err != nil {
		return index{}, err
	}
	return ix, nil
}

// Roots lists the installed roots, and those whose first install was interrupted. A damaged
// index counts as empty, and the next install repairs it.
func (s Store) Roots() []Root {
	ix, _ := s.index()
	for _, name := range s.list(journalDir) {
		var r Record
		if !safefs.IsTemp(name) && read(s.path(journalDir, name), &r) == nil && !slices.ContainsFunc(ix.Roots, r.Same) {
			ix.Roots = append(ix.Roots, r.Root)
		}
	}
	return ix.Roots
}

// Indexed is Roots without the interrupted first installs. It reads one file.
func (s Store) Indexed() []Root {
	ix, _ := s.index()
	return ix.Roots
}

// Lists reports whether the index has a root.
func (s Store) Lists(root Root) bool {
	ix, _ := s.index()
	return slices.ContainsFunc(ix.Roots, root.Same)
}

// SetListed adds a root to the index or takes it out.
func (s Store) SetListed(root Root, listed bool) error {
	ix, err := s.index()
	if errors.Is(err, errNewer) {
		return err
	}
	if slices.ContainsFunc(ix.Roots, root.Same) == listed {
		return nil
	}
	ix.Format, ix.Roots = format, slices.DeleteFunc(ix.Roots, root.Same)
	if listed {
		ix.Roots = append(ix.Roots, root)
	}
	return write(s.path(indexName), ix)
}
