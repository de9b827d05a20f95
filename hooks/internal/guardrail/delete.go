package guardrail

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// checkRemovals checks the removals of one command. Those that depend on git's state are inspected together,
// once for each repository.
func (e *evaluation) checkRemovals(removals []removal) {
	for _, rm := range removals {
		for _, origin := range e.earlier.origins(rm.path, rm.throughLink) {
			moved := rm
			moved.contentsOnly = false
			// A glob that matches nothing yet still has its wildcards.
			for _, name := range e.Expand(shell.Word{Text: origin, Known: true, Glob: true}, "/") {
				removals = append(removals, e.withTarget(moved, name))
			}
		}
	}
	byRepo := map[string][]removal{}
	for _, rm := range removals {
		needsInspection := e.checkRemoval(rm)
		if needsInspection {
			repo, _ := git.Find(rm.path)
			if !e.mayBeProject(repo.Top) {
				repo.Top = ""
			}
			byRepo[repo.Top] = append(byRepo[repo.Top], rm)
		}
	}
	for _, top := range slices.Sorted(maps.Keys(byRepo)) {
		e.inspectRemovals(top, byRepo[top])
	}
}

// checkRemoval reports a removal that its path alone shows to be dangerous. It returns true if the
// verdict depends on which files are there, and on whether git has them.
func (e *evaluation) checkRemoval(rm removal) (needsInspection bool) {
	sparesSome := rm.partial && rm.by != "rsync"
	mayNotBeKey := rm.class == privateKey && !e.isSurelyKey(rm.path)
	mayNotBeGit := rm.class == gitData && !exists(rm.path)
	isUnconfirmed := mayNotBeKey || mayNotBeGit
	defer e.guessIf(rm.guessed || sparesSome || isUnconfirmed)()
	defer e.about(rm.path)()

	what := e.describe(rm)
	// A name such as *.pyc is not trusted in the workspace, where git knows better, nor in the system's folders.
	trustsNames := rm.class != system && rm.class != workspace && rm.path != "/"
	// The first case that matches decides.
	switch {
	case trustsNames && place.AllOutput(rm.names, place.OnThisMachine):
		return false // build output can be made again, but outside a project a log or a lock may matter
	case rm.class != root && rm.class != disk && e.createdByLine(rm.path):
		return false // the line removes only what it has created itself
	case rm.class == root && sparesSome:
		// A filter spares some files, so this asks where the next case refuses.
		e.report(deleteHome, "`%s` would delete %s. Limit the command to the folder that you mean.", rm.by, what)
	case rm.class == root:
		e.report(deleteRoot, "`%s` would delete %s. Name the files that you mean, as in `rm build/app.o`.", rm.by, what)
	case rm.class == disk:
		e.report(destroyDisk, "`%s` would destroy the disk device %s. If this is intended, ask the user to run it.",
			rm.by, rm.path)
	case rm.class == privateKey:
		e.report(destroyKey,
			"`%s` would delete %s, and a private key cannot be recreated. If this is intended, ask the user to run it.",
			rm.by, what)
	case rm.class == gitData:
		e.report(destroyGit,
			"`%s` would delete %s, and with it the repository's history. Use git's own commands, as in `git gc`.",
			rm.by, what)
	case rm.class == gitState:
		e.report(gitInternals, "`%s` would delete %s, which git cannot restore.", rm.by, what)
	case rm.class == control:
		e.reportControlChange("`"+rm.by+"` would delete", rm.path)
	case rm.class == secrets:
		// A project's file that does not exist is no loss. One in the home is always asked about.
		if exists(rm.path) || rm.base == e.locations().Home {
			e.report(deleteSecret, "`%s` would delete %s, which holds credentials.", rm.by, what)
		}
	case rm.class == workspace:
		// Deleting one file by name is everyday work, unless it is a database.
		return rm.bulk || place.IsDatabase(rm.path)
	case rm.class == scratch && (rm.partial || !list.Has("/tmp /private/tmp", rm.path)):
		return false // only the whole of /tmp matters, since other programs use it
	case rm.isCache():
		// A cache can be made again. But in another repository, a folder such as build may hold work.
		top, inRepo := e.project(rm.path)
		return inRepo && regenerable(strings.TrimPrefix(path.Clean(rm.path), top)) && rm.bulk
	case rm.class == home:
		e.report(deleteHome, "`%s` would delete %s, which is outside the workspace.", rm.by, what)
	default:
		e.report(deleteSystem, "`%s` would delete %s, which is outside the workspace and the home directory.",
			rm.by, what)
	}
	return false
}

