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
	"github.com/hookharness/harness/stamp/safefs"
)

// remove checks the removals of one command. Those that depend on what git
// knows share one look for each repository.
func (r *evaluation) remove(removals []removal) {
	for _, gone := range removals {
		for _, origin := range r.earlier.origins(gone.path) {
			moved := gone
			moved.emptied = false
			removals = append(removals, *r.aim(&moved, origin))
		}
	}
	byRepo := map[string][]removal{}
	for _, gone := range removals {
		if r.needsLook(gone) {
			repo, _ := git.Find(gone.path)
			if !r.mayBeProject(repo.Top) {
				repo.Top = ""
			}
			byRepo[repo.Top] = append(byRepo[repo.Top], gone)
		}
	}
	for _, top := range slices.Sorted(maps.Keys(byRepo)) {
		r.lookBeforeRemoving(top, byRepo[top])
	}
}

// needsLook checks a removal by its class, and reports whether that leaves it open.
func (r *evaluation) needsLook(gone removal) bool {
	spares := gone.partial && gone.by != "rsync"
	byNameAlone := gone.class == privateKey && !r.isSurelyKey(gone.path) || gone.class == gitData && !exists(gone.path)
	defer r.guessIf(gone.guessed || spares || byNameAlone)()
	what := r.describe(gone)
	goesByName := gone.class != system && gone.class != workspace && gone.path != "/"
	switch {
	case goesByName && gone.onlyOutput():
		return false // build output can be made again
	case gone.class != root && gone.class != disk && r.madeByLine(gone.path):
		return false
	case gone.class == root && spares:
		r.report(deleteHome, "`%s` would delete %s. Start from the folder that is meant.", gone.by, what)
	case gone.class == root:
		r.report(deleteRoot, "`%s` would delete %s. Name what is meant, as in `rm build/app.o`.", gone.by, what)
	case gone.class == disk:
		r.report(destroyDisk, "`%s` would destroy the disk device %s. Give the user the command to run.", gone.by, gone.path)
	case gone.class == privateKey:
		r.report(destroyKey, "`%s` would delete %s, and a private key cannot be made again. Give the user the command to run.", gone.by, what)
	case gone.class == gitData:
		r.report(destroyGit, "`%s` would delete %s, and with it the repository's history. Use git's own commands, as in `git gc`.", gone.by, what)
	case gone.class == gitState:
		r.report(gitInternals, "`%s` would delete %s, which git cannot bring back.", gone.by, what)
	case gone.class == control:
		r.changesControl("`"+gone.by+"` would delete", gone.path)
	case gone.class == secrets && (exists(gone.path) || gone.base == r.places().Home):
		r.report(deleteSecret, "`%s` would delete %s, which holds credentials.", gone.by, what)
	case gone.class == workspace:
		return gone.sweeping || place.IsDatabase(gone.path)
	case gone.class == secrets:
		return false // the file is not there
	case gone.class == scratch && (gone.partial || !list.Has("/tmp /private/tmp", gone.path)):
		return false // only the whole of /tmp matters, since other programs use it
	case gone.isCache():
		top, inRepo := r.project(gone.path)
		return inRepo && regenerable(strings.TrimPrefix(path.Dir(gone.path+"/x"), top)) && gone.sweeping
	case gone.class == home:
		r.report(deleteHome, "`%s` would delete %s, which is outside the workspace.", gone.by, what)
	default:
		r.report(deleteSystem, "`%s` would delete %s, which is outside the workspace and the home.", gone.by, what)
	}
	return false
}

func (r *evaluation) describe(gone removal) string {
	switch {
	case gone.partial:
		return "files throughout " + r.show(gone.path)
	case gone.emptied:
		return "everything in " + r.show(gone.path)
	}
	return r.show(gone.path)
}

// onlyOutput reports whether the name patterns match nothing but build output.
// Outside a project, a log or a lock may matter.
func (gone removal) onlyOutput() bool {
	return len(gone.names) > 0 && !slices.ContainsFunc(gone.names, func(name string) bool {
		return place.OutputReach(name) < place.OnThisMachine
	})
}

