package guardrail

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// wholeTree is the pathspec of everything.
func wholeTree() []shell.Word { return []shell.Word{shell.Literal(":/")} }

func (g *gitCommand) reset() {
	if !g.Has("--hard") {
		g.unstages()
		return
	}
	g.discards(loss.Changed, wholeTree())
	if len(g.Operands) > 0 && !g.Operands[0].Is("HEAD", "@") {
		g.movesBranch(shell.Literal("HEAD"), g.Operands[0])
	}
}

func (g *gitCommand) checkout() {
	if branch, ok := g.Value("-B"); ok {
		g.resetsBranch(branch, g.Operands)
	}
	paths, states := g.Operands, loss.Unstaged|loss.Conflicted
	switch {
	case g.Has("-p", "--patch"):
		return
	case g.Dashes >= 0:
		paths = paths[g.Dashes:]
		if g.Dashes > 0 { // a revision comes before the "--", so the index is overwritten too
			states = loss.Changed
		}
	case g.Has("-b", "-B", "--orphan"):
		paths = nil
	case len(paths) > 0 && g.isRevision(paths[0]):
		paths, states = paths[1:], loss.Changed
	}
	switch {
	case len(paths) > 0 || g.Has("--pathspec-from-file"):
		g.discards(g.unlessResolving(states), paths)
	case g.Has("-f", "--force"):
		g.discards(loss.Changed, wholeTree())
	}
}

// isRevision reports whether checkout takes a word for a revision rather than a path. It runs git only
// if a file has that name.
func (g *gitCommand) isRevision(w shell.Word) bool {
	name, known := w.In(g.dir)
	isPattern := w.Glob || strings.ContainsAny(w.Text, "*?") || strings.HasPrefix(w.Text, ":")
	switch {
	case isPattern || w.Is("."):
		return false
	case !known && w.From == nil:
		return true
	case !known:
		listsFiles := func(arg shell.Word) bool { return arg.Is("--name-only", "ls-files") }
		return !slices.Contains(g.Via, "xargs") && !slices.ContainsFunc(w.From.Args, listsFiles)
	}
	return !exists(name) || g.resolves(w)
}

// unlessResolving leaves out conflicts if the command picks a side of one.
func (g *gitCommand) unlessResolving(states loss.State) loss.State {
	if g.Has("--ours", "--theirs", "-m", "--merge") {
		return states &^ loss.Conflicted
	}
	return states
}

func (g *gitCommand) switchBranch() {
	if branch, ok := g.Value("-C", "--force-create"); ok {
		g.resetsBranch(branch, g.Operands)
	}
	if g.Has("-f", "--force", "--discard-changes") {
		g.discards(loss.Changed, wholeTree())
	}
}

func (g *gitCommand) restore() {
	staged := g.Has("-S", "--staged")
	switch {
	case g.Has("-p", "--patch"):
		// The user picks each hunk.
	case staged && !g.Has("-W", "--worktree"):
		g.unstages()
	case staged:
		g.discards(loss.Changed, g.Operands)
	default:
		g.discards(g.unlessResolving(loss.Unstaged|loss.Conflicted), g.Operands)
	}
}

// rm checks git rm, which refuses to remove a changed file unless it is forced.
func (g *gitCommand) rm() {
	switch {
	case g.Has("-n", "--dry-run"):
		// A dry run changes nothing.
	case g.Has("--cached"):
		g.noteStateChange(loss.Changed, loss.Untracked)
	case g.Has("-f", "--force"):
		g.discards(loss.Changed, g.Operands)
	}
}

// apply checks git apply, which discards edits if it reverses the working tree's own diff.
func (g *gitCommand) apply() {
	if !g.Has("--cached", "--check") {
		g.checkUndoneEdits(g.command, g.dir, g.Has("-R", "--reverse"))
	}
}

func (g *gitCommand) overwriteTree() {
	resets := g.Has("--reset") && g.Has("-u")
	forces := g.Has("-f", "--force") && !g.Has("--prefix")
	if resets || forces {
		g.discards(loss.Changed, wholeTree())
	}
}

func (g *gitCommand) clean() {
	if g.Has("-n", "--dry-run", "-i", "--interactive") {
		return
	}
	states := loss.Untracked
	if g.Has("-X") {
		states = loss.Ignored
	} else if g.Has("-x") || g.earlier.unignored {
		states |= loss.Ignored
	}
	paths := g.Operands
	if len(paths) == 0 {
		paths = []shell.Word{shell.Literal(".")}
	}
	g.discards(states, paths)
}

// spares reports whether the command leaves a file alone, or the file can be made again.
func (g *gitCommand) spares(f loss.File) bool {
	if g.subcommand != "clean" {
		return disposable(f, g.top)
	}
	excluded := slices.ContainsFunc(g.Values("-e", "--exclude"), func(pattern shell.Word) bool {
		ok, _ := path.Match(strings.Trim(pattern.Text, "/"), path.Base(f.Path))
		return ok && !g.Has("-X")
	})
	// Without -d or a path, git clean does not enter untracked folders.
	skipsFolders := !g.Has("-d") && len(g.Operands) == 0
	isSkipped := skipsFolders && f.IsDir && f.Path != g.dir
	return excluded || disposable(f, g.top) || isSkipped
}

