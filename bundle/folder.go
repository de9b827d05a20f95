package bundle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// The limits of one bundle.
const (
	maxFiles = 50_000
	maxBytes = 1 << 30
)

// file is one file of a bundle. Its content stays on disk.
type file struct {
	// File has the path in the bundle, and the mode 0644 or 0755: git keeps no more.
	stamp.File
	// from is where its content is, relative to the bundle's root.
	from string
	// badShebang is set if its #! line holds a carriage return.
	badShebang bool
	// template is set if the path ends in .tmpl.
	template *template.Template
}

// name is the file's path once it is rendered.
func (f file) name() string { return strings.TrimSuffix(f.Path, templateSuffix) }

// Folder reads the bundle in a folder, and reports all its problems at once.
// It runs nothing.
func Folder(dir string, env Env) (*Bundle, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := subscribed{Subscription: settings.Subscription{Source: dir}, address: dir}
	if err := s.readFolder(env); err != nil {
		return nil, err
	}
	if s.bundle == nil {
		return nil, fmt.Errorf("%s only points to a plugin in %s; name that repository instead", dir, s.listed.URL)
	}
	return s.bundle, nil
}

// newBundle returns the bundle in the folder sub of root, without scanning it. Messages call that
// folder where. If the format follows symlinks, they may lead anywhere below root.
func newBundle(root, sub, where string, f format, env Env) *Bundle {
	dir := filepath.Join(root, sub)
	return &Bundle{FS: os.DirFS(dir), root: root, sub: sub, dir: dir, where: where, format: f, env: env}
}

// read validates a scanned bundle, and reports the problems of the scan together with its own.
func (b *Bundle) read(problems []error) error {
	if i := slices.IndexFunc(problems, func(err error) bool { return errors.Is(err, errTooLarge) }); i >= 0 {
		return problems[i]
	}
	return b.format.read(b, problems)
}

// at names a file of the bundle in a message.
func (b *Bundle) at(rel string) string { return b.where + "/" + rel }

func (b *Bundle) abs(f file) string { return filepath.Join(b.root, f.from) }

func (b *Bundle) digest(covers func(file) bool) string {
	files := make([]stamp.File, 0, len(b.files))
	for _, f := range b.files {
		if covers(f) {
			files = append(files, f.File)
		}
	}
	return stamp.Digest(files)
}

// isBundlePath reports whether a path is part of a bundle. A bundle may share its folder with a
// README, a CI setup and whatever tools leave behind.
//
// This decides which files the digest in a lock covers, so it must never change, not even for a new
// frontend. Otherwise the lock of every repository that has such a path would break.
func isBundlePath(rel string) bool {
	switch top(rel) {
	case manifestName, proposalName, proposalName + templateSuffix,
		hooksDir, checksDir, skillsDir, casesDir,
		"claude", "omp", "opencode":
		return !hasJunk(rel)
	}
	return false
}

func hasJunk(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if isJunk(name) {
			return true
		}
	}
	return false
}

// isJunk reports whether a file name is one that git, an editor or another tool leaves behind.
func isJunk(name string) bool {
	switch {
	case strings.EqualFold(name, ".git"), name == ".DS_Store", name == "__pycache__", safefs.IsTemp(name):
		return true
	case strings.HasPrefix(name, ".#"), strings.HasSuffix(name, "~"): // an editor's lock or backup
		return true
	}
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".swp")
}

func top(rel string) string {
	name, _, _ := strings.Cut(rel, "/")
	return name
}

// lookUp finds a file by its path in the bundle.
func (b *Bundle) lookUp(rel string) (file, bool) {
	i, ok := slices.BinarySearchFunc(b.files, rel, func(f file, rel string) int { return strings.Compare(f.Path, rel) })
	if !ok {
		return file{}, false
	}
	return b.files[i], true
}

// content reads a file that is needed whole, as it was when it was hashed.
func (b *Bundle) content(f file) ([]byte, error) {
	data, err := safefs.ReadFile(b.abs(f), tomlfile.MaxSize)
	if err == nil && stamp.Sum(data) != f.SHA256 {
		err = fmt.Errorf("%s %w; run the command again", b.at(f.Path), stamp.ErrChanged)
	}
	return data, err
}
