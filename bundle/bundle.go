// Package bundle reads bundles of hooks and settings, and renders them for a frontend as the config
// asks.
//
// [Open] reads all bundles of a config into a [Set], and [Set.Render] works out the files and settings
// that they need in one root. [Folder] reads a single bundle. [Subscriptions] adds, updates and
// removes the bundles of a config.
package bundle

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
)

// The files at the top of a bundle.
const (
	manifestName = "harness.toml"
	proposalName = "settings.proposal.json"
)

//go:embed builtin
var embedded embed.FS

// Bundle is one distribution of hooks.
type Bundle struct {
	// Source names the bundle and says where it came from.
	Source stamp.Source
	// FS holds its files.
	FS fs.FS

	format format
	// manifest is empty unless the format is ours.
	manifest manifest
	// file collects the problems of the manifest.
	file     *tomlfile.File
	proposal []stamp.Entry

	// dir is the folder on disk, and where is what messages call it.
	dir, where string
	// root is the top of the source or of the cached copy, and sub is the path from there to dir.
	root, sub string
	// files is in byte order of path. The embedded bundle installs none.
	files []file
	env   Env
}

// Builtin returns the embedded bundle.
func Builtin() (*Bundle, error) {
	files, err := fs.Sub(embedded, "builtin")
	if err != nil {
		return nil, err
	}
	b := &Bundle{FS: files, where: "builtin", format: ownFormat{}}
	text, err := fs.ReadFile(files, manifestName)
	if err != nil {
		return nil, err
	}
	b.file, err = tomlfile.DecodeTrusted(b.at(manifestName), text, &b.manifest)
	if err != nil {
		return nil, err
	}
	b.Source = stamp.Source{Name: b.manifest.Name}
	text, err = fs.ReadFile(files, proposalName)
	if err != nil {
		return nil, err
	}
	b.proposal, err = settings.ParseProposal(b.at(proposalName), text)
	return b, tomlfile.Join(b.file.Err(), err)
}

// Dir returns the folder that holds the bundle, or "" for the embedded one.
func (b *Bundle) Dir() string { return b.dir }

// key is the bundle's name as a file system that ignores case would see it.
func (b *Bundle) key() string { return strings.ToLower(b.Source.Name) }

// HookNames lists the bundle's hooks, whether on or off.
func (b *Bundle) HookNames() []string { return b.format.hookNames(b) }

// HasManifest reports whether the bundle has a harness.toml, and so can have cases.
func (b *Bundle) HasManifest() bool { return b.file != nil }
