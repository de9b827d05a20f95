// Package bundle reads bundles of hooks and settings, and renders them for a
// frontend as the config asks.
package bundle

import (
	"embed"
	"errors"
	"io/fs"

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

	manifest manifest
	proposal []stamp.Entry
}

// Builtin returns the embedded bundle.
func Builtin() (*Bundle, error) {
	files, err := fs.Sub(embedded, "builtin")
	if err != nil {
		return nil, err
	}
	return load(files, "builtin")
}

// load reads a bundle whose messages name the folder where.
func load(files fs.FS, where string) (*Bundle, error) {
	b := &Bundle{FS: files}
	text, err := fs.ReadFile(files, manifestName)
	if err != nil {
		return nil, err
	}
	file, err := tomlfile.Decode(where+"/"+manifestName, text, &b.manifest)
	if err != nil {
		return nil, err
	}
	b.Source = stamp.Source{Name: b.manifest.Name, Version: b.manifest.Version}
	text, err = fs.ReadFile(files, proposalName)
	if err == nil {
		b.proposal, err = settings.ParseProposal(where+"/"+proposalName, text)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return b, tomlfile.Join(file.Err(), err)
}

// HookNames lists the bundle's hooks, whether on or off.
func (b *Bundle) HookNames() []string {
	var names []string
	for _, h := range b.manifest.Hooks {
		names = append(names, h.Name)
	}
	return names
}
