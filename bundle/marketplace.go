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
	if t.Project {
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

// addMarketplace makes our folder a marketplace of the plugins in it, and names it in the settings.
func (r *Rendered) addMarketplace(env Env, t Target, listings []any) error {
	type object = map[string]any
	name := t.Marketplace()
	list, err := stamp.JSON(object{"name": name, "owner": object{"name": "harness"}, "plugins": listings})
	if err != nil {
		return err
	}
	// Claude Code expands the ~, so synced settings also work on another machine.
	folder := env.withTilde(filepath.Join(t.Root, t.Layout.Folder()))
	source, err := json.Marshal(object{"source": object{"source": "directory", "path": folder}})
	if err != nil {
		return err
	}
	r.Files = append(r.Files, File{Path: t.Layout.Folder() + "/" + plugin.MarketplacePath, Mode: 0o644, Data: list})
	r.Proposal = append(r.Proposal, stamp.Entry{
		Kind: stamp.Member, Path: []string{"extraKnownMarketplaces"}, Key: name, Value: source,
		Noun: stamp.NounMarketplace, Label: name,
	})
	return nil
}
