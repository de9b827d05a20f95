package install

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/install/internal/store"
)

// leftovers is what remains in the folder of a removed bundle, apart from by-products. Harness
// did not install it, and either the hooks or the user may have made it. Paths are relative to
// the root.
type leftovers struct {
	// caches need no backup: a tool or a hook has made them, and would again.
	caches []string
	// files may be the user's, and so need a backup. Links count as files.
	files []string
	// dirs are the other folders, outermost first.
	dirs []string
}

func isToolCache(name string) bool {
	return slices.Contains([]string{"node_modules", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache"}, name)
}

func (p *Plan) findLeftovers() leftovers {
	var found leftovers
	if len(p.swept) == 0 {
		return found
	}
	stays := map[string]bool{}
	if p.wanted.stamp != nil {
		for _, f := range p.wanted.stamp.Files {
			stays[p.bundleFolder(f.Path)] = true
		}
	}
	isUnwanted := p.isUnwanted()
	for _, top := range p.byProducts(func(rel string) bool { return !stays[p.bundleFolder(rel)] && isUnwanted(rel) }) {
		topPath := p.root.abs(top)
		_ = filepath.WalkDir(topPath, func(at string, entry fs.DirEntry, _ error) error {
			rel := top + at[len(topPath):]
			switch {
			case entry == nil: // it has gone meanwhile
			case p.isByProduct(rel) && entry.IsDir():
				return fs.SkipDir
			case p.isByProduct(rel): // the sweep removes it
			case p.options.Purge && p.madeByHooks[rel]: // without --purge, it is backed up like any other file
				found.caches = append(found.caches, rel)
				if entry.IsDir() {
					return fs.SkipDir
				}
			case !entry.IsDir():
				found.files = append(found.files, rel)
			case isToolCache(path.Base(rel)):
				found.caches = append(found.caches, rel)
				return fs.SkipDir
			default:
				found.dirs = append(found.dirs, rel)
			}
			return nil
		})
	}
	return found
}

// keepsLeftovers reports whether files stay because the command would delete their backups too.
func (p *Plan) keepsLeftovers() bool { return p.options.Purge && !p.options.Force }

func (p *Plan) noteLeftovers() {
	found := p.findLeftovers()
	p.noteFiles("also removes files that hooks created: ", found.caches)
	switch {
	case p.keepsLeftovers():
		p.noteFiles("--purge keeps no backup, so without --force it leaves files that you or a hook created: ",
			found.files)
	case p.options.Purge:
		p.noteFiles("also removes files that you or a hook created: ", found.files)
	default:
		p.noteFiles("also backs up and removes files that you or a hook created: ", found.files)
	}
}

func (t *transaction) removeLeftovers() error {
	found := t.findLeftovers()
	if err := t.removeTrees(found.caches); err != nil {
		return err
	}
	if len(found.files) > 0 && !t.keepsLeftovers() {
		if err := t.backUpAndRemove(found.files); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(found.dirs) {
		if err := t.removeDir(t.split(dir)); err != nil {
			return err
		}
	}
	return nil
}

// backUpAndRemove removes files that a rollback then brings back. One that cannot be read stays.
func (t *transaction) backUpAndRemove(paths []string) error {
	s := scanner{root: t.root}
	var files []FileChange
	sources := map[string]string{}
	for _, rel := range paths {
		at := s.lookAt(rel)
		if at.file == nil || at.err != nil || !at.replaceable() {
			continue
		}
		files = append(files, FileChange{Path: rel, found: at})
		t.record.Replaced = append(t.record.Replaced, store.Backup{File: *at.file, Owner: store.Theirs, Link: at.link})
		if at.link == "" {
			sources[at.file.SHA256] = t.root.abs(rel)
		}
	}
	if err := t.store.Keep(sources); err != nil {
		return err
	}
	if err := t.store.Journal(t.record); err != nil {
		return err
	}
	for _, f := range files {
		if err := t.remove(f); err != nil {
			return err
		}
	}
	return nil
}
