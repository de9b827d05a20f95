package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
)

// committedVersion returns a file's path if c writes git's version of that file, as `git show HEAD:a > a`
// does, and "" otherwise. from is the source if the write is a copy.
func (e *evaluation) committedVersion(c command, from string) string {
	if from != "" {
		copied, _ := e.earlier.lastWrite(e.Target(from))
		return copied.versionOf
	}
	for _, inv := range stages(c.Invocation) {
		git, ok := inv.Git()
		if !ok || !list.Has("show cat-file", git.Subcommand) {
			continue
		}
		for _, object := range (shell.Syntax{}).Parse(git.Args).Operands {
			if at := strings.LastIndexByte(object.Text, ':'); at >= 0 {
				return path.Clean("/" + object.Text[at+1:])
			}
		}
	}
	return ""
}

// restores reports whether a write replaces a workspace file with git's version of it.
func (e *evaluation) restores(c command, effect shell.Effect, from string, t target) bool {
	version := e.committedVersion(c, from)
	isOwnVersion := version != "" && strings.HasSuffix(t.path, version)
	return effect.Op == shell.Write && t.class == workspace && isOwnVersion
}

// checkUndoneEdits checks a command that applies the reverse of the tree's own diff,
// or unpacks an archive of a commit over the tree.
func (e *evaluation) checkUndoneEdits(c command, dir string, reverses bool) {
	for _, inv := range stages(c.Invocation)[1:] {
		source, ok := inv.Git()
		if !ok {
			continue
		}
		opts := shell.Syntax{Long: "format: prefix: remote:"}.Parse(source.Args)
		g := &gitCommand{evaluation: e, command: c, Options: opts, subcommand: source.Subcommand}
		g.enter(source.Dir)
		if dir == "" || e.Target(dir) != g.dir && e.Target(dir) != g.top {
			continue
		}
		unpacks := c.Program != "git" && c.Program != "patch"
		archivesTree := g.subcommand == "archive" && len(opts.Operands) > 0 && !opts.Has("--prefix", "--remote")
		switch {
		case unpacks && archivesTree:
			g.subcommand = "archive | " + c.Program
			g.discards(loss.Changed, opts.Operands[1:])
		case !unpacks && g.subcommand == "diff" && reverses != opts.Has("-R"):
			g.discardsDiff()
		}
	}
}

// discardsDiff checks the loss of what a git diff shows, unless it compares two commits.
func (g *gitCommand) discardsDiff() {
	paths, revisions := g.Operands, 0
	for len(paths) > 0 && revisions != g.Dashes {
		isRange := strings.Contains(paths[0].Text, "..") && !strings.HasPrefix(paths[0].Text, "../")
		if isRange {
			return
		} else if !g.resolves(paths[0]) {
			break
		}
		paths, revisions = paths[1:], revisions+1
	}
	if revisions < 2 {
		g.subcommand = "diff | " + g.Program
		if g.Program == "git" {
			g.subcommand = "apply"
		}
		g.discards(loss.Changed, paths)
	}
}

// checkUnpack checks patch and tar, which can discard edits with what git gives them.
func (e *evaluation) checkUnpack(c command) {
	if !list.Has("patch tar gtar bsdtar", c.Program) {
		return
	}
	opts := shell.Syntax{Short: "C:d:f::", Long: "directory:"}.Parse(c.Args)
	dir := c.Dir
	if other, ok := opts.Value("-C", "-d", "--directory"); ok {
		dir, _ = other.In(c.Dir)
	}
	// The first word of tar holds options even without a dash.
	startsWithX := len(opts.Operands) > 0 && strings.HasPrefix(opts.Operands[0].Text, "x")
	writes := c.Program == "patch" || opts.Has("-x", "--extract") || startsWithX
	if writes && !opts.Has("--dry-run", "-O", "-k", "--keep-old-files", "--skip-old-files") {
		e.checkUndoneEdits(c, dir, opts.Has("-R", "--reverse"))
	}
}
