package guardrail

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/shell"
)

// gitShape is a git subcommand that can lose work, move it, or reach a remote.
type gitShape struct {
	subcommand  string
	short, long string // as in shell.Syntax
	check       func(*gitCommand)
}

func gitShapes() []gitShape {
	return []gitShape{
		{"reset", "", "hard help keep merge mixed soft pathspec-from-file: recurse-submodules", (*gitCommand).reset},
		{"add", "", "dry-run update", (*gitCommand).add},
		{"commit", "c:C:F:m:t:S::u::", "all author: date: dry-run file: fixup: message: only patch squash: trailer:", (*gitCommand).commit},
		{"checkout", "b:B:", "force merge orphan: ours patch pathspec-from-file: theirs", (*gitCommand).checkout},
		{"switch", "c:C:", "create: detach discard-changes force force-create: orphan:", (*gitCommand).switchBranch},
		{"restore", "s:", "merge ours patch pathspec-from-file: source: staged theirs worktree", (*gitCommand).restore},
		{"clean", "e:", "dry-run exclude: force interactive", (*gitCommand).clean},
		{"rm", "", "cached dry-run force pathspec-from-file:", (*gitCommand).rm},
		{"apply", "", "cached check reverse", (*gitCommand).apply},
		{"read-tree", "", "reset", (*gitCommand).overwriteTree},
		{"checkout-index", "", "all force prefix:", (*gitCommand).overwriteTree},
		{"stash", "m:", "all include-untracked message: patch staged", (*gitCommand).stash},
		{"worktree", "", "force", (*gitCommand).worktree},
		{"submodule", "", "force", (*gitCommand).submodule},
		{"branch", "", "delete force move remotes", (*gitCommand).branch},
		{"update-ref", "m:", "", (*gitCommand).updateRef},
		{"reflog", "", "dry-run", (*gitCommand).expire},
		{"gc", "", "prune", (*gitCommand).expire},
		{"prune", "", "dry-run", (*gitCommand).expire},
		{"filter-branch", "", "", (*gitCommand).rewrite},
		{"filter-repo", "", "analyze dry-run", (*gitCommand).rewrite},
		{"push", "o:", "all delete dry-run exec: follow-tags force force-with-lease mirror prune push-option: receive-pack: repo: tags", (*gitCommand).push},
	}
}

// gitCommand is a git command in one directory.
type gitCommand struct {
	*evaluation
	command
	shell.Options
	subcommand string
	// dir is "" if it is unknown, and top if it is in no repository.
	dir, top string
	// inScratch is set for a throwaway repository, which has nothing to lose.
	inScratch bool
}

func (r *evaluation) git(c command, g shell.Git) {
	shapes := gitShapes()
	if i := slices.IndexFunc(shapes, func(s gitShape) bool { return s.subcommand == g.Subcommand }); i >= 0 {
		opts := shell.Syntax{Short: shapes[i].short, Long: shapes[i].long, Prefixes: true}.Parse(g.Args)
		for _, dir := range append(gitDirs(c, g), r.leftBehind(c, g)...) {
			run := &gitCommand{evaluation: r, command: c, Options: opts, subcommand: g.Subcommand}
			if g.GitDir == nil && g.WorkTree == nil {
				run.enter(dir)
			}
			if !opts.Has("-h", "--help") {
				shapes[i].check(run)
			}
		}
	}
	r.earlier.ranGit(c.Invocation, g)
	r.earlier.lastGit = c.Invocation
}

// gitDirs returns where git works, after -C, in each of the command's directories.
func gitDirs(c command, g shell.Git) []string {
	dirs, elsewhere := []string{g.Dir}, *c.Invocation
	for _, elsewhere.Dir = range c.dirs[1:] {
		other, _ := elsewhere.Git()
		dirs = append(dirs, other.Dir)
	}
	return slices.Compact(dirs)
}

