package install

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// found is what is at one path. The zero value is nothing.
type found struct {
	// file has no SHA256 unless the thing is a regular file.
	file *stamp.File
	info fs.FileInfo
	link string
	err  error
}

// folder is the state of a folder on the way to our files.
type folder int8

const (
	folderAbsent folder = iota
	folderReal
	// folderLinked is the user's own link to a folder, which we go through.
	folderLinked
	// folderBlocked is a file or link that is where a folder should be.
	folderBlocked
	// folderBehind lies below a blocked one.
	folderBehind
)

// scanner reads what is at the paths of a root. It never follows a link that has replaced a folder of ours.
type scanner struct {
	root Root
	// program, if set, spares hashing the running binary a second time.
	program *program
	// follows reports whether a link directly in the root is the user's own.
	follows func(rel string) bool
	// ignores, if set, reports whether a path counts as empty, since the plan clears it first.
	ignores func(rel string) bool
	folders map[string]folder
	// seen has what this command has found at some paths already.
	seen map[string]found
}

func (s *scanner) isIgnored(rel string) bool { return s.ignores != nil && s.ignores(rel) }

func (s *scanner) folder(rel string) folder {
	if rel == "." {
		return folderReal
	}
	state, ok := s.folders[rel]
	if !ok {
		state = s.lookAtFolder(rel)
		s.folders[rel] = state
	}
	return state
}

func (s *scanner) lookAtFolder(rel string) folder {
	switch s.folder(path.Dir(rel)) {
	case folderAbsent:
		return folderAbsent
	case folderBlocked, folderBehind:
		return folderBehind
	}
	info, err := os.Lstat(s.root.abs(rel))
	switch {
	case safefs.Absent(err) || s.isIgnored(rel):
		return folderAbsent
	case err != nil || info.IsDir():
		return folderReal // the error shows on the files below
	case !strings.Contains(rel, "/") && s.follows(rel):
		if target, err := os.Stat(s.root.abs(rel)); err == nil && target.IsDir() {
			return folderLinked
		}
	}
	return folderBlocked
}

// look finds what is at each path, hashing on all cores.
func (s *scanner) look(paths []string) []found {
	var reachable []int
	for i, rel := range paths {
		if state := s.folder(path.Dir(rel)); state == folderReal || state == folderLinked {
			reachable = append(reachable, i)
		}
	}
	all := make([]found, len(paths))
	parallel.Runs(len(reachable), func(from, to int) {
		var files safefs.Streamer
		defer files.Close()
		for _, i := range reachable[from:to] {
			all[i] = s.lookForFile(&files, paths[i])
		}
	})
	return all
}

// lookForFile is lookAt with fewer system calls, where a regular file is likely.
func (s *scanner) lookForFile(files *safefs.Streamer, rel string) found {
	if rel == s.root.Layout.Binary() || s.isIgnored(rel) {
		return s.lookAt(rel)
	}
	if f, ok := s.seen[rel]; ok {
		return f
	}
	h := sha256.New()
	info, err := files.Stream(s.root.abs(rel), func(piece []byte) error {
		_, err := h.Write(piece)
		return err
	})
	if err != nil {
		return s.lookAt(rel)
	}
	file := &stamp.File{Path: rel, Mode: stamp.ModeOf(info.Mode()), SHA256: hex.EncodeToString(h.Sum(nil))}
	return found{file: file, info: info}
}

func (s *scanner) lookAt(rel string) found {
	abs := s.root.abs(rel)
	info, err := os.Lstat(abs)
	switch {
	case safefs.Absent(err) || s.isIgnored(rel):
		return found{}
	case err != nil:
		return found{err: err}
	}
	f := found{file: &stamp.File{Path: rel, Mode: stamp.ModeOf(info.Mode())}, info: info}
	switch {
	case rel == s.root.Layout.Binary() && s.program != nil && info.Mode().IsRegular():
		f.file.SHA256, f.err = s.program.sumOf(abs)
	case info.Mode().IsRegular():
		f.file.SHA256, f.err = stamp.SumFile(abs)
	case info.Mode()&fs.ModeSymlink != 0:
		f.link, f.err = os.Readlink(abs)
	}
	return f
}

// replaceable reports whether what was found can be backed up and restored.
func (f found) replaceable() bool { return f.file.SHA256 != "" || f.link != "" }

// unchanged reports whether the path still looks as it did.
func (f found) unchanged(abs string) bool {
	now, err := os.Lstat(abs)
	if f.info == nil || err != nil {
		return f.info == nil && safefs.Absent(err)
	}
	return safefs.Unchanged(f.info, now)
}
