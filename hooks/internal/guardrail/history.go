package guardrail

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

func (g *gitCommand) branch() {
	force := g.Has("-f", "--force")
	switch words := g.Operands; {
	case len(words) == 0 || g.Has("-r", "--remotes"):
		// Listing branches, or deleting a copy of a remote's branch, loses nothing.
	case g.Has("-D") || force && g.Has("-d", "--delete"):
		for _, name := range words {
			g.dropsBranch(name)
		}
	case g.Has("-M") || force && g.Has("-m", "--move"):
		if onto := words[len(words)-1]; g.resolves(onto) {
			g.resetsBranch(onto, words[:len(words)-1])
		}
	case force:
		g.resetsBranch(words[0], words[1:])
	}
}

func (g *gitCommand) updateRef() {
	if len(g.Operands) == 0 {
		return
	}
	name, isBranch := g.Operands[0].CutPrefix("refs/heads/")
	switch {
	case g.Has("-d") && g.Operands[0].Is("HEAD", "refs/stash") && !g.inScratch:
		g.report(gitHistory, "`git update-ref -d` would delete %s, and may lose the commits that it points to.",
			g.Operands[0].Text)
	case isBranch && g.Has("-d"):
		g.dropsBranch(name)
	case isBranch:
		g.resetsBranch(name, g.Operands[1:])
	}
}

// dropsBranch asks if a branch holds commits that no other ref does.
func (g *gitCommand) dropsBranch(name shell.Word) {
	canResolve := name.Known && g.requireRepo() == nil && !g.earlier.committed
	if canResolve && !g.resolves(name) { // there is no such branch
		return
	}
	// A branch that this line has already dropped keeps nothing alive.
	if len(g.earlier.dropped) < maxEarlier {
		g.earlier.dropped = append(g.earlier.dropped, name.Text)
	}
	if name.Known && !g.inScratch && g.isMerged(name.Text) {
		return
	}
	revisions := []string{"refs/heads/" + name.Text, "--not", "--exclude=" + name.Text}
	for _, rm := range g.earlier.dropped {
		revisions = append(revisions, "--exclude="+rm)
	}
	g.dropsCommits([]shell.Word{name}, append(revisions, "--branches", "--remotes", "--tags")...)
}

// resetsBranch checks a command that points an existing branch at start, or at HEAD if start is empty.
func (g *gitCommand) resetsBranch(name shell.Word, start []shell.Word) {
	if g.resolves(name) {
		g.movesBranch(name, append(start, shell.Literal("HEAD"))[0])
	}
}

func (g *gitCommand) movesBranch(from, to shell.Word) {
	g.dropsCommits([]shell.Word{from, to}, "--end-of-options", to.Text+".."+from.Text)
}

// dropsCommits asks if `git rev-list` finds any commit for revisions. The revisions were built from
// words, so nothing can be checked unless all of those are known.
func (g *gitCommand) dropsCommits(words []shell.Word, revisions ...string) {
	if g.inScratch {
		return
	}
	for _, w := range words {
		if !w.Known {
			g.reportUnchecked(gitHistory, fmt.Errorf("%s is computed at run time", w.Text))
			return
		}
	}
	args := append([]string{"rev-list", "--format=%h %s", "--max-count=100"}, revisions...)
	out, err := g.query(append(args, "--")...)
	lines := strings.Split(strings.TrimSpace(out), "\n") // two for each commit
	switch count := len(lines) / 2; {
	case err != nil:
		g.reportUnchecked(gitHistory, err)
	case count == 1:
		g.report(gitHistory,
			"`git %s` would drop the commit %.80s. To keep it, make a branch first, or use `git revert`.",
			g.subcommand, lines[1])
	case count > 1:
		g.report(gitHistory,
			"`git %s` would drop %d commits, the newest being %.80s. "+
				"To keep them, make a branch first, or use `git revert`.",
			g.subcommand, count, lines[1])
	case g.earlier.committed || g.earlier.switched && words[0].Is("HEAD"):
		g.reportUnchecked(gitHistory, errors.New("an earlier command on this line moves HEAD"))
	}
}

// expire checks the commands that remove the reflog or unreachable commits, with which a mistake is undone.
func (g *gitCommand) expire() {
	age, _ := g.Value("--prune")
	editsReflog := len(g.Operands) > 0 && g.Operands[0].Is("expire", "delete", "drop")
	destroys := g.subcommand == "prune" || age.Is("now", "all") || editsReflog
	if destroys && !g.Has("-n", "--dry-run") && !g.inScratch {
		g.report(gitHistory,
			"`git %s` would make lost commits impossible to recover. A plain `git gc` keeps the recent ones.",
			g.subcommand)
	}
}

func (g *gitCommand) rewrite() {
	if !g.Has("--analyze", "--dry-run", "--version") && !g.inScratch {
		g.report(gitHistory, "`git %s` would rewrite the repository's whole history.", g.subcommand)
	}
}