func (g *gitCommand) worktree() {
	if len(g.Operands) < 2 || !g.Operands[0].Is("remove") || !g.Has("-f", "--force") {
		return
	}
	if g.addedWorktree(g.Operands[1]) {
		return
	}
	dir, _ := g.Operands[1].In(g.dir)
	if dir != "" && !exists(dir) {
		dir = g.worktreeEndingIn(g.Operands[1].Text)
		if dir == "" {
			return
		}
	}
	g.dir, g.top = "", ""
	g.enter(dir)
	if dir != "" {
		g.inScratch = false // a worktree holds a branch's work, wherever it is
	}
	g.discards(loss.Changed|loss.Untracked, wholeTree())
}

// worktreeEndingIn finds a worktree by the last components of its path, as git does.
func (g *gitCommand) worktreeEndingIn(name string) string {
	out, _ := g.query("worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(out, "\n") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok && strings.HasSuffix(dir, "/"+name) && exists(dir) {
			return dir
		}
	}
	return ""
}

func (g *gitCommand) submodule() {
	words := g.Operands
	if len(words) == 0 || g.inScratch {
		return
	}
	forces := words[0].Is("deinit", "update") && g.Has("-f", "--force")
	discards := strings.Contains(g.Source, "reset --hard") || strings.Contains(g.Source, "git clean")
	if forces || words[0].Is("foreach") && discards {
		g.discardsInSubmodules("submodule " + words[0].Text)
	}
}

// discardsInSubmodules asks without inspecting the submodules, since that could run their filters.
func (g *gitCommand) discardsInSubmodules(subcommand string) {
	g.report(gitDiscard,
		"`git %s` would discard the uncommitted changes in submodules. "+
			"See them with `git submodule foreach git status`.",
		subcommand)
}

// discards asks if files in one of the states match the pathspecs.
func (g *gitCommand) discards(states loss.State, words []shell.Word) {
	if g.inScratch {
		return
	}
	if g.Has("--recurse-submodules") && exists(g.top+"/.gitmodules") {
		g.discardsInSubmodules(g.subcommand + " --recurse-submodules")
	}
	if err := g.inspectCtx.Err(); err != nil {
		g.reportUnchecked(gitDiscard, err)
		return
	}
	pathspecs := []string{":/"}
	if len(words) > 0 && !slices.ContainsFunc(words, func(w shell.Word) bool { return !w.Known }) {
		pathspecs = nil
		for _, w := range words {
			pathspecs = append(pathspecs, w.Text)
		}
	}
	var lost loss.Summary
	var files []loss.File
	current, err := g.currentStates(states, words), g.requireRepo()
	if err == nil {
		files, err = loss.Status(g.inspectCtx, g.top, g.dir, current, pathspecs)
	}
	if err == nil {
		var more []loss.File
		more, err = g.lostInSubmodules(pathspecs)
		files = append(files, more...)
	}
	for _, f := range append(files, g.changedEarlier(states|current, pathspecs)...) {
		err = errors.Join(err, loss.Walk(g.inspectCtx, f, g.spares, lost.Add))
	}
	switch {
	case !lost.Empty():
		g.report(gitDiscard, "`git %s` would discard %s. To keep a copy, use `git stash -u`.",
			g.subcommand, lost.Describe(g.show))
	case err != nil:
		g.reportUnchecked(gitDiscard, err)
	case g.earlier.unknownChanges:
		g.report(gitDiscard,
			"`git %s` may discard changes made by an earlier command on this line. Run the commands separately.",
			g.subcommand)
	}
}

// changedEarlier returns the files that the line itself brings into one of the states.
func (g *gitCommand) changedEarlier(states loss.State, pathspecs []string) (files []loss.File) {
	matched := func(name string) bool {
		return g.top != "" && safefs.Within(g.top, name) && slices.ContainsFunc(pathspecs, func(spec string) bool {
			full, _ := shell.Literal(spec).In(g.dir)
			isPattern := strings.HasPrefix(spec, ":") || strings.ContainsAny(spec, "*?[")
			return isPattern || safefs.Within(path.Clean(full), name)
		})
	}
	var names []string
	for _, w := range g.earlier.writes {
		names = append(names, w.path)
	}
	for _, m := range g.earlier.moves {
		names = append(names, m.to)
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !matched(name) }) {
		state := loss.Untracked
		if out, _ := g.query("ls-tree", "HEAD", "--", name); out != "" {
			state = loss.Unstaged
		}
		if state&states != 0 {
			files = append(files, loss.File{Path: name, State: state})
		}
	}
	return files
}
