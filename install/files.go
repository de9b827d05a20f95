package install

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Action is what a plan does about a file, an entry or a hook.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	// Repair puts back what was gone or changed.
	Repair Action = "repair"
	// Replace overwrites the user's bytes, after a backup.
	Replace Action = "replace"
	Remove  Action = "remove"
	// Merge combines the user's edit with its source's change, after a backup.
	Merge Action = "merge"
	// Keep leaves something of the user's as it is.
	Keep Action = "keep"
)

// FileChange is what a plan does at one path.
type FileChange struct {
	// Path is relative to the root.
	Path   string      `json:"path"`
	State  stamp.State `json:"state"`
	Action Action      `json:"action"`
	Detail string      `json:"detail,omitempty"`

	want  *content
	found found
	// removeFirst marks a removal that makes room for a write.
	removeFirst bool
	// merge is set if the file is merged, or its edits clash.
	merge *merge
}

// acts reports whether the plan changes anything at the path.
func (f FileChange) acts() bool { return f.Action != Keep }

func (f FileChange) writes() bool { return f.acts() && f.Action != Remove }

// planFiles plans each path that is wanted or stamped, and anything that is in the way of such a path.
func (p *Plan) planFiles(running *program, seen map[string]found) {
	s := &scanner{root: p.root, program: running, folders: map[string]folder{}, follows: p.followsLink}
	defer p.closeBases()
	p.startEditRecords()
	s.seen = seen
	p.swept = p.sweptFolders()
	if len(p.swept) > 0 {
		s.ignores = p.isByProduct
	}
	paths := keysOfBoth(p.wanted.files, p.owned.files)
	all := s.look(paths)
	needed := p.neededDirs()
	for dir := range needed {
		s.folder(dir) // one that holds only a settings file has not been looked at yet
	}
	p.folders = s.folders
	for _, dir := range slices.Sorted(maps.Keys(s.folders)) {
		if s.folders[dir] == folderLinked {
			if err := p.root.confine(p.root.abs(dir)); err != nil {
				p.problems = append(p.problems, err)
			}
		} else if s.folders[dir] == folderBlocked && p.owned.files[dir] == nil && p.wanted.files[dir] == nil {
			p.planObstacle(dir, s.lookAt(dir), needed[dir])
		}
	}
	for i, rel := range paths {
		isInTheWay := needed[rel] || p.belowWantedFile(rel)
		p.planFile(FileChange{Path: rel, want: p.wanted.files[rel], found: all[i], removeFirst: isInTheWay})
	}
}

// followsLink reports whether a link directly in the root is the user's own. They put their files
// in those folders too, so they may move one that harness made, as into their dotfiles, and link it back.
func (p *Plan) followsLink(top string) bool {
	if p.owned.links[top] || p.wanted.stamp != nil && !p.owned.dirs[top] {
		return true
	}
	return top != p.root.Layout.Folder() && p.holdsStampedFile(top)
}

func (p *Plan) holdsStampedFile(dir string) bool {
	for rel := range p.owned.files {
		if safefs.Within(dir, rel) && exists(p.root.abs(rel)) {
			return true
		}
	}
	return false
}

func (p *Plan) planFile(f FileChange) {
	var want *stamp.File
	if f.want != nil {
		want = &f.want.File
	}
	switch {
	case f.found.err != nil:
		f.State, f.Action, f.Detail = stamp.Unreadable, Keep, f.found.err.Error()
		p.Files, p.problems = append(p.Files, f), append(p.problems, fmt.Errorf("%w; make it readable", f.found.err))
		return
	case f.found.info != nil && f.found.info.IsDir() && p.owned.dirs[f.Path]:
		f.found = found{} // our own folder is removed to make room for the file
	case f.want != nil && f.want.link != "" && f.want.link == f.found.link:
		return
	}
	stamped, stays := p.shareFile(f)
	if stays {
		return
	}
	f.State = stamp.Classify(want, stamped, f.found.file)
	switch {
	case f.State == stamp.Current || want == nil && f.found.file == nil:
		return
	case f.State.Theirs():
		p.planUserFile(&f)
	case want == nil && p.behindNewLink(f.Path):
		f.Action, f.Detail = Keep, "it is behind a symlink that was added after the install"
	case want == nil:
		f.Action = Remove
	case f.State != stamp.Outdated:
		f.Action = Repair
	case f.found.file == nil:
		f.Action = Add
	default:
		f.Action = Update
	}
	if f.State == stamp.WrongMode && f.Detail == "" {
		f.Detail = fmt.Sprintf("its mode is %s, not %s", f.found.file.Mode, want.Mode)
	}
	p.Files = append(p.Files, f)
}

