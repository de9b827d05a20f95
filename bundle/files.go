package bundle

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// File is one file to install, with a path relative to the root.
type File struct {
	Path string
	Mode fs.FileMode
	// Data is the content, unless that is the file From, whose sum is SHA256.
	Data         []byte
	From, SHA256 string
}

// files returns what the bundles' own files become in a root.
func (s *Set) files(t Target) ([]File, error) {
	var files []File
	var problems []error
	values := s.values(t.Frontend)
	for _, b := range s.Bundles {
		for _, f := range b.files {
			to := File{Path: b.destination(f, t), Mode: f.Mode.Perm()}
			switch {
			case to.Path == "":
				continue
			case f.template != nil || f.isSkillPage():
				var err error
				to.Data, err = b.generate(f, values)
				problems = append(problems, err)
			default:
				to.From, to.SHA256 = b.abs(f.Path), f.SHA256
			}
			files = append(files, to)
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
	if data, err = withVersion(data, b.Source.Version); err != nil {
		return nil, fmt.Errorf("%s:1: %w", b.at(f.Path), err)
	}
	return data, nil
}

// Unpack writes the bundles' scripts into an empty folder as they would lie
// in a root, so that a hook can run without being installed.
func (s *Set) Unpack(t Target, root string) error {
	files, err := s.files(t)
	if err != nil {
		return err
	}
	return parallel.Try(len(files), func(i int) error {
		if !safefs.Within(hooks.Folder, files[i].Path) {
			return nil
		}
		return files[i].write(filepath.Join(root, files[i].Path))
	})
}

func (f File) write(path string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	switch {
	case err != nil:
	case f.From != "":
		err = stamp.StageCopy(path, f.From, f.SHA256, f.Mode)
	default:
		err = safefs.Stage(path, bytes.NewReader(f.Data), f.Mode)
	}
	if err != nil {
		return err
	}
	return safefs.Commit(path)
}
