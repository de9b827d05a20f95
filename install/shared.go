package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// sharing is what other installed roots own in the folders and settings files that a root
// shares with them, through a link or a common git folder. Anything that several roots own
// stays until the last of them is uninstalled.
type sharing struct {
	// All are keyed by paths relative to our own root.
	files    map[string][]sharedFile
	dirs     map[string]bool
	edits    map[string][]stamp.Edit
	settings map[string][]stamp.Settings
	// journals has the interrupted applies of the roots that share a top folder.
	journals map[string][]*store.Record
}

// sharedFile is a file as another root has stamped it.
type sharedFile struct {
	stamp.File
	root    Root
	sources stamp.Sources
}

// isBehind reports whether the other root follows the same config, but was installed from older sources.
func (f sharedFile) isBehind(now stamp.Sources) bool {
	return f.sources.Config.Path == now.Config.Path && len(changedSources(f.sources, now)) > 0
}

func (s sharing) isEmpty() bool { return len(s.files)+len(s.settings) == 0 }

// findSharing looks at each other installed root. It reads the stamp only of one that shares something.
func (m *Machine) findSharing(p *Plan) sharing {
	s := sharing{files: map[string][]sharedFile{}, dirs: map[string]bool{}, settings: map[string][]stamp.Settings{}}
	s.edits, s.journals = map[string][]stamp.Edit{}, map[string][]*store.Record{}
	tops, settingsFiles := p.topFolders(), p.settingsFiles()
	for _, other := range m.withInstalled([]Root{p.root})[1:] {
		// A project install follows no link out of its repository.
		isSameKind := (other.Repo == "") == (p.root.Repo == "")
		if !isSameKind {
			continue
		}
		read := sync.OnceValue(func() *stamp.Stamp {
			st, _ := stamp.Read(other.Root) // its own status reports a damaged one
			if st != nil && slices.Contains(p.removedRoots, other.Root) {
				return onlyHandlers(st)
			}
			return st
		})
		for _, top := range tops {
			if sameFile(p.root.abs(top), other.abs(top)) && read() != nil {
				s.addFolder(top, other, read())
				if journal, _ := m.store().Pending(other.key()); journal != nil {
					s.journals[top] = append(s.journals[top], journal)
				}
			}
		}
		for _, ours := range settingsFiles {
			_, ourPath, _ := p.root.editor(ours)
			for _, theirs := range append(slices.Clip(other.Frontend.Facts().SettingsFiles), excludePath) {
				if _, theirPath, ok := other.editor(theirs); ok && sameFile(ourPath, theirPath) && read() != nil {
					s.addSettings(ours, theirs, read())
				}
			}
		}
	}
	return s
}

// onlyHandlers reduces the stamp of a root that the same command uninstalls. That root no
// longer needs any shared file or entry, but its own plan must be the one to remove its
// handlers.
func onlyHandlers(st *stamp.Stamp) *stamp.Stamp {
	rest := &stamp.Stamp{}
	for _, record := range st.Settings {
		record.Entries = filter(record.Entries, func(e stamp.Entry) bool { return e.Kind == stamp.Handler })
		rest.Settings = append(rest.Settings, record)
	}
	return rest
}

// topFolders lists the folders directly in the root that hold wanted or stamped files.
func (p *Plan) topFolders() []string {
	tops := map[string]bool{}
	add := func(rel string) {
		if top, _, inFolder := strings.Cut(rel, "/"); inFolder {
			tops[top] = true
		}
	}
	for rel := range p.wanted.files {
		add(rel)
	}
	for rel := range p.owned.files {
		add(rel)
	}
	return slices.Sorted(maps.Keys(tops))
}

// settingsFiles lists the settings files that have, or are to have, entries of ours.
func (p *Plan) settingsFiles() []string { return keysOfBoth(p.wanted.entries, p.owned.settings) }

func (s sharing) addFolder(top string, other Root, st *stamp.Stamp) {
	for _, f := range st.Files {
		if strings.HasPrefix(f.Path, top+"/") {
			s.files[f.Path] = append(s.files[f.Path], sharedFile{f, other, st.Sources})
		}
	}
	for _, e := range st.Edits {
		if strings.HasPrefix(e.Path, top+"/") {
			s.edits[e.Path] = append(s.edits[e.Path], e)
		}
	}
	for _, dir := range st.Dirs {
		if strings.HasPrefix(dir, top+"/") {
			s.dirs[dir] = true
		}
	}
}

func (s sharing) addSettings(ours, theirs string, st *stamp.Stamp) {
	for _, record := range st.Settings {
		if record.Path == theirs {
			s.settings[ours] = append(s.settings[ours], record)
		}
	}
}

