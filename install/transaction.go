package install

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// transaction applies one plan. Every step that needs disk space comes before the first
// rename. A failure undoes the steps so far. If the process is killed, the journal remains,
// and tells the next plan that files of either state may be on disk.
type transaction struct {
	*Plan
	progress func(done, total int)
	record   *store.Record
	// stampFile is the stamp as it was found.
	stampFile FileChange
	// undo reverses the steps so far, last first.
	undo    []func() error
	machine *Machine
	// admitCalls is set while calls that run programs are held up.
	admitCalls func()
}

func (m *Machine) transact(p *Plan, id int) error {
	if p.installed.movedFrom != nil {
		if err := m.store().Move(*p.installed.movedFrom, p.root.key()); err != nil {
			return err
		}
	}
	if !p.changesContent() && p.installed.pending == nil && !p.changesStamp() {
		if err := p.keepBases(); err != nil {
			return err
		}
		return m.store().SetListed(p.root.key(), p.wanted.stamp != nil)
	}
	t := &transaction{Plan: p, machine: m, progress: m.Progress, record: p.newRecord(id)}
	defer t.letHooksRun()
	// Files are written before the settings entries that name them, and removed after those.
	// The stamp is last, so that it never lists what an interrupted run did not finish.
	for _, step := range []func() error{
		t.begin, t.keepBases, t.waitBeforeClearing, t.sweep, t.makeRoom, t.stage, t.waitForHooks,
		t.putFiles, t.putSettings, t.removeFiles, t.sweepRest, t.putStamp, t.removeDirs, t.end,
	} {
		if err := step(); err != nil {
			return t.abort(err)
		}
	}
	return nil
}

// newRecord starts the record of an apply, taking over an interrupted one.
func (p *Plan) newRecord(id int) *store.Record {
	r := &store.Record{
		ID: id, Time: time.Now().UTC().Truncate(time.Second), Command: string(p.command), Summary: p.Summary,
		Root: p.root.key(), Before: p.installed.stamp, After: p.nextStamp(),
	}
	if p.undoes != nil {
		r.Undoes = p.undoes.ID
	}
	if p.isRefit {
		r.ForProject = p.forProject.root.Repo
	}
	if pending := p.installed.pending; pending != nil {
		r.Before = pending.Before
		r.Replaced, r.Attempts = slices.Clone(pending.Replaced), slices.Clone(pending.Attempts)
		if pending.After != nil {
			r.Attempts = append(r.Attempts, pending.After)
		}
	}
	return r
}

// begin backs up what will be replaced, and writes the journal.
func (t *transaction) begin() error {
	s := scanner{root: t.root}
	t.stampFile = FileChange{Path: stamp.Name, found: s.lookAt(stamp.Name), Action: Update}
	if t.installed.onDisk == nil {
		t.stampFile.State = stamp.Unreadable
	}
	sources := map[string]string{}
	for _, f := range append(filter(t.Files, FileChange.acts), t.stampFile) {
		if f.found.file == nil {
			continue
		}
		if !f.found.replaceable() {
			return fmt.Errorf("%s cannot be backed up; move it away", t.root.abs(f.Path))
		}
		b := store.Backup{File: *f.found.file, Owner: store.Ours, Link: f.found.link}
		if f.State.Theirs() && f.Path != t.root.Layout.Binary() || f.State == stamp.Unreadable {
			b.Owner = store.Theirs
		}
		if t.diskFull && b.Owner == store.Ours {
			continue
		}
		t.record.Replaced = append(t.record.Replaced, b)
		if b.Link == "" {
			sources[b.SHA256] = t.root.abs(f.Path)
		}
	}
	if err := t.store.Keep(sources); err != nil {
		return err
	}
	for _, s := range filter(t.settings, (*settingsChange).acts) {
		if err := t.backUpSettings(s); err != nil {
			return err
		}
	}
	t.onAbort(func() error {
		if t.installed.pending != nil {
			return t.store.Journal(t.installed.pending)
		}
		return t.store.Abandon(t.record)
	})
	if err := t.store.Journal(t.record); err != nil {
		return err
	}
	return t.setListed(t.listed || t.wanted.stamp != nil)
}

func (t *transaction) setListed(listed bool) error {
	t.onAbort(func() error { return t.store.SetListed(t.root.key(), t.listed) })
	return t.store.SetListed(t.root.key(), listed)
}

