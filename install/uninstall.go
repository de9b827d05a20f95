package install

import (
	"path"

	"github.com/hookharness/harness/stamp"
)

func (m *Machine) planUninstall(p *Plan) {
	if p.installed.stamp == nil && p.installed.pending == nil {
		p.claimUnstamped()
	}
	if p.options.Purge {
		p.madeByHooks = m.Evidence(p.root).Made()
	}
	m.fillPlan(p, wantedState{})
	for _, log := range m.configuredLogs(p.root) {
		for _, file := range filter(logFiles(log), func(file string) bool { return !holdsOnlyPrompts(file) }) {
			p.Notes = append(p.Notes,
				"the prompt log "+file+" has content that harness did not write, so --purge leaves it")
		}
	}
	// If nothing of ours is in the root, a broken settings file is no reason to fail.
	hasNoRecord := p.installed.stamp == nil && p.installed.stampErr == nil && p.installed.pendingErr == nil
	if hasNoRecord && len(p.Files) == 0 {
		p.problems = nil
	}
}

// claimUnstamped finds what is ours in a root with no record: handlers, by
// their command, and files under names that only harness uses.
func (p *Plan) claimUnstamped() {
	facts := p.root.Frontend.Facts()
	for _, rel := range facts.SettingsFiles {
		if editor, path, ok := p.root.editor(rel); ok && editor.IsOurs != nil && exists(path) {
			p.owned.settings[rel] = stamp.Settings{Path: rel}
		}
	}
	s := scanner{root: p.root, folders: map[string]folder{}, follows: func(string) bool { return false }}
	l := p.root.Layout
	paths := append([]string{l.Binary(), l.Table(), l.Catalogue(), l.Ignore(), l.Scope()}, facts.Adapters...)
	for _, f := range s.look(paths) {
		if f.file != nil && f.file.SHA256 != "" && !p.root.tracked(f.file.Path) {
			p.owned.files[f.file.Path] = []stamp.File{*f.file}
			p.owned.dirs[l.Folder()], p.owned.dirs[path.Dir(l.Binary())] = true, true
		}
	}
	if len(p.owned.files) > 0 {
		p.Notes = append(p.Notes, "there is no stamp, so the scripts, allow rules and settings that harness added "+
			"cannot be told apart from yours, and are kept")
	}
}
