package claude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp"
)

// forVersion leaves out the handlers of the events that a version does not
// know, and says so. With one of them it might ignore the user's whole file.
func (f Frontend) forVersion(out frontend.Rendering, version string) frontend.Rendering {
	known := f.EventsIn(version)
	var kept []stamp.Entry
	var leftOut []string
	for _, e := range out.Entries {
		if e.Kind == stamp.Handler && !slices.Contains(known, e.Label) {
			leftOut = append(leftOut, e.Label)
		} else {
			kept = append(kept, e)
		}
	}
	out.Entries = kept
	if len(leftOut) > 0 {
		out.Notes = append(out.Notes, fmt.Sprintf(
			"no hook is registered for %s, which Claude Code %s does not know; upgrade it, then install again",
			strings.Join(leftOut, ", "), version))
	}
	return out
}
