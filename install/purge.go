package install

import (
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp/safefs"
)

// pluginData lists the folders in which a frontend keeps the data of the plugins
// that harness has installed into the selected roots, now or earlier.
func (m *Machine) pluginData(sel Selection) []string {
	roots, _ := m.removableRoots(sel)
	var folders []string
	for _, r := range roots {
		dataDir := r.Frontend.Facts().Plugins.DataDir
		if dataDir == "" {
			continue
		}
		userRoot := r.Root
		if r.Repo != "" {
			userRoot = r.Frontend.Root(m.Env)
		}
		stamps := m.readInstalled(r).stamps()
		history, _ := m.store().History(r.key())
		for _, record := range history {
			stamps = append(stamps, record.Stamps()...)
		}
		for _, st := range stamps {
			for _, name := range st.PluginData {
				folders = append(folders, filepath.Join(userRoot, dataDir, name))
			}
		}
	}
	slices.Sort(folders)
	return filter(slices.Compact(folders), exists)
}

// purgeRunTimeFiles removes what hooks have kept beside the selected roots' installs.
func (m *Machine) purgeRunTimeFiles(sel Selection) error {
	for _, folder := range m.pluginData(sel) {
		if err := safefs.RemoveBelow(filepath.Dir(folder), filepath.Base(folder)); err != nil {
			return err
		}
	}
	return m.purgeLogs(sel)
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

// KeepingState lists the installed roots that an uninstall of the selection leaves. While there
// is one, a purge keeps the state folder and the cache. The answer is the same before and after the apply.
func (m *Machine) KeepingState(sel Selection) []Place {
	removed, _ := m.removableRoots(sel)
	return m.remainingRoots(removed)
}

// remainingRoots lists the roots in the index whose folders exist, except the removed ones.
func (m *Machine) remainingRoots(removed []Root) (places []Place) {
	for _, r := range m.store().Roots() {
		isRemoved := slices.ContainsFunc(removed, func(other Root) bool { return r.Same(other.key()) })
		if exists(r.Path) && !isRemoved {
			places = append(places, Place{Frontend: r.Frontend, Root: r.Path, Project: r.Repo != ""})
		}
	}
	return places
}

// purgeHistory removes the history of the selected roots and, if no root is
// left, all state.
func (m *Machine) purgeHistory(sel Selection) error {
	roots, err := m.removableRoots(sel)
	if err != nil {
		return err
	}
	st := m.store()
	if len(m.remainingRoots(nil)) == 0 {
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
