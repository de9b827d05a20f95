package claude

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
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
