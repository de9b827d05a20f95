package install

import (
	"path"
	"slices"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

func (m *Machine) planUninstall(p *Plan) {
	if p.past.stamp == nil && p.past.pending == nil {
		p.claimUnstamped()
	}
	if p.options.Purge {
		p.madeByHooks = m.Evidence(p.root).Made()
	}
	m.lead(p, goal{})
	for _, log := range m.configuredLogs(p.root) {
		for _, file := range filter(logFiles(log), func(file string) bool { return !holdsOnlyPrompts(file) }) {
			p.Notes = append(p.Notes, "the prompt log "+file+" is not harness's alone, so --purge leaves it")
		}
	}
	// Settings that hold nothing of ours are none of our business, broken or not.
	if p.past.stamp == nil && len(p.Files) == 0 && p.past.stampErr == nil && p.past.pendingErr == nil {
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
	s := survey{root: p.root, folders: map[string]folder{}, follows: func(string) bool { return false }}
	paths := []string{p.root.Layout.Binary(), p.root.Layout.Table(), p.root.Layout.Catalogue(), p.root.Layout.Ignore(), p.root.Layout.Scope()}
	paths = append(paths, facts.Adapters...)
	for _, f := range s.look(paths) {
		if f.file != nil && f.file.SHA256 != "" && !p.root.tracked(f.file.Path) {
			p.owned.files[f.file.Path] = []stamp.File{*f.file}
			p.owned.dirs[p.root.Layout.Folder()], p.owned.dirs[path.Dir(p.root.Layout.Binary())] = true, true
		}
	}
	if len(p.owned.files) > 0 {
		p.Notes = append(p.Notes, "there is no stamp, so the scripts, allow rules and settings that harness added cannot be told from yours, and stay")
	}
}

// Leftovers lists the history and the logs that an uninstall leaves, and a purge removes.
func (m *Machine) Leftovers(sel Selection) []string {
	paths := append(m.promptLogs(sel), m.pluginData(sel)...)
	if m.store().Exists() {
		paths = append([]string{m.StateDir()}, paths...)
	}
	if exists(m.cacheDir()) {
		paths = append(paths, m.cacheDir())
	}
	return paths
}

// purgeHistory removes the history of the selected roots and, if no root is
// left, all state.
func (m *Machine) purgeHistory(sel Selection) error {
	roots, err := m.removable(sel)
	if err != nil {
		return err
	}
	st := m.store()
	if !slices.ContainsFunc(st.Roots(), func(r store.Root) bool { return exists(r.Path) }) {
		if err := safefs.RemoveTree(m.cacheDir()); err != nil {
			return err
		}
		return st.Destroy()
	}
	for _, r := range roots {
		if err := st.Forget(r.key()); err != nil {
			return err
		}
	}
	return st.Prune(store.Limits{Applies: keptApplies, Bytes: keptBytes})
}
