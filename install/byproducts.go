package install

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/words"
)

// sweptFolders returns the folders of the bundles that this plan upgrades or removes. The
// by-products in them, which hooks created while running, are removed with the old version.
func (p *Plan) sweptFolders() map[string]bool {
	swept := map[string]bool{}
	for rel, versions := range p.owned.files {
		want := p.wanted.files[rel]
		if want == nil || slices.ContainsFunc(versions, func(f stamp.File) bool { return f.SHA256 != want.SHA256 }) {
			swept[p.bundleFolder(rel)] = true
		}
	}
	for rel := range p.wanted.files {
		if folder := p.bundleFolder(rel); p.owned.files[rel] == nil && p.owned.disposable[folder] {
			swept[folder] = true
		}
	}
	for rel := range p.shared.files {
		if p.wanted.files[rel] == nil {
			delete(swept, p.bundleFolder(rel)) // another root still runs that bundle
		}
	}
	delete(swept, "")
	delete(swept, path.Dir(p.root.Layout.Binary()))
	return swept
}

// bundleFolder returns the folder of the bundle in which a path lies, or "".
func (p *Plan) bundleFolder(rel string) string {
	ours := p.root.Layout.Folder()
	rest, inOurs := strings.CutPrefix(rel, ours+"/")
	name, _, inBundle := strings.Cut(rest, "/")
	if !inOurs || !inBundle {
		return ""
	}
	return rel[:len(ours)+1+len(name)]
}

// isByProduct reports whether the plan removes a path without a backup. In a plugin's folder
// that applies to everything that harness did not install. In other bundles' folders it
// applies only to Python bytecode.
func (p *Plan) isByProduct(rel string) bool {
	if !p.isStray(rel) {
		return false
	}
	if p.owned.disposable[p.bundleFolder(rel)] {
		return true
	}
	isBytecode := strings.HasSuffix(rel, ".pyc") && path.Base(path.Dir(rel)) == bytecodeDir
	return isBytecode && p.wanted.files[rel] == nil
}

// bytecodeDir is where Python keeps bytecode. Python reuses bytecode if the source has the
// same size and the same time to the second, so an upgrade must not leave any behind.
const bytecodeDir = "__pycache__"

// isStray reports whether a path lies in a swept folder, and was not installed.
func (p *Plan) isStray(rel string) bool {
	isOurs := p.owned.files[rel] != nil || p.owned.dirs[rel]
	return p.swept[p.bundleFolder(rel)] && !isOurs && !p.holdsEdit[rel]
}

// byProducts lists the outermost paths in the swept folders that pass a test. It enters no link.
func (p *Plan) byProducts(test func(rel string) bool) []string {
	var found []string
	var search func(dir string)
	search = func(dir string) {
		entries, _ := os.ReadDir(p.root.abs(dir)) // what cannot be listed stays
		for _, entry := range entries {
			rel := path.Join(dir, entry.Name())
			if test(rel) {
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

// isUnwanted returns a test for the strays that the plan does not itself put in place.
func (p *Plan) isUnwanted() func(rel string) bool {
	needed := p.neededDirs()
	return func(rel string) bool { return p.isStray(rel) && p.wanted.files[rel] == nil && !needed[rel] }
}

func (p *Plan) noteByProducts() {
	p.noteFiles("also removes files that hooks created at run time: ", p.byProducts(p.isByProduct))
	p.noteLeftovers()
}

func (p *Plan) noteFiles(prefix string, paths []string) {
	const mostShown = 5
	if len(paths) == 0 {
		return
	}
	shown := slices.Clone(paths[:min(len(paths), mostShown)])
	if len(paths) > mostShown {
		shown = append(shown, words.Count(len(paths)-mostShown, "other"))
	}
	p.Notes = append(p.Notes, prefix+words.List(shown))
}

// sweep removes the by-products. It is never undone, since the hooks make them again.
func (t *transaction) sweep() error { return t.removeTrees(t.byProducts(t.isByProduct)) }

// sweepRest runs after the files have changed. It removes the by-products of the calls that
// the apply waited for, and the leftovers of the bundles that were removed.
func (t *transaction) sweepRest() error {
	if len(t.swept) == 0 {
		return nil
	}
	isUnwanted := t.isUnwanted()
	late := t.byProducts(func(rel string) bool { return isUnwanted(rel) && t.isByProduct(rel) })
	if err := t.removeTrees(late); err != nil {
		return err
	}
	isBytecodeDir := func(rel string) bool { return isUnwanted(rel) && path.Base(rel) == bytecodeDir }
	for _, rel := range t.byProducts(isBytecodeDir) {
		if err := safefs.RemoveDir(t.split(rel)); err != nil {
			return err
		}
	}
	return t.removeLeftovers()
}

func (t *transaction) removeTrees(paths []string) error {
	for _, rel := range paths {
		if err := safefs.RemoveBelow(t.split(rel)); err != nil {
			return err
		}
	}
	return nil
}
