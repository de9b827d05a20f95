package guardrail

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// settledAfter is the age past which a file is taken to be the user's, not the session's.
const settledAfter = 24 * time.Hour

// isPersonal reports whether a target lies among the user's own files: in the
// home, but not in the workspace, a cache or the settings of programs.
func (t target) isPersonal() bool {
	rel := t.rel()
	isSettings := strings.HasPrefix(rel, ".") || strings.HasPrefix(rel, "Library/") && !isCloudFolder(rel)
	return t.class == home && !isSettings && !t.isCache()
}

func isCloudFolder(rel string) bool {
	return strings.HasPrefix(rel, "Library/Mobile Documents/") || strings.HasPrefix(rel, "Library/CloudStorage/")
}

// settledFile returns a file that the removal covers and that is older than a day, or "".
func (r *evaluation) settledFile(gone removal) (found string) {
	// A folder that cannot be read shows nothing, and the walk goes on beside it.
	_ = filepath.WalkDir(gone.path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !gone.covers(name) {
			return r.look.Err()
		}
		if info, err := os.Stat(name); err == nil && info.Size() > 0 && time.Since(info.ModTime()) > settledAfter {
			found = name
			return fs.SkipAll
		}
		return r.look.Err()
	})
	return found
}

// replacesPersonal asks before a personal file is replaced that nothing has a copy of.
func (r *evaluation) replacesPersonal(c command, gone removal) {
	if !gone.isPersonal() || !gone.sweeping && !hasContent(gone.path) || keepsBackup(c) || r.copiedAway(c, gone.path) {
		return
	}
	if _, inRepo := r.project(gone.path); inRepo {
		return
	}
	if name := r.settledFile(gone); name != "" {
		r.report(overwriteHome,
			"`%s` would replace %s, which is in no repository. Write to a new name, or copy it first.",
			gone.by, r.show(name))
	}
}

// keepsBackup reports whether the command itself keeps the old content.
func keepsBackup(c command) bool {
	return slices.ContainsFunc(c.Args, func(w shell.Word) bool {
		return strings.HasPrefix(w.Text, "--backup") || w.Is("-b") && list.Has("cp mv install rsync", c.Program) ||
			list.Any("-i. -pi. --in-place=.", func(prefix string) bool { return strings.HasPrefix(w.Text, prefix) })
	})
}

// copiedAway reports whether the command runs only after a copy or a move of the file has worked.
func (r *evaluation) copiedAway(c command, name string) bool {
	for inv, succeeded := range c.Given() {
		for _, effect := range inv.Effects() {
			if succeeded && inv.Program != "ln" && r.namesFile(inv, effect.Sources, name) {
				return true
			}
		}
	}
	return false
}

// converts checks the files that a converter replaces.
func (r *evaluation) converts(c command) {
	for _, w := range c.Rewrites() {
		r.replacesAll(c, w)
	}
}

// replacesAll checks each file that a word names, or that a find supplies for it.
func (r *evaluation) replacesAll(c command, w shell.Word) {
	var replaced []removal
	if w.From != nil && w.From.Program == "find" && !strings.Contains(w.Text, ".") {
		replaced, _ = r.supplied(w, removal{by: c.Program})
	}
	for _, name := range r.paths(c, w) {
		replaced = append(replaced, removal{target: r.classify(name, r.Target(name), c.Dir), by: c.Program})
	}
	for _, gone := range replaced {
		r.replacesPersonal(c, gone)
	}
}

// movesToScratch asks before personal files are moved to where the system will delete them.
func (r *evaluation) movesToScratch(c command, effect shell.Effect) {
	isScratch := func(name string) bool { return r.locate(r.Target(name), c.Dir).class == scratch }
	inTemp := c.InTemp(effect.Target) || inTempVariable(effect.Target)
	if !inTemp && !slices.ContainsFunc(r.paths(c, effect.Target), isScratch) {
		return
	}
	for _, source := range effect.Sources {
		for _, name := range r.paths(c, source) {
			gone := r.aim(&removal{dir: c.Dir}, name)
			if gone.isPersonal() && (r.IsDir(gone.path+"/.git") || r.settledFile(*gone) != "") {
				r.report(deleteHome,
					"`%s` would move %s to a temporary folder, which the system empties. Copy it instead.",
					effect.By, r.show(gone.path))
			}
		}
	}
}
