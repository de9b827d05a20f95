package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// scriptNotes says where a script hook gets less on the target than its manifest
// asks for: an event that the frontend lacks, or a shorter time.
func (s *Set) scriptNotes(b *Bundle, t Target) (notes []string) {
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
	return notes
}

// leftOutNote sums up in one note what the bundles have and the frontend cannot carry.
func leftOutNote(all []Contents) []string {
	var clauses []string
	for _, c := range all {
		var kinds []string
		for _, part := range c.LeftOut {
			if !slices.Contains(kinds, part.Kind) {
				kinds = append(kinds, part.Kind)
			}
		}
		if len(kinds) > 0 {
			clauses = append(clauses, fmt.Sprintf("%s (%s)", c.Bundle, strings.Join(kinds, ", ")))
		}
	}
	if len(clauses) == 0 {
		return nil
	}
	return []string{"this frontend cannot carry parts of " + strings.Join(clauses, ", ") + "; --json lists each"}
}
