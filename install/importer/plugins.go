package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// Plugin is one that Claude Code has installed, or that its settings name.
type Plugin struct {
	// ID is NAME@MARKETPLACE.
	ID string `json:"id"`
	// Enabled says whether the settings that were read turn it on.
	Enabled bool `json:"enabled"`
	// Command adds it as a bundle. If there is none, Reason says why.
	Command string `json:"command,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// pluginSettings is what a settings file says of plugins.
type pluginSettings struct {
	// A value of EnabledPlugins is a switch, or a list of versions.
	EnabledPlugins         map[string]any
	ExtraKnownMarketplaces map[string]marketplace
}

// plugins lists those of the root, but for harness's own. A project has those that were installed for it.
func (im *importer) plugins(files []settingsFile) []Plugin {
	userRoot := im.root.Root
	if im.root.Repo != "" {
		userRoot = im.root.Frontend.Root(im.m.Env)
	}
	enabled := map[string]bool{}
	for _, id := range im.installedPlugins(userRoot) {
		enabled[id] = false
	}
	markets := map[string]marketplace{}
	for _, file := range files {
		var said pluginSettings
		im.decode(file.editor.Name, file.data, &said)
		maps.Copy(markets, said.ExtraKnownMarketplaces)
		for id, value := range said.EnabledPlugins {
			enabled[id] = value != false
		}
	}
	// What Claude Code has recorded is where it did get a marketplace from.
	var known map[string]marketplace
	im.readRecord(filepath.Join(userRoot, "plugins", "known_marketplaces.json"), &known)
	maps.Copy(markets, known)

	// Two bundles cannot share a name, so a plugin that is on has the first claim to it.
	ids := slices.Sorted(maps.Keys(enabled))
	on := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !enabled[id] })
	off := slices.DeleteFunc(ids, func(id string) bool { return enabled[id] })
	plugins, holders := []Plugin{}, map[string]string{}
	for _, id := range slices.Concat(on, off) {
		name, marketName, _ := strings.Cut(id, "@")
		market := markets[marketName]
		if market.isOurs(marketName) {
			continue
		}
		command, err := market.addCommand(name, cmp.Or(im.root.Repo, im.root.Root))
		if holder := holders[strings.ToLower(name)]; err == nil && holder != "" {
			err = fmt.Errorf("%s has the same name, and two bundles cannot share one", holder)
		}
		if err != nil {
			plugins = append(plugins, Plugin{ID: id, Enabled: enabled[id], Reason: err.Error()})
			continue
		}
		holders[strings.ToLower(name)] = id
		plugins = append(plugins, Plugin{ID: id, Enabled: enabled[id], Command: command})
	}
	return plugins
}

// installedPlugins returns the ids in Claude Code's record of installs.
func (im *importer) installedPlugins(userRoot string) (ids []string) {
	var record struct{ Plugins map[string]json.RawMessage }
	im.readRecord(filepath.Join(userRoot, "plugins", "installed_plugins.json"), &record)
	type install struct{ ProjectPath string }
	isHere := func(i install) bool {
		return i.ProjectPath != "" && safefs.Resolve(i.ProjectPath) == safefs.Resolve(im.root.Repo)
	}
	for id, value := range record.Plugins {
		var installs []install
		_ = json.Unmarshal(value, &installs) // the first format had one object, and no projects
		if im.root.Repo == "" || slices.ContainsFunc(installs, isHere) {
			ids = append(ids, id)
		}
	}
	return ids
}

// readRecord decodes a file of Claude Code's, if it exists.
func (im *importer) readRecord(path string, into any) {
	data, err := safefs.ReadFile(path, tomlfile.MaxSize)
	switch {
	case err == nil:
		im.decode(im.m.Abbreviate(path), data, into)
	case !safefs.Absent(err):
		im.note("the list of plugins may be incomplete: %v", err)
	}
}

// decode takes what it can. A fault in what is said of plugins does not stop the import of hooks.
func (im *importer) decode(name string, data []byte, into any) {
	err := json.Unmarshal(data, into)
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); misshapen {
		err = errors.New("it is not in the shape that Claude Code reads")
	}
	if err != nil {
		im.note("the list of plugins may be incomplete: %s: %v", name, err)
	}
}