// covers reports whether a file goes with the removal.
func (gone removal) covers(file string) bool {
	if !safefs.Within(gone.path, file) {
		return false
	}
	steps := strings.Split(path.Base(gone.path)+strings.TrimPrefix(file, gone.path), "/")
	return len(gone.names) == 0 || slices.ContainsFunc(gone.names, func(pattern string) bool {
		return slices.ContainsFunc(steps, func(step string) bool {
			ok, err := path.Match(strings.ToLower(pattern), strings.ToLower(step))
			return ok || err != nil
		})
	})
}

// coverage returns a test of whether a file goes with any of the removals. Its
// cost does not grow with their number, which a glob makes as large as the tree.
func coverage(removals []removal) func(file string) bool {
	byPath := map[string][]removal{}
	for _, gone := range removals {
		byPath[gone.path] = append(byPath[gone.path], gone)
	}
	return func(file string) bool {
		for at := file; ; at = path.Dir(at) {
			if slices.ContainsFunc(byPath[at], func(gone removal) bool { return gone.covers(file) }) {
				return true
			} else if at == path.Dir(at) {
				return false
			}
		}
	}
}

// lookBeforeRemoving asks if removals in one repository, or in none, would lose anything.
func (r *evaluation) lookBeforeRemoving(top string, removals []removal) {
	var stake loss.Stake
	var paths []string
	for _, gone := range removals {
		if gone.path == top && (len(gone.names) == 0 || gone.covers(top+"/.git/HEAD")) {
			r.report(deleteWorkspace, "`%s` would delete %s, a whole repository: its history, stashes and uncommitted work.", gone.by, r.describe(gone))
			return
		}
		// What does not exist yet is made by this line, and is the line's to remove.
		if !exists(gone.path) {
			continue
		}
		paths = append(paths, gone.path)
		for _, name := range r.earlier.writtenBelow(gone.path) {
			if gone.covers(name) && !regenerable(strings.TrimPrefix(name, gone.base)) {
				stake.Add(loss.File{Path: name, State: loss.Unstaged})
			}
		}
	}
	if len(paths) == 0 {
		return
	}
	first, covered := removals[0], coverage(removals)
	err := loss.Below(r.look, top, paths, func(f loss.File) bool { return disposable(f, first.base) }, func(f loss.File) {
		if covered(f.Path) {
			stake.Add(f)
		}
	})
	switch {
	case !stake.Empty():
		advice := cmp.Or(first.advice, "Commit what should stay, or remove files by name.")
		r.report(deleteWorkspace, "`%s` would delete %s. %s", first.by, stake.Words(r.show), advice)
	case err != nil:
		r.report(deleteWorkspace, "`%s` would delete %s, and what that loses could not be checked: %s.", first.by, r.show(paths[0]), lookFailure(err))
	case r.earlier.patched && !regenerable(strings.TrimPrefix(paths[0], first.base)):
		r.report(deleteWorkspace, "`%s` would delete %s, which an earlier command on this line may change. Run them one at a time.", first.by, r.show(paths[0]))
	}
}

// disposable reports whether a file or folder that git does not track can be made again.
func disposable(f loss.File, base string) bool {
	rel := strings.TrimPrefix(f.Path, base)
	return f.State == loss.Ignored && place.InOutput(rel, place.IfIgnored) || f.State&(loss.Untracked|loss.Unversioned) != 0 && regenerable(rel)
}

// move checks taking a path away. Nothing is lost by it, but much may break.
func (r *evaluation) move(c command, name string) {
	switch t := r.classify(name, r.Entry(name), c.Dir); t.class {
	case root:
		r.report(deleteRoot, "`%s` would move %s away. Name the files or the folder that is meant.", c.Program, r.show(t.path))
	case gitData, gitState:
		r.report(gitInternals, "`%s` would move %s away from its repository.", c.Program, r.show(t.path))
	case control:
		r.changesControl("`"+c.Program+"` would move", t.path)
	case privateKey:
		r.report(deleteSecret, "`%s` would move %s away, and logins depend on it.", c.Program, r.show(t.path))
	case system:
		r.report(overwriteSystem, "`%s` would move the system's %s away.", c.Program, t.path)
	}
}
