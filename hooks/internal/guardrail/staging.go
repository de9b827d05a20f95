package guardrail

import (
	"slices"

	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
)

// stateChange records that an earlier git command moves changes into or out of the index, a commit or a
// stash. The disk still shows those changes where they were before.
type stateChange struct {
	inv *shell.Invocation
	top string
	// Files in one of the states in from end up in the state to. If to is 0, they are saved.
	from, to loss.State
	// paths, if set, limits which files are saved.
	paths []shell.Word
}

func (g *gitCommand) noteStateChange(from, to loss.State, paths ...shell.Word) {
	if len(g.earlier.stateChanges) == maxEarlier {
		g.earlier.unknownChanges = true
		return
	}
	g.earlier.stateChanges = append(g.earlier.stateChanges, stateChange{g.Invocation, g.top, from, to, paths})
}

func (g *gitCommand) add() {
	switch {
	case g.Has("-n", "--dry-run"):
		// A dry run stages nothing.
	case g.Has("-u", "--update"):
		g.noteStateChange(loss.Unstaged, loss.Staged)
	default:
		g.noteStateChange(loss.Unstaged|loss.Untracked, loss.Staged)
	}
}

func (g *gitCommand) unstages() {
	g.noteStateChange(loss.Staged, loss.Unstaged)
	g.noteStateChange(loss.Added, loss.Untracked)
}

func (g *gitCommand) commit() {
	switch {
	case len(g.Operands) > 0 || g.Has("-o", "--only", "-p", "--patch", "--dry-run", "--pathspec-from-file"):
		// Only some of the changes are committed, or none, so all stay at risk.
	case g.Has("-a", "--all"):
		g.noteStateChange(loss.Changed|loss.Added, 0)
	default:
		g.noteStateChange(loss.Staged|loss.Added, 0)
	}
}

// currentStates works backwards through the line. Given the states that the command discards in paths, it
// returns the states that those files are in now. It errs on the side of caution: an earlier command
// puts files at risk whichever it names, and saves them only if it must have succeeded.
func (g *gitCommand) currentStates(states loss.State, paths []shell.Word) loss.State {
	for _, s := range slices.Backward(g.earlier.stateChanges) {
		switch {
		case s.top != g.top:
			// That was in another repository.
		case s.to&states != 0:
			states |= s.from
		case s.to == 0 && g.follows(s.inv) && s.covers(g.Dir, paths):
			states &^= s.from
		}
	}
	return states
}

// covers reports whether the change applies to all of the paths, which are relative to dir.
func (s stateChange) covers(dir string, paths []shell.Word) bool {
	return len(s.paths) == 0 || s.inv.Dir == dir && sameWords(s.paths, paths)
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
