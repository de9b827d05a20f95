package install

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// followRenames finds our entries again after the user has renamed a settings file to another
// name that the frontend accepts.
func (p *Plan) followRenames() {
	names := p.root.Frontend.Facts().SettingsFiles
	for _, old := range names {
		record, recorded := p.owned.settings[old]
		if !recorded || exists(p.root.abs(old)) {
			continue
		}
		for _, name := range names {
			_, taken := p.owned.settings[name]
			if taken || 2*len(p.root.findEntries(name, record.Entries)) <= len(record.Entries) {
				continue // a file with half of our entries or fewer is probably the user's own
			}
			delete(p.owned.settings, old)
			p.owned.settings[name] = record
			if p.wanted.isStamped && p.wanted.entries[old] != nil {
				p.wanted.entries[name] = p.wanted.entries[old]
				delete(p.wanted.entries, old)
			}
			break
		}
	}
}

// findEntries returns those of the entries that a settings file has, in the order given.
func (r Root) findEntries(rel string, entries []stamp.Entry) (found []stamp.Entry) {
	editor, path, _ := r.editor(rel)
	data, err := safefs.ReadFile(path, maxSettings)
	if err != nil {
		return nil
	}
	result, _ := editor.Merge(data, entries, stamp.Settings{}) // the plan's own merge reports a faulty file
	for _, c := range result.Changes {
		if c.Action == edit.Keep || c.Action == edit.Theirs {
			found = append(found, c.Entry)
		}
	}
	return found
}

// adoptEntries claims the deny rules and plugins that harness would install, in a root that has
// our registration but no stamp. That happens when settings are synced from another machine.
func (m *Machine) adoptEntries(p *Plan) {
	hasRecord := p.installed.stamp != nil || p.installed.pending != nil
	if hasRecord || p.command == Rollback || !p.isRegistered() {
		return
	}
	candidates := p.wanted.entries
	if p.command == Uninstall {
		w, _ := m.renderWanted(p.root, nil, renderOptions{}) // with a broken config, the built-in rules remain
		candidates = w.entries
	}
	builtin := m.builtinEntries(p.root)
	for _, rel := range p.root.Frontend.Facts().SettingsFiles {
		if len(p.shared.settings[rel]) > 0 {
			continue // the other root's stamp says what is ours
		}
		found := p.root.findEntries(rel, filter(slices.Concat(candidates[rel], builtin[rel]), isAdoptable))
		if len(found) == 0 {
			continue
		}
		record := stamp.Settings{Path: rel, Entries: found}
		for _, e := range found {
			for depth := range e.Path {
				record.Containers = append(record.Containers, stamp.Container{Path: e.Path[:depth+1]})
			}
		}
		p.owned.settings[rel] = edit.Union(p.owned.settings[rel], record)
		p.Notes = append(p.Notes, fmt.Sprintf(
			"%s already calls harness but has no stamp, so it may have been synced from another machine; "+
				"harness recognises %d of its entries there as its own",
			p.root.abs(rel), len(found)))
	}
}

// adoptFromOtherHome claims the entries of a project that another home has installed too, as when
// a container mounts the working tree. That stamp is not trusted, so only wanted entries count.
func (m *Machine) adoptFromOtherHome(p *Plan) {
	if !p.Project || len(p.installed.stamps()) > 0 {
		return
	}
	st, _ := m.stamps.Read(p.Root)
	if st == nil || p.root.tracked(stamp.Name) {
		return
	}
	for _, record := range st.Settings {
		wanted := entrySet(p.wanted.entries[record.Path])
		record.Entries = filter(record.Entries, func(e stamp.Entry) bool { return wanted[entryID(e)] })
		if len(record.Entries) > 0 {
			p.owned.settings[record.Path] = edit.Union(record, p.owned.settings[record.Path])
		}
	}
}

// isAdoptable leaves out settings such as the sandbox's, which the user may well have chosen too.
func isAdoptable(e stamp.Entry) bool {
	return slices.Contains([]string{stamp.NounDenyRule, stamp.NounPlugin, stamp.NounMarketplace}, e.Noun)
}

// isRegistered reports whether the root has an adapter or a handler that no other root accounts for.
func (p *Plan) isRegistered() bool {
	facts := p.root.Frontend.Facts()
	if slices.ContainsFunc(facts.Adapters, func(rel string) bool { return exists(p.root.abs(rel)) }) {
		return true
	}
	for _, rel := range facts.SettingsFiles {
		editor, path, _ := p.root.editor(rel)
		data, err := safefs.ReadFile(path, maxSettings)
		if err != nil || editor.IsOurs == nil {
			continue
		}
		if p.root.Repo != "" && p.root.tracked(rel) {
			continue // a project install never writes to a tracked file
		}
		// With nothing wanted, a merge removes just the handlers that are ours.
		if result, _ := editor.Merge(data, nil, stamp.Settings{}); len(result.Changes) > 0 {
			return true
		}
	}
	return false
}

// builtinEntries returns what the embedded bundle proposes by default, by settings file.
func (m *Machine) builtinEntries(r Root) map[string][]stamp.Entry {
	config, err := settings.Parse("", nil, true)
	if err != nil {
		return nil
	}
	set, err := bundle.Open(config, m.BundleEnv())
	if err != nil {
		return nil
	}
	rendered, err := set.Render(r.Target())
	if err != nil {
		return nil
	}
	adapter, _ := r.Frontend.Render(r.request(rendered.Table, rendered.Proposal))
	return map[string][]stamp.Entry{adapter.SettingsPath: adapter.Entries}
}