// makeRoom clears away old temp files and obstacles, and makes the folders.
func (t *transaction) makeRoom() error {
	if t.installed.pending != nil {
		if err := t.unstageAll(); err != nil {
			return err
		}
	}
	for _, f := range filter(t.Files, func(f FileChange) bool { return f.removeFirst && f.Action == Remove }) {
		if err := t.remove(f); err != nil {
			return err
		}
	}
	isInTheWay := func(dir string) bool { return t.wanted.files[dir] != nil || t.belowWantedFile(dir) }
	if err := t.removeOwnDirs(isInTheWay); err != nil {
		return err
	}
	dirs := slices.Sorted(maps.Keys(t.neededDirs()))
	for i, dir := range dirs {
		dirs[i] = t.root.abs(dir)
	}
	if t.wanted.stamp != nil {
		dirs = append(dirs, t.Root)
	}
	for _, s := range filter(t.settings, (*settingsChange).acts) {
		dirs = append(dirs, filepath.Dir(s.target))
	}
	for _, dir := range dirs {
		for _, missing := range missingAbove(dir) {
			if err := safefs.Mkdir(missing, safefs.Masked(0o755)); err != nil {
				return err
			}
			t.onAbort(func() error { return safefs.RemoveDir(filepath.Dir(missing), filepath.Base(missing)) })
		}
	}
	return nil
}

// unstageAll removes whatever this apply, or one that it took over, has staged.
func (t *transaction) unstageAll() error {
	err := safefs.Unstage(t.root.abs(stamp.Name))
	paths := slices.AppendSeq(slices.Collect(maps.Keys(t.wanted.files)), maps.Keys(t.owned.files))
	for _, b := range t.record.Replaced {
		paths = append(paths, b.Path)
	}
	for _, rel := range paths {
		dir := t.folders[filepath.Dir(rel)]
		isReachable := dir != folderBlocked && dir != folderBehind
		if isReachable || t.wanted.files[rel] != nil {
			err = errors.Join(err, safefs.Unstage(t.root.abs(rel)))
		}
	}
	for _, s := range t.settings {
		err = errors.Join(err, safefs.Unstage(s.target))
	}
	return err
}

