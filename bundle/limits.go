package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// scriptNotes says where a script hook gets less on the target than its manifest
// asks for: an event that the frontend lacks, or a shorter time.
func (s *Set) scriptNotes(t Target) (notes []string) {
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Hooks {
			if spec.Run == hooks.RunBuiltin || !s.Enabled(spec.Name) || !spec.Frontends.covers(t.Frontend) {
				continue
			}
			lost := slices.DeleteFunc(slices.Clone(spec.On), func(e string) bool { return slices.Contains(t.Events, e) })
			if len(lost) > 0 {
				notes = append(notes, fmt.Sprintf("%s does not run on %s: this frontend has no such event", spec.Name, strings.Join(lost, ", ")))
			}
			if limit := t.MaxDeadline.Seconds(); limit > 0 && spec.Timeout > limit && len(lost) < len(spec.On) {
				notes = append(notes, fmt.Sprintf("%s gets %v s, not %v: this frontend waits no longer", spec.Name, limit, spec.Timeout))
			}
		}
	}
	return notes
}
