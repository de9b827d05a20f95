package install

import (
	"cmp"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// noteTrust notes what the user must approve in the frontend after an apply. Harness never
// gives that consent for them.
func (p *Plan) noteTrust() {
	can := p.root.Frontend.Facts().Can
	step := can.Trust
	if p.Project {
		step = cmp.Or(can.ProjectTrust, can.Trust)
	}
	if step != "" && p.writesRegistration() {
		p.Notes = append(p.Notes, step)
	}
	noter, ok := p.root.Frontend.(frontend.EditNoter)
	for _, s := range p.settings {
		if ok && s.acts() && s.had.Path != excludePath {
			p.Notes = append(p.Notes, noter.NoteEdit(s.path, s.old, s.result.Data)...)
		}
	}
}

// writesRegistration reports whether a plan adds or changes what makes the frontend call harness.
func (p *Plan) writesRegistration() bool {
	writesHandler := func(c edit.Change) bool {
		writes := c.Action == edit.Add || c.Action == edit.Update || c.Action == edit.Restore
		return writes && c.Entry.Kind == stamp.Handler
	}
	for _, s := range p.settings {
		if slices.ContainsFunc(s.result.Changes, writesHandler) {
			return true
		}
	}
	adapters := p.root.Frontend.Facts().Adapters
	return slices.ContainsFunc(p.Files, func(f FileChange) bool {
		return f.writes() && slices.Contains(adapters, f.Path)
	})
}
