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

// oldFileAge is the age past which a file is taken to be the user's, and not made in this session.
const oldFileAge = 24 * time.Hour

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

// oldFile returns a file that the removal covers and that is older than a day, or "".
func (e *evaluation) oldFile(rm removal) (found string) {
	// A folder that cannot be read is skipped, and the walk continues.
	_ = filepath.WalkDir(rm.path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !rm.covers(name) {
			return e.inspectCtx.Err()
		}
		if info, err := os.Stat(name); err == nil && info.Size() > 0 && time.Since(info.ModTime()) > oldFileAge {
			found = name
			return fs.SkipAll
		}
		return e.inspectCtx.Err()
	})
	return found
}

// checkPersonalReplace asks before a command replaces a personal file of which there is no copy.
func (e *evaluation) checkPersonalReplace(c command, rm removal) {
	if !rm.isPersonal() || !rm.bulk && !hasContent(rm.path) {
		return
	}
	if keepsBackup(c) || e.copiedAway(c, rm.path) {
		return
	}
	if _, inRepo := e.project(rm.path); inRepo {
		return
	}
	defer e.about(rm.path)()
	if name := e.oldFile(rm); name != "" {
		e.report(overwriteHome,
			"`%s` would replace %s, which is not in a git repository. Write to a new file, or make a copy first.",
			rm.by, e.show(name))
	}
}

// keepsBackup reports whether the command itself keeps the old content.
func keepsBackup(c command) bool {
	return slices.ContainsFunc(c.Args, func(w shell.Word) bool {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(w.Text, prefix) }
		isShortBackup := w.Is("-b") && list.Has("cp mv install rsync", c.Program)
		return isShortBackup || list.Any("--backup -i. -pi. --in-place=.", hasPrefix)
	})
}

// copiedAway reports whether the command runs only after a copy or a move of the file has worked.
func (e *evaluation) copiedAway(c command, name string) bool {
	for inv, succeeded := range c.Given() {
		for _, effect := range inv.Effects() {
			if succeeded && inv.Program != "ln" && e.namesFile(inv, effect.Sources, name) {
				return true
			}
		}
	}
	return false
}

// checkConverter checks the files that a converter replaces.
func (e *evaluation) checkConverter(c command) {
	for _, w := range c.Rewrites() {
		e.checkReplacedFiles(c, w)
	}
}

// checkReplacedFiles checks each file that a word names, or that a find supplies for it.
func (e *evaluation) checkReplacedFiles(c command, w shell.Word) {
	var replaced []removal
	if w.From != nil && w.From.Program == "find" && !strings.Contains(w.Text, ".") {
		replaced, _ = e.listedRemovals(w, removal{by: c.Program})
	}
	for _, name := range e.paths(c, w) {
		replaced = append(replaced, removal{target: e.classify(name, e.Target(name), c.Dir), by: c.Program})
	}
	for _, rm := range replaced {
		e.checkPersonalReplace(c, rm)
	}
}

// checkMoveToScratch asks before personal files are moved to where the system will delete them.
func (e *evaluation) checkMoveToScratch(c command, effect shell.Effect) {
	isScratch := func(name string) bool { return e.locate(e.Target(name), c.Dir).class == scratch }
	inTemp := c.InTemp(effect.Target) || inTempVariable(effect.Target)
	if !inTemp && !slices.ContainsFunc(e.paths(c, effect.Target), isScratch) {
		return
	}
	for _, source := range effect.Sources {
		for _, name := range e.paths(c, source) {
			rm := e.withTarget(removal{dir: c.Dir}, name)
			if rm.isPersonal() && (e.IsDir(rm.path+"/.git") || e.oldFile(rm) != "") {
				done := e.about(rm.path)
				e.report(deleteHome,
					"`%s` would move %s to a temporary folder, which the system empties. Copy it instead.",
					effect.By, e.show(rm.path))
				done()
			}
		}
	}
}
