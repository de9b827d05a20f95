package guardrail

import (
	"slices"

	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
)

// shift is an earlier git command's moving of changes into or out of the index,
// a commit or a stash. A look at the disk shows them where they were before.
type shift struct {
	inv *shell.Invocation
	top string
	// Files in one of the states from come to be in the state to, or are safe if that is 0.
	from, to loss.State
	// paths limits what is made safe.
	paths []shell.Word
}

func (g *gitCommand) shifts(from, to loss.State, paths ...shell.Word) {
	if len(g.earlier.shifts) == maxEarlier {
		g.earlier.patched = true
		return
	}
	g.earlier.shifts = append(g.earlier.shifts, shift{g.Invocation, g.top, from, to, paths})
}

func (g *gitCommand) add() {
	switch {
	case g.Has("-n", "--dry-run"):
	case g.Has("-u", "--update"):
		g.shifts(loss.Unstaged, loss.Staged)
	default:
		g.shifts(loss.Unstaged|loss.Untracked, loss.Staged)
	}
}

func (g *gitCommand) unstages() {
	g.shifts(loss.Staged, loss.Unstaged)
	g.shifts(loss.Added, loss.Untracked)
}

func (g *gitCommand) commit() {
	switch {
	case len(g.Operands) > 0 || g.Has("-o", "--only", "-p", "--patch", "--dry-run", "--pathspec-from-file"):
	case g.Has("-a", "--all"):
		g.shifts(loss.Changed|loss.Added, 0)
	default:
		g.shifts(loss.Staged|loss.Added, 0)
	}
}

// stashes notes what a stash of the paths, or of all if there are none, makes safe.
func (g *gitCommand) stashes(paths []shell.Word) {
	saved := loss.Changed | loss.Added
	switch {
	case g.Has("-p", "--patch", "-S", "--staged", "--pathspec-from-file"):
		return
	case g.Has("-a", "--all"):
		saved |= loss.Untracked | loss.Ignored
	case g.Has("-u", "--include-untracked"):
		saved |= loss.Untracked
	}
	g.shifts(saved, 0, paths...)
}

// statesToday returns the states that files are in now, if they may be in one of
// states when the command runs on paths. It errs towards more: a command puts
// files at risk whatever it names, and makes them safe only if it must have succeeded.
func (g *gitCommand) statesToday(states loss.State, paths []shell.Word) loss.State {
	for _, s := range slices.Backward(g.earlier.shifts) {
		switch {
		case s.top != g.top:
		case s.to&states != 0:
			states |= s.from
		case s.to == 0 && g.follows(s.inv) && (len(s.paths) == 0 || s.inv.Dir == g.Dir && sameWords(s.paths, paths)):
			states &^= s.from
		}
	}
	return states
}

// follows reports whether the command runs only if an earlier one has succeeded.
func (c command) follows(earlier *shell.Invocation) bool {
	for inv, succeeded := range c.Given() {
		if inv == earlier {
			return succeeded
		}
	}
	return false
}

func sameWords(a, b []shell.Word) bool {
	return slices.EqualFunc(a, b, func(x, y shell.Word) bool { return x.Known && y.Is(x.Text) })
}
