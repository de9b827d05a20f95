package stamp

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// File is one installed file.
type File struct {
	// Path is relative to the root, with forward slashes.
	Path   string `json:"path"`
	Mode   Mode   `json:"mode"`
	SHA256 string `json:"sha256"`
}

// Mode is a file's permission bits, written as four octal digits.
type Mode uint32

// ModeOf returns the permission bits of a file, set-id and sticky bits included.
func ModeOf(mode fs.FileMode) Mode {
	m := Mode(mode.Perm())
	for i, bit := range []fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if mode&bit != 0 {
			m |= 0o1000 << i
		}
	}
	return m
}

// Perm returns the bits that we set on a file, which are never set-id bits.
func (m Mode) Perm() fs.FileMode { return fs.FileMode(m).Perm() }

func (m Mode) String() string {
	return string([]byte{'0' + byte(m>>9&7), '0' + byte(m>>6&7), '0' + byte(m>>3&7), '0' + byte(m&7)})
}

// MarshalText gives the four digits.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads the four digits.
func (m *Mode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 12)
	if err != nil || len(text) != 4 {
		return fmt.Errorf("the mode %q is not four octal digits", text)
	}
	*m = Mode(bits)
	return nil
}

// Digest is the SHA-256 of "<mode> <sha256> <path>\0" for each file, in byte
// order of path.
func Digest(files []File) string {
	if !slices.IsSortedFunc(files, byPath) {
		files = slices.Clone(files)
		sortFiles(files)
	}
	h := sha256.New()
	var line []byte
	for _, f := range files {
		line = line[:0]
		for _, part := range [...]string{f.Mode.String(), " ", f.SHA256, " ", f.Path, "\x00"} {
			line = append(line, part...)
		}
		h.Write(line)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func sortFiles(files []File) { slices.SortFunc(files, byPath) }

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

// Sum returns the SHA-256 of data, in hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// SumFile returns the SHA-256 of a regular file, in hex.
func SumFile(path string) (string, error) {
	h := sha256.New()
	if _, err := safefs.Stream(path, func(piece []byte) error { _, err := h.Write(piece); return err }); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// ErrChanged means that a file changed after harness had read it or computed its checksum.
var ErrChanged = errors.New("changed while harness was running")

// StageCopy stages a copy of the file from as the next content of path,
// unless that file no longer has the given sum.
func StageCopy(path, from, sum string, mode fs.FileMode) error {
	f, _, err := safefs.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	h := sha256.New()
	if err := safefs.Stage(path, io.TeeReader(f, h), mode); err != nil {
		return err
	}
	if hex.EncodeToString(h.Sum(nil)) != sum {
		return errors.Join(fmt.Errorf("%s %w", from, ErrChanged), safefs.Unstage(path))
	}
	return nil
}
