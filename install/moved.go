package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/words"
)

// readStamp reads a root's stamp, if it can be trusted. A stamp that came with a clone could
// name any file of the repository. So a project's stamp is trusted only if this machine wrote
// it, either here or before the repository moved.
func (m *Machine) readStamp(r Root, p *installedState) {
	st, err := m.stamps.Read(r.Root)
	believed := m.store().Lists(r.key())
	if st != nil && !believed {
		var writtenFor store.Root
		writtenFor, believed = m.store().WroteLast(st)
		if believed && !exists(filepath.Join(writtenFor.Path, stamp.Name)) {
			p.movedFrom = &writtenFor
		}
	}
	if believed || r.Repo == "" {
		p.onDisk, p.stampErr = st, err
	}
}

// historyOf returns the applies to a root, newest first, also those from before it was moved.
func (m *Machine) historyOf(r Root, p installedState) ([]*store.Record, error) {
	if p.movedFrom == nil {
		return m.store().History(r.key())
	}
	history, err := m.store().History(*p.movedFrom)
	for _, record := range history {
		record.MoveTo(r.key())
	}
	return history, err
}

// followConfig finds the stamp's config again if it has moved with its repository, or if the
// root was installed from a different HOME.
func (m *Machine) followConfig(r Root, p *installedState) {
	if p.stamp == nil {
		return
	}
	st := *p.stamp
	if p.movedFrom != nil && st.Root == "" {
		st.Root = p.movedFrom.Path
	}
	p.stamp, p.otherHome = &st, m.otherHome(&st)
	config := &st.Sources.Config
	isNamed := m.Config != "" || m.Dir("HARNESS_CONFIG", "") != ""
	if isNamed || config.Shared || m.isUsableHere(*config, p.otherHome) {
		return
	}
	if moved, ok := rebase(config.Path, filepath.Dir(st.Root), r.Repo); ok && r.Repo != "" && exists(moved) {
		config.Path = moved
		return
	}
	if p.otherHome == "" {
		return
	}
	here := stamp.Source{Path: m.defaultConfig(), SHA256: config.SHA256, Optional: true}
	if moved, ok := rebase(config.Path, p.otherHome, m.Home); ok && !config.Optional && exists(moved) {
		here.Path, here.Optional = moved, false
	}
	if m.canReplaceConfig(r, here, st.Sources) {
		*config = here
	} else {
		p.configUnavailable = true
	}
}

// isUsableHere reports whether a stamp's config can be used at its recorded path. Another home's
// default config stays that home's even if we can read it, since its ~ means that home.
func (m *Machine) isUsableHere(config stamp.Source, otherHome string) bool {
	switch {
	case otherHome == "":
		return exists(config.Path)
	case config.Optional:
		return false
	}
	_, err := m.open(config)
	return err == nil
}

// otherHome returns the home from which a stamp was written, or "" if that is ours.
func (m *Machine) otherHome(st *stamp.Stamp) string {
	home := st.Home
	if home == "" { // the first release recorded none
		home, _ = strings.CutSuffix(st.Sources.Config.Path, "/.config/harness/config.toml")
	}
	isKnown := home != st.Sources.Config.Path
	if !isKnown || home == m.Home || sameFile(home, m.Home) {
		return ""
	}
	return home
}

// canReplaceConfig reports whether a config in this home can replace the one that a root was installed from.
func (m *Machine) canReplaceConfig(r Root, config stamp.Source, installed stamp.Sources) bool {
	set, err := m.open(config)
	switch {
	case err != nil:
		return false
	case set.Config.Source.SHA256 == installed.Config.SHA256:
		return true
	}
	return exists(config.Path) && len(droppedBundles(installed, set.Sources())) == 0 && keepsLimits(r, set)
}

// keepsLimits reports whether a config has each deny and ask policy that the user installed in a root.
func keepsLimits(r Root, set *bundle.Set) bool {
	installed, err := r.ReadTable()
	if err != nil {
		return true // there is nothing to lose
	}
	wanted := usersLimits(set.Table(r.Target(), set.Enabled))
	return isSubset(usersLimits(installed), wanted)
}

func usersLimits(table *hooks.Table) []string {
	for _, h := range table.Hooks {
		if h.Policies != nil && h.Policies.Owner == hooks.OwnerUser {
			return h.Policies.Limits
		}
	}
	return nil
}

func droppedBundles(installed stamp.Sources, now []stamp.Source) (names []string) {
	for _, b := range installed.Bundles {
		if !slices.ContainsFunc(now, func(other stamp.Source) bool { return other.Name == b.Name }) {
			names = append(names, b.Name)
		}
	}
	return names
}

// rebase moves a path from below one folder to below another.
func rebase(path, from, to string) (string, bool) {
	if !filepath.IsAbs(from) || !safefs.Within(from, path) {
		return "", false
	}
	return filepath.Join(to, path[len(from):]), true
}

// withoutConfig returns the wanted state of a root whose config is unavailable: everything
// stays as it was installed.
func withoutConfig(p installedState) wantedState {
	w := stampedState(p.stamp)
	why := fmt.Sprintf("this root was installed from the home %s, "+
		"whose config %s or its bundles are not available here",
		p.otherHome, p.stamp.Sources.Config.Path)
	w.notes = []string{why + ", so its hooks stay as they are; name a config with --config to change them"}
	w.cannotWrite = fmt.Errorf("%s, so its files cannot be repaired; "+
		"run harness install --apply there, or name a config here with --config", why)
	return w
}

// noteLostConfig notes which bundles are removed because the config that named them is gone.
func (p *Plan) noteLostConfig() {
	before := p.installed.stamp
	if before == nil || exists(before.Sources.Config.Path) {
		return
	}
	if dropped := droppedBundles(before.Sources, p.wanted.stamp.Sources.Bundles); len(dropped) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("the config %s cannot be found, so this removes %s, which it named",
			before.Sources.Config.Path, words.List(dropped)))
	}
}

// followMove updates the paths in a rollback's wanted state, if the root has moved since that apply.
func (w *wantedState) followMove(r Root) {
	if w.stamp == nil || w.stamp.Root == "" || w.stamp.Root == r.Root {
		return
	}
	handlers := map[string]json.RawMessage{}
	if c := w.files[r.Layout.Table()]; c != nil {
		var table hooks.Table
		data, _ := safefs.ReadFile(c.from, maxRead)
		_ = json.Unmarshal(data, &table) // a damaged table has no events
		adapter, _ := r.Frontend.Render(r.request(&table, nil))
		for _, e := range adapter.Entries {
			handlers[e.Label] = e.Value
		}
	}
	inJSON := func(path string) []byte {
		text, _ := stamp.JSON(path)
		return bytes.Trim(text, "\"\n")
	}
	for rel, entries := range w.entries {
		entries = slices.Clone(entries)
		for i, e := range entries {
			if e.Kind == stamp.Handler && handlers[e.Label] != nil {
				entries[i].Value = handlers[e.Label]
			} else {
				entries[i].Value = bytes.ReplaceAll(e.Value, inJSON(w.stamp.Root), inJSON(r.Root))
			}
		}
		w.entries[rel] = entries
	}
	w.stamp.Root = r.Root
}
