package bundle

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/stamp"
)

// Marketplace names the marketplace that we generate. Claude Code remembers one
// folder for a name across all projects, so each project has a name of its own.
func (t Target) Marketplace() string {
	if t.Project || t.OwnMarketplace {
		return "harness-" + stamp.Sum([]byte(t.Root))[:8]
	}
	return "harness"
}

// dataName returns the folder that Claude Code gives the data of the plugin with an id.
func dataName(id string) string {
	return strings.Map(func(r rune) rune {
		if isASCIIAlphanumeric(r) || r == '_' {
			return r
		}
		return '-'
	}, id)
}

// marketplaceSetting returns the entry that tells the frontend where our marketplace is.
func (t Target) marketplaceSetting(env Env) (stamp.Entry, error) {
	// Claude Code expands the ~, so synced settings also work on another machine.
	folder := env.withTilde(filepath.Join(t.Root, t.Layout.Folder()))
	source, err := json.Marshal(map[string]any{"source": map[string]string{"source": "directory", "path": folder}})
	return stamp.Entry{
		Kind: stamp.Member, Path: []string{"extraKnownMarketplaces"}, Key: t.Marketplace(), Value: source,
		Noun: stamp.NounMarketplace, Label: t.Marketplace(),
	}, err
}

// marketplaceFile returns the file that makes our folder a marketplace of the plugins in it.
func (t Target) marketplaceFile(listings []any) (File, error) {
	list, err := stamp.JSON(map[string]any{
		"name": t.Marketplace(), "owner": map[string]string{"name": "harness"}, "plugins": listings,
	})
	return File{Path: t.Layout.Folder() + "/" + plugin.MarketplacePath, Mode: 0o644, Data: list}, err
}
