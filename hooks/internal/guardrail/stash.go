package guardrail

import (
	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
)

func (g *gitCommand) stash() {
	switch words := g.Operands; {
	case g.inScratch:
		// A throwaway repository has nothing to lose.
	case len(words) == 0 || g.Dashes == 0:
		g.stashes(words)
	case words[0].Is("push"):
		g.stashes(words[1:])
	case words[0].Is("save"):
		g.stashes(nil)
	case words[0].Is("clear"), words[0].Is("drop") && !g.followsApply():
		g.dropsStash()
	}
}

// followsApply reports whether the stash to drop has just been applied, which makes the two a pop.
func (g *gitCommand) followsApply() bool {
	for inv, succeeded := range g.Given() {
		before, ok := inv.Git()
		if !ok {
			continue
		}
		ranJustBefore := succeeded && inv == g.earlier.lastGit && before.Dir == g.Dir
		if !ranJustBefore || before.Subcommand != "stash" {
			return false
		}
		words := shell.Syntax{}.Parse(before.Args).Operands
		return len(words) > 0 && words[0].Is("apply") && sameWords(words[1:], g.Operands[1:])
	}
	return false
}

func (g *gitCommand) dropsStash() {
	out, err := g.query("for-each-ref", "refs/stash")
	switch {
	case err != nil:
		g.reportUnchecked(gitDiscard, err)
	case out != "" || g.earlier.stashed:
		g.report(gitDiscard,
			"`git stash %s` would drop stashed work. `git stash pop` drops a stash only once it is applied.",
			g.Operands[0].Text)
	}
}

// stashes records which changes a stash saves. Without paths, it saves those of the whole tree.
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
	g.noteStateChange(saved, 0, paths...)
}