// stage writes each new file under a temporary name beside its destination, and flushes them together.
func (t *transaction) stage() error {
	t.onAbort(t.unstageAll)
	files := filter(t.Files, FileChange.writes)
	temps, errs := make([]string, len(files)), make([]error, len(files))
	var done atomic.Int64
	parallel.For(len(files), func(i int) {
		path := t.root.abs(files[i].Path)
		temps[i], errs[i] = safefs.TempName(path), t.stageFile(files[i], path)
		if t.progress != nil {
			t.progress(int(done.Add(1)), len(files))
		}
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	for _, s := range filter(t.settings, func(s *settingsChange) bool { return s.acts() && s.result.Data != nil }) {
		if err := s.stage(); err != nil {
			return err
		}
		temps = append(temps, safefs.TempName(s.target))
	}
	if t.record.After != nil {
		if err := t.stageStamp(); err != nil {
			return err
		}
		temps = append(temps, safefs.TempName(t.root.abs(stamp.Name)))
	}
	return safefs.Sync(temps...)
}

// stageFile stages a file. The roots of a project share one copy of the program, by a hard link.
func (t *transaction) stageFile(f FileChange, path string) error {
	if f.Path != t.root.Layout.Binary() {
		return f.want.stage(path)
	}
	for _, sibling := range siblingBinaries(t.root.key()) {
		sum, _ := stamp.SumFile(sibling)
		if sum == f.want.SHA256 && safefs.StageHardLink(path, sibling, f.want.Mode.Perm()) == nil {
			return nil
		}
	}
	return f.want.stage(path)
}

func (t *transaction) stageStamp() error {
	data, err := t.record.After.Encode()
	if err != nil {
		return err
	}
	return safefs.Stage(t.root.abs(stamp.Name), bytes.NewReader(data), 0o644)
}

// rank orders files so that each is in place before what calls it, and a hook
// that fires midway finds a whole chain: adapter, binary, table, script.
func (t *transaction) rank(f FileChange) int {
	switch {
	case f.Path == t.root.Layout.Binary():
		return 2
	case f.Path == t.root.Layout.Table():
		return 1
	case slices.Contains(t.root.Frontend.Facts().Adapters, f.Path):
		return 3
	}
	return 0
}

func (t *transaction) putFiles() error {
	files := filter(t.Files, FileChange.writes)
	slices.SortStableFunc(files, func(a, b FileChange) int { return t.rank(a) - t.rank(b) })
	dirs := map[string]bool{}
	for _, f := range files {
		if err := t.change(f, func() error { return safefs.Commit(t.root.abs(f.Path)) }); err != nil {
			return err
		}
		dirs[filepath.Dir(t.root.abs(f.Path))] = true
	}
	safefs.SyncDirs(slices.Collect(maps.Keys(dirs))...)
	return nil
}

func (t *transaction) removeFiles() error {
	files := filter(t.Files, func(f FileChange) bool { return f.Action == Remove && !f.removeFirst })
	slices.SortStableFunc(files, func(a, b FileChange) int { return t.rank(b) - t.rank(a) })
	for _, f := range files {
		if err := t.remove(f); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) remove(f FileChange) error {
	return t.change(f, func() error { return safefs.Remove(t.split(f.Path)) })
}

// split divides a path into the part whose links may be followed and the rest.
func (t *transaction) split(rel string) (base, rest string) {
	if top, rest, ok := strings.Cut(rel, "/"); ok && t.folders[top] == folderLinked {
		return t.root.abs(top), rest
	}
	return t.Root, rel
}

// change replaces or removes a file, unless it is no longer what was backed up.
func (t *transaction) change(f FileChange, do func() error) error {
	path := t.root.abs(f.Path)
	if !f.found.unchanged(path) {
		return fmt.Errorf("%s %w; run the command again", path, stamp.ErrChanged)
	}
	if err := do(); err != nil {
		return err
	}
	t.onAbort(func() error {
		if f.found.file == nil {
			return safefs.Remove(t.split(f.Path))
		}
		was := content{File: *f.found.file, from: t.store.BackupPath(f.found.file.SHA256), link: f.found.link}
		if err := was.stage(path); err != nil {
			return err
		}
		return safefs.Commit(path)
	})
	return nil
}

func (t *transaction) putStamp() error {
	defer safefs.SyncDirs(t.Root)
	switch {
	case t.record.After != nil:
		return t.change(t.stampFile, func() error { return safefs.Commit(t.root.abs(stamp.Name)) })
	case t.stampFile.found.file != nil && (t.installed.stamp != nil || t.installed.stampErr != nil):
		return t.remove(t.stampFile)
	}
	return nil
}

// removeDirs removes the folders that we made and that are now empty.
func (t *transaction) removeDirs() error {
	needed := t.neededDirs()
	if err := t.removeOwnDirs(func(dir string) bool { return !needed[dir] }); err != nil || t.wanted.stamp != nil {
		return err
	}
	// After an uninstall, remove the root and the folders above it that the install created.
	dir := t.Root
	for range t.owned.above {
		if safefs.Within(dir, t.root.Home) {
			break
		}
		if err := t.removeDir(filepath.Dir(dir), filepath.Base(dir)); err != nil {
			return err
		}
		dir = filepath.Dir(dir)
	}
	return nil
}

func (t *transaction) removeOwnDirs(chosen func(dir string) bool) error {
	for _, dir := range slices.Backward(filter(slices.Sorted(maps.Keys(t.owned.dirs)), chosen)) {
		if err := t.removeDir(t.split(dir)); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) removeDir(base, rel string) error {
	if path := filepath.Join(base, rel); exists(path) {
		t.onAbort(func() error {
			if exists(path) {
				return nil
			}
			return safefs.Mkdir(path, safefs.Masked(0o755))
		})
	}
	return safefs.RemoveDir(base, rel)
}

func (t *transaction) end() error {
	if err := t.setListed(t.wanted.stamp != nil); err != nil {
		return err
	}
	return t.store.Commit(t.record)
}

func (t *transaction) onAbort(undo func() error) { t.undo = append(t.undo, undo) }

// abort undoes the steps so far. If that fails too, the journal stays.
func (t *transaction) abort(cause error) error {
	for _, undo := range slices.Backward(t.undo) {
		if err := undo(); err != nil {
			return fmt.Errorf("%w\nundoing the changes failed too: %w\nfix that, then run harness %s --apply again",
				cause, err, t.command)
		}
	}
	return fmt.Errorf("%w\n%s was left as it was; fix the cause and run the command again", cause, t.Root)
}