// leftBehind returns where a clean or a reset works if the cd to a temporary directory has failed.
func (r *evaluation) leftBehind(c command, g shell.Git) []string {
	cd := r.earlier.leftBy
	sweeps := g.Subcommand == "clean" || g.Subcommand == "reset"
	if !sweeps || cd == nil || g.Dir != "" || g.Global.Has("-C") || !c.InTemp(shell.Literal(".")) || c.follows(cd) {
		return nil
	}
	return []string{cd.Dir}
}

func (g *gitCommand) enter(dir string) {
	if dir == "" {
		g.inScratch = g.InTemp(shell.Literal("x"))
		return
	}
	g.dir = g.Target(dir)
	repo, _ := git.Find(g.dir)
	g.top, g.inScratch = repo.Top, g.locate(g.dir, "").class == scratch
}

// ranGit notes the git commands after which a look at today's state misleads.
func (e *earlier) ranGit(inv *shell.Invocation, g shell.Git) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(g.Args, func(w shell.Word) bool { return w.Is(words...) })
	}
	switch g.Subcommand {
	case "stash":
		e.patched = e.patched || has("pop", "apply")
		e.stashed = e.stashed || !has("list", "show", "drop", "clear")
	case "apply":
		e.patched = e.patched || !has("--check", "--stat", "--numstat")
	case "reset": // to another commit, it turns what was committed into changes
		e.patched = e.patched || has("--soft") || !has("--hard", "--keep", "--merge") && slices.ContainsFunc(g.Args, looksLikeCommit)
	case "commit", "merge", "cherry-pick", "revert", "rebase", "am":
		e.committed = true
	case "switch", "checkout":
		if !has("--", ".") && !restoresFile(g) {
			e.switched, e.lastSwitch = true, inv
		}
	case "rm", "mv":
		for _, w := range g.Args {
			e.changes(w)
		}
	case "tag":
		for _, w := range g.Args {
			e.tags = append(e.tags, w.Text)
		}
	}
}

// restoresFile reports whether a checkout names only a file, and so keeps the branch.
// A name without an extension is as likely to be a branch.
func restoresFile(g shell.Git) bool {
	if g.Subcommand != "checkout" || len(g.Args) != 1 {
		return false
	}
	name, known := g.Args[0].In(g.Dir)
	extension := path.Ext(name)
	// A deleted file is restored too. release/1.x and v1.10 are branches.
	isDeleted := strings.Contains(g.Args[0].Text, "/") && len(extension) > 2 && !strings.ContainsAny(extension, "0123456789")
	return known && extension != "" && (isDeleted || hasContent(name))
}

// looksLikeCommit tells HEAD~1, origin/main or a hash from HEAD and from most paths.
func looksLikeCommit(w shell.Word) bool {
	return !w.Known || strings.ContainsAny(w.Text, "~^@") || strings.HasPrefix(w.Text, "origin/") || w.Is("main", "master") ||
		len(w.Text) >= 7 && strings.Trim(w.Text, "0123456789abcdef") == ""
}

// ask runs a git command that only reads.
func (g *gitCommand) ask(args ...string) (string, error) {
	if err := g.findable(); err != nil {
		return "", err
	}
	return git.Run(g.look, g.dir, args...)
}

func (g *gitCommand) findable() error {
	switch {
	case g.dir == "":
		return errors.New("the line does not show which repository it works in")
	case g.top == "" || !exists(g.dir):
		return fmt.Errorf("there is no repository at %s now", g.show(g.dir))
	}
	return nil
}

// resolves reports whether a word names a commit today.
func (g *gitCommand) resolves(rev shell.Word) bool {
	_, err := g.ask("rev-parse", "--quiet", "--verify", "--end-of-options", rev.Text+"^{commit}")
	return rev.Known && err == nil
}

// unchecked asks because the look failed.
func (g *gitCommand) unchecked(rule hooks.Rule, err error) {
	g.report(rule, "What `git %s` would lose could not be checked: %s.", g.subcommand, lookFailure(err))
}

func lookFailure(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the look ran out of time"
	}
	return fmt.Sprintf("%.200v", err)
}