// shareFile decides about a path that another root owns too. It reports whether
// the file stays as it is. If not, it returns what counts as stamped there.
func (p *Plan) shareFile(f FileChange) (stamped *stamp.File, stays bool) {
	stamped = p.owned.stamped(f.Path, f.found.file)
	owners := p.shared.files[f.Path]
	if len(owners) == 0 || f.found.file == nil {
		return stamped, false
	}
	if f.want == nil {
		return stamped, true
	}
	i := slices.IndexFunc(owners, func(o sharedFile) bool { return o.SHA256 == f.found.file.SHA256 })
	if i < 0 || f.want.SHA256 == f.found.file.SHA256 {
		return stamped, false
	}
	// The roots want different contents. Unless the other one is merely behind,
	// replacing its version would make each root's remedy undo the other's.
	owner := owners[i]
	if p.command == Rollback || owner.isBehind(p.wanted.stamp.Sources) {
		return &owner.File, false
	}
	if f.Path == p.root.Layout.Table() {
		p.checkSharedTable(owner.root)
	}
	p.wanted.acceptAsIs(f.Path, &owner.File, owner.SHA256)
	top, _, _ := strings.Cut(f.Path, "/")
	note := fmt.Sprintf("%s is shared with %s; where the two need different versions of a file, that root's is kept",
		top, owner.root.Root)
	if !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
	return stamped, true
}

// checkSharedTable refuses to run by another root's table, if that lacks a hook of the user's.
func (p *Plan) checkSharedTable(owner Root) {
	theirs, err := p.root.ReadTable()
	if err != nil || p.wanted.table == nil {
		return
	}
	for _, h := range p.wanted.table.Hooks {
		isUsers := h.Run != hooks.RunBuiltin || h.Policies != nil
		isSame := func(other hooks.Hook) bool {
			return other.Name == h.Name && reflect.DeepEqual(other.Policies, h.Policies)
		}
		if isUsers && !slices.ContainsFunc(theirs.Hooks, isSame) {
			p.problems = append(p.problems, fmt.Errorf(
				"%s is shared with %s, whose list of hooks lacks %s, so that would not run; "+
					"give each root a folder of its own", p.root.abs(p.root.Layout.Folder()), owner.Root, h.Name))
			return
		}
	}
}

// share makes a merge respect the other roots that have entries in its file.
// What they own is never removed, and what we want of it becomes ours too.
func (s *settingsChange) share(others []stamp.Settings) {
	if len(others) == 0 {
		return
	}
	wanted, theirs := entrySet(s.want), map[string]bool{}
	commands := map[string]bool{}
	for _, other := range others {
		maps.Copy(theirs, entrySet(other.Entries))
		for _, e := range other.Entries {
			if e.Kind == stamp.Handler {
				commands[commandOf(e)] = true
			}
		}
		other.Entries = filter(other.Entries, func(e stamp.Entry) bool { return wanted[entryID(e)] })
		other.Path = s.had.Path
		s.sharedContainers = append(s.sharedContainers, other.Containers...)
		s.had = edit.Union(other, s.had)
	}
	s.had.Entries = filter(s.had.Entries, func(e stamp.Entry) bool { return wanted[entryID(e)] || !theirs[entryID(e)] })
	if isOurs := s.editor.IsOurs; isOurs != nil {
		s.editor.IsOurs = func(command string) bool { return isOurs(command) && !commands[command] }
	}
}

// record is what the stamp must know of the file. It also has the containers that
// another root made around our entries, since we may be the last to leave them.
func (s *settingsChange) record() stamp.Settings {
	record := s.result.Record
	for _, c := range s.sharedContainers {
		holds := func(e stamp.Entry) bool { return slices.Equal(c.Path, e.Path[:min(len(c.Path), len(e.Path))]) }
		if slices.ContainsFunc(record.Entries, holds) {
			record = edit.Union(stamp.Settings{Containers: []stamp.Container{c}}, record)
		}
	}
	return record
}

func entrySet(entries []stamp.Entry) map[string]bool {
	set := make(map[string]bool, len(entries))
	for _, e := range entries {
		set[entryID(e)] = true
	}
	return set
}

// entryID is the same for entries with one value at one path, however that value was indented.
func entryID(e stamp.Entry) string {
	id := bytes.NewBufferString(strings.Join(e.Path, "\x00") + "\x00" + e.Key + "\x00")
	_ = json.Compact(id, e.Value) // the editor ignores an entry that is not JSON
	return id.String()
}

func commandOf(handler stamp.Entry) string {
	var value struct{ Command string }
	_ = json.Unmarshal(handler.Value, &value)
	return value.Command
}

// replan plans a root again if it shares anything, since the apply to an earlier root may have changed that.
func (m *Machine) replan(p *Plan) (*Plan, error) {
	if p.shared.isEmpty() && m.findSharing(p).isEmpty() {
		return p, nil
	}
	fresh := m.newPlan(p.root, p.command, p.options, m.readInstalled(p.root))
	fresh.undoes, fresh.diskFull, fresh.forProject = p.undoes, p.diskFull, p.forProject
	fresh.isRefit = p.isRefit
	m.planCommand(fresh)
	return fresh, joinBlockers(errors.Join(fresh.problems...), fresh)
}
