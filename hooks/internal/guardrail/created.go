package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// linkers put files that are kept elsewhere under a new name.
const linkers = "ln mount sshfs bindfs"

// noteCreated remembers the paths that a command creates if they are missing.
func (e *evaluation) noteCreated(c command, effects []shell.Effect) {
	words := c.Rewrites()
	if list.Has("venv virtualenv", c.Program) {
		words = shell.Syntax{}.Parse(c.Args).Operands
	}
	for _, effect := range effects {
		switch effect.Op {
		case shell.Write, shell.Append, shell.Touch:
			words = append(words, effect.Target)
		case shell.Move: // only a plain move is followed to its origin
			e.earlier.mayHoldOlderFiles = e.earlier.mayHoldOlderFiles || !effect.Target.Known || effect.By != "mv"
		}
	}
	e.earlier.mayHoldOlderFiles = e.earlier.mayHoldOlderFiles || list.Has(linkers, c.Program) ||
		slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Is("--remove-files") })
	dir, args := c.Dir, c.Args
	git, isGit := c.Git()
	if isGit {
		dir, args = git.Dir, git.Args
	}
	addsWorktree := git.Subcommand == "worktree" && len(args) > 0 && args[0].Is("add")
	if startsProject(c) || addsWorktree {
		words = append(words, shell.Literal(".git"))
		for _, w := range (shell.Syntax{}).Parse(args).Operands {
			if w.Known { // a clone is named after the end of its address
				end := strings.TrimSuffix(path.Base(w.Text), ".git")
				words = append(words, w, shell.Literal(w.Text+"/.git"), shell.Literal(end))
			}
		}
	}
	for _, w := range words {
		if name, known := w.In(dir); known && len(e.earlier.created) < maxEarlier {
			e.earlier.created = append(e.earlier.created, name)
		}
	}
}

// createdByLine reports whether nothing is at a path now, and an earlier command on the line puts it there.
func (e *evaluation) createdByLine(name string) bool {
	if len(e.earlier.created) == 0 || e.earlier.mayHoldOlderFiles || exists(name) {
		return false
	}
	return slices.ContainsFunc(e.earlier.created, func(created string) bool {
		created = e.Target(created)
		return safefs.Within(name, created) || safefs.Within(created, name) && !exists(created)
	})
}

// succeededGit returns the arguments of each earlier git command that has this subcommand, runs in the same
// directory, and must have succeeded for g to run.
func (g *gitCommand) succeededGit(subcommand string) (all []shell.Options) {
	own, _ := g.Git()
	for inv, succeeded := range g.Given() {
		before, ok := inv.Git()
		matches := ok && before.Subcommand == subcommand && before.Dir == own.Dir
		if matches && succeeded {
			all = append(all, shell.Syntax{Short: "b:B:m:"}.Parse(before.Args))
		}
	}
	return all
}

// addedWorktree reports whether the line itself has added the worktree that a word names.
func (g *gitCommand) addedWorktree(w shell.Word) bool {
	return g.InTemp(w) || slices.ContainsFunc(g.succeededGit("worktree"), func(before shell.Options) bool {
		return len(before.Operands) > 1 && before.Operands[0].Is("add") && before.Operands[1].Text == w.Text
	})
}

// clonedFrom returns the absolute path from which the line has cloned the repository.
func (g *gitCommand) clonedFrom() (shell.Word, bool) {
	for inv, succeeded := range g.Given() {
		before, _ := inv.Git()
		words := shell.Syntax{Short: "b:", Long: "branch: depth:"}.Parse(before.Args).Operands
		isClone := succeeded && before.Subcommand == "clone"
		if !isClone || len(words) != 2 || !path.IsAbs(words[0].Text) {
			continue
		}
		if into, known := words[1].In(before.Dir); known && g.Target(into) == g.dir {
			return words[0], true
		}
	}
	return shell.Word{}, false
}

// pushesToOwnScratch reports whether a push goes to a repository that the line has created in a
// temporary folder.
func (g *gitCommand) pushesToOwnScratch() bool {
	remote := shell.Literal("origin")
	if len(g.Operands) > 0 {
		remote = g.Operands[0]
	} else if g.Has("--repo") || !g.createdByLine(g.dir) {
		return false
	}
	address := remote
	if source, ok := g.clonedFrom(); ok && remote.Is("origin") {
		address = source
	}
	for _, before := range g.succeededGit("remote") {
		if words := before.Operands; len(words) == 3 && words[0].Is("add") && words[1].Is(remote.Text) {
			address = words[2]
		} else if len(words) > 0 && words[0].Is("set-url") {
			return false
		}
	}
	address, _ = address.CutPrefix("file://")
	if prefix := address.Prefix(); prefix != "" && prefix[0] != '/' && prefix[0] != '.' {
		return false // the name of a remote, or a host
	}
	name, known := address.In(g.dir)
	if !known {
		return g.InTemp(address)
	}
	name = g.Target(name)
	return g.locate(name, "").class == scratch && g.createdByLine(name)
}
