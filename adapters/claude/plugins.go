package claude

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

const enabledPlugins = "enabledPlugins"

// duplicatePluginNotes returns a note for each of our plugins that the user has also enabled from
// another marketplace.
func duplicatePluginNotes(req frontend.Request) (notes []string) {
	var ours []string
	for _, e := range req.Proposal {
		if slices.Equal(e.Path, []string{enabledPlugins}) {
			ours = append(ours, e.Key)
		}
	}
	if len(ours) == 0 {
		return nil
	}
	enabled := object{}
	for _, l := range ownLevels(req.Site) {
		values, _ := readSettings(l.path) // Claude Code ignores a faulty file too
		plugins, _ := values[enabledPlugins].(object)
		maps.Copy(enabled, plugins)
	}
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		name, marketplace, _ := strings.Cut(id, "@")
		isDuplicate := slices.ContainsFunc(ours, func(our string) bool {
			return our != id && strings.HasPrefix(our, name+"@")
		})
		if isDuplicate && enabled[id] == true && !strings.HasPrefix(marketplace+"-", "harness-") {
			notes = append(notes, fmt.Sprintf("%s is also installed through Claude Code, as %s. "+
				"Its hooks run once, from the copy that comes first in enabledPlugins; "+
				"to keep only the pinned one, run: claude plugin disable %[2]s", name, id))
		}
	}
	return notes
}

// disabledPlugins finds the root's plugins that have hooks, and that the settings of a session turn off.
func disabledPlugins(site frontend.Site, levels []level) (findings []frontend.Finding) {
	for _, id := range pluginsWithHooks(site) {
		for _, l := range slices.Backward(levels) {
			plugins, _ := l.values[enabledPlugins].(object)
			value, isSet := plugins[id]
			if !isSet || l.overridden {
				continue
			}
			if value == false {
				findings = append(findings, frontend.Finding{
					Code:    "plugin-disabled",
					Problem: fmt.Sprintf("%s turns off the plugin %s, so its hooks do not run", l.path, id),
					Fix:     l.fixByRemoving(fmt.Sprintf("%q", id)),
				})
			}
			break
		}
	}
	return findings
}

// pluginsWithHooks returns the ids of the root's plugins whose hooks Claude Code runs itself.
func pluginsWithHooks(site frontend.Site) (ids []string) {
	table, err := site.ReadTable()
	if err != nil {
		return nil // the status reports that
	}
	marketplace, _ := safefs.ReadFile(marketplacePath(site), maxKnown)
	for _, plugin := range conf.Items(conf.Get(marketplace, "plugins")) {
		folder := path.Base(conf.Text(conf.Get(plugin, "source")))
		hasHooks := func(b hooks.Bundle) bool { return b.Name == folder && len(b.Native) > 0 }
		if slices.ContainsFunc(table.Bundles, hasHooks) {
			ids = append(ids, conf.Text(conf.Get(plugin, "name"))+"@"+conf.Text(conf.Get(marketplace, "name")))
		}
	}
	return ids
}

func marketplacePath(site frontend.Site) string {
	return filepath.Join(site.Root, hooks.Folder, ".claude-plugin", "marketplace.json")
}
