package install

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// sweptFolders returns the disposable folders whose bundle this plan upgrades or
// removes. What hooks have made in them, such as node_modules, goes with the old version.
func (p *Plan) sweptFolders() map[string]bool {
	swept := map[string]bool{}
	if len(p.owned.disposable) == 0 {
		return swept
	}
	differs := func(rel string) {
		if folder := bundleFolder(rel); p.owned.disposable[folder] {
			swept[folder] = true
		}
	}
	for rel, versions := range p.owned.files {
		want := p.goal.files[rel]
		if want == nil || slices.ContainsFunc(versions, func(f stamp.File) bool { return f.SHA256 != want.SHA256 }) {
			differs(rel)
		}
	}
	for rel := range p.goal.files {
		if p.owned.files[rel] == nil {
			differs(rel)
		}
	}
	return swept
}

// bundleFolder returns the folder of the bundle in which a path lies, or "".
func bundleFolder(rel string) string {
	rest, inOurs := strings.CutPrefix(rel, hooks.Folder+"/")
	name, _, inBundle := strings.Cut(rest, "/")
	if !inOurs || !inBundle {
		return ""
	}
	return rel[:len(hooks.Folder)+1+len(name)]
}

// isByProduct reports whether whatever is at a path goes with this plan, without a backup.
func (p *Plan) isByProduct(rel string) bool {
	return p.swept[bundleFolder(rel)] && p.owned.files[rel] == nil && !p.owned.dirs[rel]
}

// byProducts lists the outermost by-products on disk. It enters no link.
func (p *Plan) byProducts() []string {
	var found []string
	var search func(dir string)
	search = func(dir string) {
		entries, _ := os.ReadDir(p.root.abs(dir)) // what cannot be listed stays
		for _, entry := range entries {
			rel := path.Join(dir, entry.Name())
			if p.isByProduct(rel) {
				found = append(found, rel)
			} else if entry.IsDir() {
				search(rel)
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(p.swept)) {
		if p.folders[folder] == folderReal {
			search(folder)
		}
	}
	return found
}

func (p *Plan) noteByProducts() {
	const mostShown = 5
	found := p.byProducts()
	if len(found) == 0 {
		return
	}
	shown := slices.Clone(found[:min(len(found), mostShown)])
	if len(found) > mostShown {
		shown = append(shown, plural(len(found)-mostShown, "other"))
	}
	p.Notes = append(p.Notes, "also removes what hooks made at run time: "+list(shown))
}

// sweep removes the by-products. It is never undone, since the hooks make them again.
func (t *transaction) sweep() error {
	for _, rel := range t.byProducts() {
		if err := safefs.RemoveBelow(t.split(rel)); err != nil {
			return err
		}
	}
	return nil
}

// pluginData lists the folders in which a frontend keeps the data of the plugins
// that harness has installed into the selected roots, now or earlier.
func (m *Machine) pluginData(sel Selection) []string {
	roots, _ := m.removable(sel)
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
		stamps := m.recall(r).stamps()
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
