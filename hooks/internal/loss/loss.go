// Package loss finds what a delete or a discard would really lose: the files
// that git could not bring back.
package loss

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/hooks/git"
)

// State is a set of the ways in which a file differs from what is committed.
type State uint8

// The states.
const (
	Unstaged State = 1 << iota
	Staged
	// Added is staged, and in no commit.
	Added
	Conflicted
	Untracked
	Ignored
	// Unversioned is outside any repository, or hidden from its status.
	Unversioned

	Changed = Unstaged | Staged | Conflicted
)

// File is a file that git could not bring back, or a folder of such.
type File struct {
	// Path is absolute.
	Path  string
	State State
	IsDir bool
}

// Status lists the files that differ from what is committed, among those that
// the pathspecs match in dir. A file that is only deleted holds nothing to lose.
// An untracked or ignored folder is one entry.
func Status(ctx context.Context, top, dir string, wanted State, pathspecs []string) ([]File, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"}
	if wanted&(Untracked|Ignored) != 0 {
		args = append(args[:len(args)-1], "--untracked-files=normal", "--ignored=matching")
	}
	out, err := git.Run(ctx, dir, append(append(args, "--"), pathspecs...)...)
	var files []File
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) <= len("XY ") {
			continue
		}
		if state := parseState(entry[0], entry[1]); state&wanted != 0 {
			files = append(files, File{filepath.Join(top, entry[3:]), state, strings.HasSuffix(entry, "/")})
		}
	}
	return files, err
}

func parseState(index, tree byte) (s State) {
	switch {
	case index == '?':
		return Untracked
	case index == '!':
		return Ignored
	case index == 'U', tree == 'U', index == 'A' && tree == 'A':
		return Conflicted
	}
	if index != ' ' && index != 'D' {
		s |= Staged
	}
	if index == 'A' {
		s |= Added
	}
	if tree != ' ' && tree != 'D' {
		s |= Unstaged
	}
	return s
}

// maxPathspecs keeps a command line short. Past it, the whole tree is asked about.
const maxPathspecs = 200

// Below calls found for each file at or below the paths that the repository at
// top could not bring back; for every file, if top is "". It may call it for
// others too, and passes over the files and folders that skip accepts.
func Below(ctx context.Context, top string, paths []string, skip func(File) bool, found func(File)) error {
	var files []File
	var err error
	if top == "" {
		for _, name := range paths {
			files = append(files, File{name, Unversioned, true})
		}
	} else {
		files, err = unsaved(ctx, top, paths)
	}
	for _, f := range files {
		err = errors.Join(err, Walk(ctx, f, skip, found))
	}
	return err
}

func unsaved(ctx context.Context, top string, paths []string) ([]File, error) {
	if len(paths) > maxPathspecs {
		paths = nil
	}
	var pathspecs []string
	for _, name := range paths {
		pathspecs = append(pathspecs, ":(literal)"+name)
	}
	files, err := Status(ctx, top, top, Changed|Untracked|Ignored, pathspecs)
	if err != nil {
		return nil, err
	}
	// Status says nothing of what is in a submodule, or is marked as unchanged.
	out, err := git.Run(ctx, top, append([]string{"ls-files", "-z", "-v", "--stage", "--"}, pathspecs...)...)
	for entry := range strings.SplitSeq(out, "\x00") {
		facts, name, ok := strings.Cut(entry, "\t")
		if !ok {
			continue
		}
		isSubmodule := strings.HasPrefix(facts[1:], " 160000")
		isMarkedUnchanged := facts[0] != 'H' && facts[0] != 'M'
		if isSubmodule || isMarkedUnchanged {
			files = append(files, File{filepath.Join(top, name), Unversioned, true})
		}
	}
	return files, err
}

// Walk calls found for f, or for each file in it if it is a folder. A link is
// not followed, and holds nothing to lose unless git tracks it.
func Walk(ctx context.Context, f File, skip func(File) bool, found func(File)) error {
	if !f.IsDir {
		if !skip(f) {
			found(f)
		}
		return nil
	}
	return filepath.WalkDir(f.Path, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, os.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		inner := File{name, f.State, entry.IsDir()}
		switch skipped := skip(inner); {
		case skipped && inner.IsDir:
			return fs.SkipDir
		case !skipped && entry.Type().IsRegular():
			found(inner)
		}
		return ctx.Err()
	})
}
