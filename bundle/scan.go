package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// errTooLarge ends the reading of a bundle.
var errTooLarge = errors.New("a bundle may hold at most 50,000 files and 1 GiB, and this one is larger; " +
	"make it smaller")

// scan lists and hashes the files, on all cores. It returns their problems.
func (b *Bundle) scan() []error {
	found, problems := b.list(tree.Folder(b.root), b.sub)
	b.files = make([]file, len(found))
	for i, f := range found {
		b.files[i] = file{File: stamp.File{Path: f.Path}, from: f.From}
	}
	slices.SortFunc(b.files, func(x, y file) int { return strings.Compare(x.Path, y.Path) })
	size := &sizeLimit{sizesExceedLimit: sync.OnceValue(b.sizesExceedLimit)}
	hashErrors := make([]error, len(b.files))
	parallel.Runs(len(b.files), func(from, to int) {
		var files safefs.Streamer
		defer files.Close()
		for i := from; i < to; i++ {
			hashErrors[i] = b.hash(&files, &b.files[i], size)
		}
	})
	if size.exceeded(0) {
		return []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	return append(problems, slices.DeleteFunc(hashErrors, func(err error) bool { return err == nil })...)
}

// sizeLimit keeps a scan within maxBytes. Asking for the size of every file would slow down ordinary
// bundles, so that is done only after the scan has read 8 MiB.
type sizeLimit struct {
	read             atomic.Int64
	sizesExceedLimit func() bool
}

// exceeded counts n more bytes as read, and reports whether the bundle is too large.
func (l *sizeLimit) exceeded(n int) bool {
	const ordinary = 8 << 20
	read := l.read.Add(int64(n))
	return read > maxBytes || read > ordinary && l.sizesExceedLimit()
}

func (b *Bundle) sizesExceedLimit() bool {
	var total int64
	for _, f := range b.files {
		if info, err := os.Stat(b.abs(f)); err == nil {
			total += min(info.Size(), maxBytes+1)
		}
	}
	return total > maxBytes
}

// list finds the bundle's files in a folder of a tree, and what cannot be part of it.
func (b *Bundle) list(t tree.Tree, dir string) (files []tree.File, problems []error) {
	files, skipped, err := b.format.walk(b, t, dir).Files(t, dir)
	if err != nil {
		return nil, []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	for _, entry := range skipped {
		switch {
		case errors.Is(entry.Err, tree.ErrOutside):
			err = fmt.Errorf("%s: this symlink leads outside the source; put a real file there, "+
				"or add the folder that holds both, with --path", b.at(entry.Path))
		case entry.Err != nil:
			err = b.unreadable(entry.Path, entry.Err)
		default:
			err = fmt.Errorf("%s: it is %s, and a bundle holds only files and folders; put a real file there",
				b.at(entry.Path), describeType(entry.Type))
		}
		problems = append(problems, err)
	}
	return files, problems
}

func describeType(kind fs.FileMode) string {
	if kind == tree.Submodule {
		return "a submodule"
	}
	return safefs.Describe(kind)
}

func (b *Bundle) unreadable(rel string, err error) error {
	if rel == "." {
		return unreadableFolder(b.where, err)
	}
	return fmt.Errorf("%s: %w; make it readable", b.at(rel), withoutPath(err))
}

func unreadableFolder(where string, err error) error {
	return fmt.Errorf("the bundle folder %s cannot be read (%w); restore it, correct the path, "+
		"or remove it from the config with harness bundle remove", where, withoutPath(err))
}

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// hash fills in a file's mode and sum, and adds its size to the total.
func (b *Bundle) hash(files *safefs.Streamer, f *file, size *sizeLimit) error {
	if size.exceeded(0) {
		return errTooLarge
	}
	h, first := sha256.New(), true
	info, err := files.Stream(b.abs(*f), func(piece []byte) error {
		if size.exceeded(len(piece)) {
			return errTooLarge
		}
		if first {
			f.badShebang, first = hasCRInShebang(piece), false
		}
		_, err := h.Write(piece)
		return err
	})
	if err != nil {
		return b.unreadable(f.Path, err)
	}
	f.Mode, f.SHA256 = stamp.ModeOf(plainMode(info.Mode()&0o100 != 0)), hex.EncodeToString(h.Sum(nil))
	return nil
}

func (b *Bundle) checkShebang(f file) error {
	if f.badShebang {
		return fmt.Errorf("%s:1: the #! line contains a carriage return, so the script would not start; "+
			"save it with LF line ends", b.at(f.Path))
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