// planUserFile plans a path that holds the user's content: a file that they edited, or one that
// harness never installed.
func (p *Plan) planUserFile(f *FileChange) {
	f.Action, f.Detail = Replace, "you edited it"
	if f.want == nil {
		f.Action = Remove
	}
	switch {
	case f.State == stamp.Foreign:
		f.Detail = safefs.Describe(f.found.info.Mode()) + " that harness did not install is there"
	case f.State == stamp.Conflict && f.want == nil && p.command == Install:
		f.Detail = "you edited it, and its source is gone"
	case f.State == stamp.Conflict && p.wanted.stamp != nil:
		f.Detail = "you edited it, and its source changed too"
	default:
		f.State = stamp.Edited
	}
	isMergeable := f.found.file.SHA256 != "" && f.Path != p.root.Layout.Binary()
	if p.command == Install && isMergeable && p.planEdited(f) {
		return
	}
	// Two kinds of file need no --force, though both are backed up: the binary, which holds none
	// of the user's work, and an adapter in an uninstall, since it is what calls harness.
	isBinary := f.Path == p.root.Layout.Binary()
	uninstallsAdapter := p.wanted.stamp == nil && slices.Contains(p.root.Frontend.Facts().Adapters, f.Path)
	discardsBackups := p.options.Purge && !p.options.Force
	switch {
	case !f.found.replaceable() && p.command == Install && f.want != nil:
		p.problems = append(p.problems, fmt.Errorf("%s: %s; move it away", p.root.abs(f.Path), f.Detail))
	case !f.found.replaceable() || f.want == nil && p.behindNewLink(f.Path):
		f.Action = Keep
	case uninstallsAdapter && discardsBackups:
		p.block("%s: %s, and --purge keeps no backup; move it away, or add --force", p.root.abs(f.Path), f.Detail)
	case isBinary || uninstallsAdapter || p.alreadyForced(*f):
		return // replace or remove it, as set above
	case p.undoesMerge(*f):
		f.Action, f.Detail = Update, "restores your edit as it was before the merge"
	case p.command == Rollback || p.command == Uninstall && !p.options.Force:
		f.Action = Keep
	case !p.options.Force:
		p.block("%s: %s; add --force to back it up and %s it, or list it under keep in the config",
			p.root.abs(f.Path), f.Detail, f.Action)
	case !p.options.OverwriteTracked && hasUncommitted(p.root.abs(f.Path)):
		p.block("%s, or add --overwrite-tracked", whyUncommitted(p.root.abs(f.Path)))
	}
}

// planObstacle plans for a file or link that is where a folder should be.
func (p *Plan) planObstacle(dir string, at found, needed bool) {
	f := FileChange{Path: dir, State: stamp.Foreign, Action: Keep, found: at, removeFirst: true}
	if at.file == nil {
		return
	}
	if needed {
		p.planUserFile(&f)
	}
	f.Detail = safefs.Describe(at.info.Mode()) + " is where harness expects a folder; nothing behind it is changed"
	if needed && (f.Action == Keep || !at.replaceable()) {
		p.problems = append(p.problems, fmt.Errorf("%s: %s; move it away", p.root.abs(dir), f.Detail))
	}
	p.Files = append(p.Files, f)
}

// alreadyForced reports whether an interrupted install was allowed to replace exactly this content.
func (p *Plan) alreadyForced(f FileChange) bool {
	if p.command != Install || p.installed.pending == nil {
		return false
	}
	return slices.ContainsFunc(p.installed.pending.Replaced, func(b store.Backup) bool {
		return b.Path == f.Path && b.SHA256 == f.found.file.SHA256 && b.Link == f.found.link
	})
}

// behindNewLink reports whether a file must not be deleted, since a link that no install has seen may
// lead to its source. That cannot be so for an adapter, or in harness's own folder.
func (p *Plan) behindNewLink(rel string) bool {
	if slices.Contains(p.root.Frontend.Facts().Adapters, rel) || safefs.Within(p.root.Layout.Folder(), rel) {
		return false
	}
	top, _, _ := strings.Cut(rel, "/")
	return p.folders[top] == folderLinked && !p.owned.links[top]
}

func (p *Plan) belowWantedFile(rel string) bool {
	dir := path.Dir(rel)
	return dir != "." && (p.wanted.files[dir] != nil || p.belowWantedFile(dir))
}

// neededDirs returns the folders of the root that hold wanted files or settings.
func (p *Plan) neededDirs() map[string]bool {
	dirs := map[string]bool{}
	addFoldersOf := func(rel string) {
		for dir := path.Dir(rel); dir != "." && !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	for rel := range p.wanted.files {
		addFoldersOf(rel)
	}
	for rel, entries := range p.wanted.entries {
		if rel != excludePath && len(entries) > 0 {
			addFoldersOf(rel)
		}
	}
	return dirs
}

// ownsDir reports whether harness created a folder, for this root or another. Every folder
// inside harness's own counts, whether or not a stamp lists it.
func (p *Plan) ownsDir(dir string) bool {
	return p.owned.dirs[dir] || p.shared.dirs[dir] || safefs.Within(p.root.Layout.Folder(), dir)
}
