// Package stamp records what was installed in a root, and tells how the disk
// and the sources have drifted from it.
package stamp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookharness/harness/stamp/safefs"
)

// Name is the stamp's file name in a root.
const Name = ".harness-install.json"

// Format is the version of the stamp's format that this build writes.
const Format = 1

const maxSize = 64 << 20

// ErrNewer marks a stamp of a later format, which must never be rewritten.
var ErrNewer = errors.New("it was written by a newer harness")

// Stamp is the record of one installed root.
type Stamp struct {
	Format int `json:"format"`
	// Digest covers Files.
	Digest   string `json:"digest"`
	Frontend string `json:"frontend"`
	// Project marks a project install.
	Project bool `json:"project,omitempty"`
	// Root and Home are where the root and the user's home were. The first release wrote neither.
	Root    string  `json:"root,omitempty"`
	Home    string  `json:"home,omitempty"`
	Sources Sources `json:"sources"`
	// Held is the sources that the user rolled back from. While the sources
	// stay so, being behind them is no drift.
	Held  *Sources `json:"held,omitempty"`
	Files []File   `json:"files"`
	// Edits lists the files with changes of the user's that are merged, or were made on an older version.
	Edits []Edit `json:"edits,omitempty"`
	// Dirs lists the folders that we made in the root.
	Dirs []string `json:"directories,omitempty"`
	// Above counts the folders that we made from the root upwards.
	Above int `json:"above,omitempty"`
	// Links lists the user's own links to folders, directly in the root,
	// that we installed through.
	Links    []string   `json:"links,omitempty"`
	Settings []Settings `json:"settings,omitempty"`
	// Disposable lists the bundles' folders in which all that is not stamped was made by hooks.
	Disposable []string `json:"disposable,omitempty"`
	// PluginData names the folders that the frontend keeps for our plugins, which a purge removes.
	PluginData []string `json:"plugin_data,omitempty"`
	// Shares says what came from each bundle, by its name. The first release wrote none.
	Shares map[string]Share `json:"shares,omitempty"`
}

// Share is what one bundle has in a root, besides its own folder and its hooks.
// It serves only to show that bundle's next change: nothing is written or removed by it.
type Share struct {
	// Files leaves out those that only repeat another of the bundle's.
	Files []string `json:"files,omitempty"`
	// Proposal has the settings as the bundle proposed them, before any translation.
	Proposal []Entry `json:"proposal,omitempty"`
}

// Sources names what a root was rendered from.
type Sources struct {
	Config  Source   `json:"config"`
	Program Source   `json:"program"`
	Bundles []Source `json:"bundles"`
	// OldFrontend is the version of the frontend, if it lacked some events of the tested one.
	OldFrontend string `json:"old_frontend,omitempty"`
}

// Source is the config, a bundle or the program.
type Source struct {
	Name string `json:"name,omitempty"`
	// Path is a file, a folder or a URL. The embedded bundle has none.
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	// Commit is what a git source was pinned to.
	Commit string `json:"commit,omitempty"`
	// SHA256 changes when the source does. That of a config covers its
	// values, not its comments.
	SHA256 string `json:"sha256,omitempty"`
	// Optional marks the default config, which need not exist.
	Optional bool `json:"optional,omitempty"`
	// Shared marks a repository's config, which lies over the user's.
	Shared bool `json:"shared,omitempty"`
}

// Read returns the stamp of a root, or nil if it has none.
func Read(root string) (*Stamp, error) { return new(Reader).Read(root) }

// Reader reads stamps, and parses the same bytes only once: a command asks for
// a root's stamp several times, and it may list 50,000 files. Callers share
// the result and must not change it. The zero value is ready to use.
type Reader struct {
	mu    sync.Mutex
	data  []byte
	stamp *Stamp
}

// Read returns the stamp that a root has now, or nil if it has none.
func (r *Reader) Read(root string) (*Stamp, error) {
	path := filepath.Join(root, Name)
	data, err := safefs.ReadFile(path, maxSize)
	if safefs.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stamp != nil && bytes.Equal(data, r.data) {
		return r.stamp, nil
	}
	s, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("the stamp %s cannot be read: %w", path, err)
	}
	r.data, r.stamp = data, s
	return s, nil
}

func parse(data []byte) (*Stamp, error) {
	var s Stamp
	// A newer format may give other keys other types; Format is decoded all the same.
	err := json.Unmarshal(data, &s)
	switch {
	case s.Format > Format:
		return nil, fmt.Errorf("%w (format %d; this one knows %d)", ErrNewer, s.Format, Format)
	case err != nil:
		return nil, err
	}
	return &s, s.Validate()
}

// Validate checks that the stamp is whole, and names nothing outside its root.
func (s *Stamp) Validate() error {
	if s.Format != Format {
		return errors.New("it has no valid format")
	}
	paths := slices.Concat(s.Dirs, s.Links, s.Disposable, s.PluginData)
	for _, f := range s.Files {
		paths = append(paths, f.Path)
	}
	for _, e := range s.Edits {
		paths = append(paths, e.Path)
	}
	for _, f := range s.Settings {
		paths = append(paths, f.Path)
	}
	for _, path := range paths {
		if !fs.ValidPath(path) || path == "." || path == Name || strings.Contains(path, "\x00") {
			return fmt.Errorf("it names %q, which is no path of ours inside the root", path)
		}
	}
	if s.Digest != Digest(s.Files) {
		return errors.New("its digest does not match its list of files")
	}
	return nil
}

// Seal sorts the lists and sets the format and the digest.
func (s *Stamp) Seal() {
	sortFiles(s.Files)
	slices.Sort(s.Dirs)
	slices.Sort(s.Links)
	s.Dirs, s.Links = slices.Compact(s.Dirs), slices.Compact(s.Links)
	s.Format, s.Digest = Format, Digest(s.Files)
}

// Encode returns the bytes of the stamp's file.
func (s *Stamp) Encode() ([]byte, error) { return JSON(s) }

// JSON encodes a value as all our stored files are: indented, ending in a
// newline, with "&", "<" and ">" as they are.
func JSON(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(v)
	return buf.Bytes(), err
}
