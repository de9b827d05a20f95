package copilot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// Copilot CLI loads the plugins that a project enables for Claude Code. This file
// keeps it from running the hooks of a plugin that harness runs for it too.

const pluginsKey = "enabledPlugins"

// pluginSwitches turns off, for Copilot CLI only, the plugins that a project install enables for
// Claude Code. An install from a repository's config never enables a plugin that has hooks, so it
// needs none.
func pluginSwitches(req frontend.Request) (entries []stamp.Entry) {
	if req.Repo == "" || req.Table.Repository {
		return nil
	}
	if req.Tracked != nil && req.Tracked(localSettings) {
		return nil // doctor reports a plugin that then runs twice
	}
	claudeTarget := bundle.Target{Project: true, Root: filepath.Join(req.Repo, claudeDir)}
	for _, plugin := range pluginsRunBy(req.Table) {
		entries = append(entries, stamp.Entry{
			Kind: stamp.Member, Path: []string{pluginsKey}, Key: plugin + "@" + claudeTarget.Marketplace(),
			Value: []byte("false"), Noun: stamp.NounSetting, Label: "do not also load Claude Code's copy of " + plugin,
		})
	}
	return entries
}

func pluginsRunBy(table *hooks.Table) (plugins []string) {
	for _, h := range table.Hooks {
		if h.Handler != nil && !slices.Contains(plugins, h.Handler.Plugin) {
			plugins = append(plugins, h.Handler.Plugin)
		}
	}
	return plugins
}

// duplicatedPlugins finds the plugins of a root that a project's settings enable as well.
func duplicatedPlugins(site frontend.Site) (findings []frontend.Finding) {
	table, err := site.ReadTable()
	if err != nil {
		return nil
	}
	ours, top := pluginsRunBy(table), projectTop(site)
	isDecided := map[string]bool{}
	for _, path := range projectSettings(top) {
		for _, member := range conf.Members(readSetting(path, pluginsKey)) {
			id := member.Key
			plugin, _, _ := strings.Cut(id, "@")
			isOn := !isDecided[id] && string(member.Value) == "true"
			isDecided[id] = true
			if isOn && slices.Contains(ours, plugin) {
				findings = append(findings, frontend.Finding{
					Code:    "plugin-duplicated",
					Problem: fmt.Sprintf("%s also loads %s through %s, so its hooks run twice", title, id, path),
					Fix: fmt.Sprintf("set %q to false under %s in %s",
						id, pluginsKey, filepath.Join(top, projectDir, localSettings)),
				})
			}
		}
	}
	return findings
}
