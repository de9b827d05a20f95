package tree

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/hookharness/harness/stamp/safefs"
)

// ErrTooMany ends a walk that passes its limit.
var ErrTooMany = errors.New("too many files")

// File is a file below the folder that was walked.
type File struct {
	// Path is relative to that folder.
	Path string
	// From is where the content is in the tree. It differs behind a link.
	From string
}

// Skipped is an entry that could not be read, or is neither a file nor a folder.
type Skipped struct {
	Path string
	Type fs.FileMode
	// Err says why it could not be read or followed. It is nil if the problem is its type.
	Err error
}

// Walk says how to walk a folder.
type Walk struct {
	// Keep chooses files and folders, by their paths relative to the folder.
	Keep func(rel string) bool
	// FollowLinks treats a symlink as what it points to. A link that is dangling, or points to a folder
	// around itself, is ignored.
	FollowLinks bool
	// Limit bounds the number of files, and that of folders.
	Limit int
}

// Files lists the files below a folder of a tree.
func (w Walk) Files(t Tree, dir string) ([]File, []Skipped, error) {
	state := walker{Walk: w, tree: t}
	if err := state.enter(".", []string{dir}); err != nil {
		return nil, nil, err
	}
	return state.files, state.skipped, nil
}

type walker struct {
	Walk
	tree    Tree
	folders int
	files   []File
	skipped []Skipped
}

// enter walks the last folder in open, which lists the folders now being walked, outermost first. rel
// is that folder's path in the result.
func (w *walker) enter(rel string, open []string) error {
	dir := open[len(open)-1]
	entries, err := w.tree.List(dir)
	if err != nil {
		w.skipped = append(w.skipped, Skipped{rel, fs.ModeDir, err})
	}
	w.folders++
	for _, entry := range entries {
		f := File{Path: path.Join(rel, entry.Name), From: path.Join(dir, entry.Name)}
		if !w.Keep(f.Path) {
			continue
		}
		if err := w.visit(f, entry.Type, open); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(f File, kind fs.FileMode, open []string) error {
	switch {
	case kind.IsRegular():
		w.files = append(w.files, f)
	case kind.IsDir():
		if err := w.enter(f.Path, append(open, f.From)); err != nil {
			return err
		}
	case kind == fs.ModeSymlink && w.FollowLinks:
		return w.follow(f, open)
	default:
		w.skipped = append(w.skipped, Skipped{Path: f.Path, Type: kind})
	}
	if max(len(w.files), w.folders) > w.Limit {
		return ErrTooMany
	}
	return nil
}

func (w *walker) follow(link File, open []string) error {
	target, kind, err := Resolve(w.tree, link.From)
	holdsItself := func(dir string) bool { return target == "." || safefs.Within(target, dir) }
	if err == nil && (!kind.IsDir() || !slices.ContainsFunc(open, holdsItself)) {
		return w.visit(File{Path: link.Path, From: target}, kind, open)
	}
	leadsNowhere := safefs.Absent(err) || errors.Is(err, ErrLoop)
	if err != nil && !leadsNowhere {
		w.skipped = append(w.skipped, Skipped{link.Path, fs.ModeSymlink, err})
	}
	return nil
}