func (e *evaluation) describe(rm removal) string {
	switch {
	case rm.partial:
		return "files throughout " + e.show(rm.path)
	case rm.contentsOnly:
		return "everything in " + e.show(rm.path)
	}
	return e.show(rm.path)
}

// covers reports whether the removal deletes a file.
func (rm removal) covers(file string) bool {
	if !safefs.Within(rm.path, file) {
		return false
	}
	steps := strings.Split(path.Base(rm.path)+strings.TrimPrefix(file, rm.path), "/")
	return len(rm.names) == 0 || slices.ContainsFunc(rm.names, func(pattern string) bool {
		return slices.ContainsFunc(steps, func(step string) bool {
			ok, err := path.Match(strings.ToLower(pattern), strings.ToLower(step))
			return ok || err != nil
		})
	})
}

// coverage returns a function that reports whether any of the removals deletes a file. Its cost does
// not grow with the number of removals, which a glob can make as large as the tree.
func coverage(removals []removal) func(file string) bool {
	byPath := map[string][]removal{}
	for _, rm := range removals {
		byPath[rm.path] = append(byPath[rm.path], rm)
	}
	return func(file string) bool {
		for at := file; ; at = path.Dir(at) {
			if slices.ContainsFunc(byPath[at], func(rm removal) bool { return rm.covers(file) }) {
				return true
			} else if at == path.Dir(at) {
				return false
			}
		}
	}
}

// inspectRemovals asks if the removals would lose files that git cannot restore. They all lie in the
// repository at top, or in none if top is "".
func (e *evaluation) inspectRemovals(top string, removals []removal) {
	defer e.about(cmp.Or(top, removals[0].path))()
	var lost loss.Summary
	var paths []string
	for _, rm := range removals {
		if rm.path == top && (len(rm.names) == 0 || rm.covers(top+"/.git/HEAD")) {
			e.report(deleteWorkspace,
				"`%s` would delete %s, a whole repository: its history, stashes and uncommitted work.",
				rm.by, e.describe(rm))
			return
		}
		// A path that does not exist yet can only hold what this line creates.
		if !exists(rm.path) {
			continue
		}
		paths = append(paths, rm.path)
		for _, name := range e.earlier.writtenBelow(rm.path) {
			if rm.covers(name) && !regenerable(strings.TrimPrefix(name, rm.base)) {
				lost.Add(loss.File{Path: name, State: loss.Unstaged})
			}
		}
	}
	if len(paths) == 0 {
		return
	}
	first, covered := removals[0], coverage(removals)
	skip := func(f loss.File) bool { return disposable(f, first.base) }
	err := loss.Below(e.inspectCtx, top, paths, skip, func(f loss.File) {
		if covered(f.Path) {
			lost.Add(f)
		}
	})
	switch {
	case !lost.Empty():
		advice := cmp.Or(first.advice, "Commit what you want to keep, or delete files by name.")
		e.report(deleteWorkspace, "`%s` would delete %s. %s", first.by, lost.Describe(e.show), advice)
	case err != nil:
		e.report(deleteWorkspace, "`%s` would delete %s, and harness could not check what would be lost: %s.",
			first.by, e.show(paths[0]), describeFailure(err))
	case e.earlier.unknownChanges && !regenerable(strings.TrimPrefix(paths[0], first.base)):
		e.report(deleteWorkspace,
			"`%s` would delete %s, which an earlier command on this line may change. Run the commands separately.",
			first.by, e.show(paths[0]))
	}
}

// disposable reports whether a file or folder that git does not track can be made again.
func disposable(f loss.File, base string) bool {
	rel := strings.TrimPrefix(f.Path, base)
	if f.State == loss.Ignored {
		return place.InOutput(rel, place.IfIgnored)
	}
	return f.State&(loss.Untracked|loss.Unversioned) != 0 && regenerable(rel)
}

// checkMove checks the source of a move. A move loses nothing, but may break what depends on the path.
func (e *evaluation) checkMove(c command, name string) {
	t := e.classify(name, e.Entry(name), c.Dir)
	defer e.about(t.path)()
	switch t.class {
	case root:
		e.report(deleteRoot, "`%s` would move %s. Name the files or the folder that you mean.",
			c.Program, e.show(t.path))
	case gitData, gitState:
		e.report(gitInternals, "`%s` would move %s out of its repository.", c.Program, e.show(t.path))
	case control:
		e.reportControlChange("`"+c.Program+"` would move", t.path)
	case privateKey:
		e.report(deleteSecret, "`%s` would move the private key %s, and logins that use it would fail.",
			c.Program, e.show(t.path))
	case system:
		e.report(overwriteSystem, "`%s` would move %s, which belongs to the operating system.", c.Program, t.path)
	}
}
