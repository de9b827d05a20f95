package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"text/template"

	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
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
	b := newBundle(dir, dir, env)
	if err := b.read(b.scan()); err != nil {
		return nil, err
	}
	// Cases are never installed, so an edit of them is no drift.
	b.Source.Path, b.Source.SHA256 = dir, b.digest(func(f file) bool { return top(f.Path) != casesDir })
	return b, nil
}

// newBundle starts on the bundle in dir, whose messages name the folder where.
func newBundle(dir, where string, env Env) *Bundle {
	return &Bundle{FS: os.DirFS(dir), dir: dir, where: where, env: env}
}

// at names a file of the bundle in a message.
func (b *Bundle) at(rel string) string { return b.where + "/" + rel }

func (b *Bundle) abs(rel string) string { return filepath.Join(b.dir, rel) }

func (b *Bundle) digest(covers func(file) bool) string {
	files := make([]stamp.File, 0, len(b.files))
	for _, f := range b.files {
		if covers(f) {
			files = append(files, f.File)
		}
	}
	return stamp.Digest(files)
}

// belongs reports whether a path is part of a bundle, which may share its
// folder with a README, a CI setup and whatever tools leave behind.
//
// This decides what the digest in a lock covers, so it must never change, not
// even for a new frontend: every lock of a repository with such a path would break.
func belongs(rel string) bool {
	switch top(rel) {
	case manifestName, proposalName, proposalName + templateSuffix:
	case hooksDir, checksDir, skillsDir, casesDir:
	case "claude", "omp", "opencode":
	default:
		return false
	}
	for name := range strings.SplitSeq(rel, "/") {
		if isLitter(name) {
			return false
		}
	}
	return true
}

func isLitter(name string) bool {
	return strings.EqualFold(name, ".git") || name == ".DS_Store" || name == "__pycache__" || safefs.IsTemp(name) ||
		strings.HasPrefix(name, ".#") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".swp")
}

func top(rel string) string {
	name, _, _ := strings.Cut(rel, "/")
	return name
}

// errTooLarge ends the reading of a bundle.
var errTooLarge = errors.New("a bundle may hold 50,000 files and 1 GiB, and this one is larger; make it smaller")

// scan lists and hashes the files, on all cores. It returns their problems.
func (b *Bundle) scan() []error {
	problems := b.list(".")
	if len(b.files) > maxFiles {
		return []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	slices.SortFunc(b.files, func(x, y file) int { return strings.Compare(x.Path, y.Path) })
	var size atomic.Int64
	faults := make([]error, len(b.files))
	parallel.For(len(b.files), func(i int) { faults[i] = b.hash(&b.files[i], &size) })
	if size.Load() > maxBytes {
		return []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	return append(problems, slices.DeleteFunc(faults, func(err error) bool { return err == nil })...)
}

func (b *Bundle) list(dir string) (problems []error) {
	entries, err := os.ReadDir(b.abs(dir))
	if err != nil {
		return []error{b.unreadable(dir, err)}
	}
	for _, entry := range entries {
		switch rel := path.Join(dir, entry.Name()); {
		case len(b.files) > maxFiles:
			return nil
		case !belongs(rel):
		case entry.IsDir():
			problems = append(problems, b.list(rel)...)
		case entry.Type().IsRegular():
			b.files = append(b.files, file{File: stamp.File{Path: rel}})
		default:
			problems = append(problems, b.irregular(rel, safefs.Describe(entry.Type())))
		}
	}
	return problems
}

func (b *Bundle) irregular(rel, kind string) error {
	return fmt.Errorf("%s: it is %s, and a bundle holds only files and folders; put a real file there", b.at(rel), kind)
}

func (b *Bundle) unreadable(rel string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if rel == "." {
		return fmt.Errorf("the bundle folder %s cannot be read (%w); restore it or mend the path, or if a config names it, take it out with harness bundle remove", b.where, err)
	}
	return fmt.Errorf("%s: %w; make it readable", b.at(rel), err)
}

// hash fills in a file's mode and sum, and adds its size to the total.
func (b *Bundle) hash(f *file, total *atomic.Int64) error {
	h, first, carriageReturn := sha256.New(), true, false
	mode, err := safefs.Stream(b.abs(f.Path), func(piece []byte) error {
		if total.Add(int64(len(piece))) > maxBytes {
			return errTooLarge
		}
		first, carriageReturn = false, carriageReturn || first && hasCRInShebang(piece)
		_, err := h.Write(piece)
		return err
	})
	if err != nil {
		return b.unreadable(f.Path, err)
	}
	f.Mode, f.SHA256 = stamp.ModeOf(plainMode(mode&0o100 != 0)), hex.EncodeToString(h.Sum(nil))
	if carriageReturn {
		return fmt.Errorf("%s:1: the #! line holds a carriage return, so the script would not start; save it with LF line ends", b.at(f.Path))
	}
	return nil
}

func plainMode(executable bool) fs.FileMode {
	if executable {
		return 0o755
	}
	return 0o644
}

func hasCRInShebang(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte("\r"))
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
	data, err := safefs.ReadFile(b.abs(f.Path), tomlfile.MaxSize)
	if err == nil && stamp.Sum(data) != f.SHA256 {
		err = fmt.Errorf("%s %w; run the command again", b.at(f.Path), stamp.ErrChanged)
	}
	return data, err
}
