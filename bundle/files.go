package bundle

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// File is one file to install, with a path relative to the root.
type File struct {
	Path string
	Mode fs.FileMode
	// Data is the content. If From is set, the content is that of the file From instead, whose checksum is
	// SHA256.
	Data         []byte
	From, SHA256 string
	// Bundle names the bundle that it comes from, or is "" for a file of harness's own.
	Bundle string
	// Derived marks a file that is generated from another file of the bundle, in the form that this
	// frontend needs.
	Derived bool
}

// copyOf returns a file of the bundle as it is, at a path in the root.
func (b *Bundle) copyOf(f file, path string) File {
	return File{Path: path, Mode: f.Mode.Perm(), From: b.abs(f), SHA256: f.SHA256}
}

// ownFiles returns what the files of a bundle in our own format become in a root.
func (b *Bundle) ownFiles(t Target, values map[string]any) ([]File, error) {
	files := make([]File, 0, len(b.files))
	var problems []error
	for _, f := range b.files {
		path := b.destination(f, t)
		switch {
		case path == "":
			continue
		case f.template != nil || f.isSkillPage():
			data, err := b.generate(f, values)
			files = append(files, File{Path: path, Mode: f.Mode.Perm(), Data: data})
			problems = append(problems, err)
		default:
			files = append(files, b.copyOf(f, path))
		}
	}
	return files, tomlfile.Join(problems...)
}

// generate returns the content of a file that is not installed as it is.
func (b *Bundle) generate(f file, values map[string]any) (data []byte, err error) {
	if f.template != nil {
		data, err = b.expand(f, values)
	} else {
		data, err = b.content(f)
	}
	if err != nil || !f.isSkillPage() {
		return data, err
	}
	data, err = withVersion(data, b.Source.Version)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", b.at(f.Path), err)
	}
	return data, nil
}

// Unpack writes the bundles' scripts into an empty folder as they would lie
// in a root, so that a hook can run without being installed.
func (s *Set) Unpack(t Target, root string) error {
	parts, err := s.parts(t)
	if err != nil {
		return err
	}
	var files []File
	for _, p := range parts {
		files = append(files, p.files...)
	}
	files = withPackageJSON(files, t)
	return parallel.Try(len(files), func(i int) error {
		if !safefs.Within(t.Layout.Folder(), files[i].Path) {
			return nil
		}
		return files[i].write(filepath.Join(root, files[i].Path))
	})
}

func (f File) write(path string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		return err
	}
	if f.From != "" {
		err = stamp.StageCopy(path, f.From, f.SHA256, f.Mode)
	} else {
		err = safefs.Stage(path, bytes.NewReader(f.Data), f.Mode)
	}
	if err != nil {
		return err
	}
	return safefs.Commit(path)
}
