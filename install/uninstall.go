package install

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

func (m *Machine) planUninstall(p *Plan) {
	if p.past.stamp == nil && p.past.pending == nil {
		p.claimUnstamped()
	}
	m.lead(p, goal{})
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
	paths := append([]string{hooks.BinaryPath, hooks.TablePath, hooks.CataloguePath, hooks.IgnorePath}, facts.Adapters...)
	for _, f := range s.look(paths) {
		if f.file != nil && f.file.SHA256 != "" && !p.root.tracked(f.file.Path) {
			p.owned.files[f.file.Path] = []stamp.File{*f.file}
			p.owned.dirs[hooks.Folder], p.owned.dirs[path.Dir(hooks.BinaryPath)] = true, true
		}
	}
	if len(p.owned.files) > 0 {
		p.Notes = append(p.Notes, "there is no stamp, so permission rules and scripts that harness added cannot be told from yours, and stay")
	}
}

// Leftovers lists the history and the logs that an uninstall leaves, and a purge removes.
func (m *Machine) Leftovers(sel Selection) []string {
	paths := m.promptLogs(sel)
	if m.store().Exists() {
		paths = append([]string{m.StateDir()}, paths...)
	}
	if exists(m.CacheDir()) {
		paths = append(paths, m.CacheDir())
	}
	return paths
}

// promptLogs lists the prompt logs in the selected roots.
func (m *Machine) promptLogs(sel Selection) []string {
	roots, _ := m.Candidates(sel)
	var paths []string
	for _, r := range roots {
		dir, name := filepath.Split(r.abs(hooks.PromptLogPath))
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if ok, _ := path.Match(name+".[0-9]", e.Name()); ok || e.Name() == name {
				paths = append(paths, dir+e.Name())
			}
		}
	}
	return paths
}

func (m *Machine) purgeLogs(sel Selection) error {
	for _, log := range m.promptLogs(sel) {
		logs := filepath.Dir(log)
		if err := safefs.Remove(logs, filepath.Base(log)); err != nil {
			return err
		}
		if err := safefs.RemoveDir(filepath.Dir(logs), filepath.Base(logs)); err != nil {
			return err
		}
	}
	return nil
}

// purgeHistory removes the history of the selected roots and, if no root is
// left, all state.
func (m *Machine) purgeHistory(sel Selection) error {
	roots, err := m.Candidates(sel)
	if err != nil {
		return err
	}
	st := m.store()
	if !slices.ContainsFunc(st.Roots(), func(r store.Root) bool { return exists(r.Path) }) {
		if err := safefs.RemoveTree(m.CacheDir()); err != nil {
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
