package install

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// installedState is what the stamp, the journal and the history say is installed in a root.
type installedState struct {
	// onDisk is the root's stamp, if it has one that can be trusted.
	onDisk *stamp.Stamp
	// stamp is onDisk or, failing that, the history's copy of it.
	stamp *stamp.Stamp
	// stampErr says why the stamp on disk cannot be read.
	stampErr error
	// pending is the journal of an interrupted apply.
	pending    *store.Record
	pendingErr error
	// movedFrom is set if the root has moved. It is the old location, which the state folder still records.
	movedFrom *store.Root
	// otherHome is set if the root was installed from a different HOME, as when a container mounts it.
	otherHome string
	// configUnavailable is set if no config in this home can replace the one in otherHome.
	configUnavailable bool
}

// readInstalled reads a root's stamp and journal. If the stamp is missing or damaged, it
// falls back on the copy in the journal or the history.
func (m *Machine) readInstalled(r Root) installedState {
	var p installedState
	p.pending, p.pendingErr = m.store().Pending(r.key())
	m.readStamp(r, &p)
	if p.onDisk != nil {
		p.stampErr = r.validateStamp(p.onDisk)
		if p.stampErr != nil {
			p.onDisk = nil
		}
	}
	switch {
	case p.onDisk != nil:
		p.stamp = p.onDisk
	case p.pending != nil:
		if all := p.pending.Stamps(); len(all) > 0 {
			p.stamp = all[len(all)-1]
		}
	case p.stampErr != nil || exists(r.abs(r.Layout.Folder())):
		if history, _ := m.store().History(r.key()); len(history) > 0 {
			p.stamp = history[0].After
		}
	}
	m.followConfig(r, &p)
	return p
}

// validateStamp rejects a stamp that is for another frontend, or that claims files which harness never owns.
func (r Root) validateStamp(st *stamp.Stamp) error {
	fault := ""
	if st.Frontend != r.Name() {
		fault = fmt.Sprintf("it is for %q, not %s", st.Frontend, r.Name())
	}
	settingsFiles := r.Frontend.Facts().SettingsFiles
	for _, f := range st.Files {
		if slices.Contains(settingsFiles, f.Path) {
			fault = fmt.Sprintf("it lists the settings file %s as a file that harness owns", f.Path)
		}
	}
	for _, s := range st.Settings {
		if _, _, ok := r.editor(s.Path); !ok {
			fault = fmt.Sprintf("it names %s, which is not a settings file", s.Path)
		}
	}
	if fault == "" {
		return nil
	}
	return fmt.Errorf("the stamp %s cannot be used: %s", r.abs(stamp.Name), fault)
}

// stampReplaceable reports whether whatever is at the stamp's path can be backed up.
func (r Root) stampReplaceable() bool {
	at := (&scanner{root: r}).lookAt(stamp.Name)
	return at.file != nil && at.replaceable()
}

// stamps lists each stamp whose files may be on disk, oldest first.
func (p installedState) stamps() []*stamp.Stamp {
	switch {
	case p.pending != nil:
		return p.pending.Stamps()
	case p.stamp != nil:
		return []*stamp.Stamp{p.stamp}
	}
	return nil
}

// owned is everything that a root's stamps say harness has installed.
type owned struct {
	// files has every version of a file that we may have written, oldest first.
	files                   map[string][]stamp.File
	dirs, links, disposable map[string]bool
	above                   int
	settings                map[string]stamp.Settings
}

func (p installedState) owned() owned {
	o := owned{
		files: map[string][]stamp.File{}, settings: map[string]stamp.Settings{},
		dirs: map[string]bool{}, links: map[string]bool{}, disposable: map[string]bool{},
	}
	for _, st := range p.stamps() {
		for _, f := range st.Files {
			o.files[f.Path] = append(o.files[f.Path], f)
		}
		for _, dir := range st.Dirs {
			o.dirs[dir] = true
		}
		for _, link := range st.Links {
			o.links[link] = true
		}
		for _, dir := range st.Disposable {
			o.disposable[dir] = true
		}
		for _, s := range st.Settings {
			if earlier, ok := o.settings[s.Path]; ok {
				s = edit.Union(earlier, s)
			}
			o.settings[s.Path] = s
		}
		o.above = max(o.above, st.Above)
	}
	return o
}

// stamped returns what we wrote at a path: the version found there if it is
// one of ours, else the latest.
func (o owned) stamped(path string, found *stamp.File) *stamp.File {
	versions := o.files[path]
	for i := len(versions) - 1; i >= 0; i-- {
		if found != nil && versions[i].SHA256 == found.SHA256 {
			return &versions[i]
		}
	}
	if len(versions) == 0 {
		return nil
	}
	return &versions[len(versions)-1]
}
