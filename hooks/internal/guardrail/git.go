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
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/options"
	"github.com/hookharness/harness/hooks/shell"
)

// gitSubcommand is a git subcommand that can lose work, move it, or reach a remote.
type gitSubcommand struct {
	subcommand string
	check      func(*gitCommand)
}

func gitSubcommands() []gitSubcommand {
	return []gitSubcommand{
		{"reset", (*gitCommand).reset},
		{"add", (*gitCommand).add},
		{"commit", (*gitCommand).commit},
		{"checkout", (*gitCommand).checkout},
		{"switch", (*gitCommand).switchBranch},
		{"restore", (*gitCommand).restore},
		{"clean", (*gitCommand).clean},
		{"rm", (*gitCommand).rm},
		{"apply", (*gitCommand).apply},
		{"read-tree", (*gitCommand).overwriteTree},
		{"checkout-index", (*gitCommand).overwriteTree},
		{"stash", (*gitCommand).stash},
		{"worktree", (*gitCommand).worktree},
		{"submodule", (*gitCommand).submodule},
		{"branch", (*gitCommand).branch},
		{"update-ref", (*gitCommand).updateRef},
		{"reflog", (*gitCommand).expire},
		{"gc", (*gitCommand).expire},
		{"prune", (*gitCommand).expire},
		{"filter-branch", (*gitCommand).rewrite},
		{"filter-repo", (*gitCommand).rewrite},
		{"push", (*gitCommand).push},
	}
}

// gitCommand is a git command in one directory.
type gitCommand struct {
	*evaluation
	command
	shell.Options
	subcommand string
	// dir is where git runs, or "" if that is unknown. top is its repository, or "" if there is none.
	dir, top string
	// inScratch is set for a throwaway repository, which has nothing to lose.
	inScratch bool
}

func (e *evaluation) checkGit(c command, g shell.Git) {
	subcommands := gitSubcommands()
	if i := slices.IndexFunc(subcommands, func(s gitSubcommand) bool { return s.subcommand == g.Subcommand }); i >= 0 {
		short, long, _ := options.Git(g.Subcommand)
		opts := shell.Syntax{Short: short, Long: long, Prefixes: true}.Parse(g.Args)
		for _, dir := range append(gitDirs(c, g), e.dirsIfCdFails(c, g)...) {
			run := &gitCommand{evaluation: e, command: c, Options: opts, subcommand: g.Subcommand}
			if g.GitDir == nil && g.WorkTree == nil {
				run.enter(dir)
			}
			if !opts.Has("-h", "--help") {
				subcommands[i].check(run)
			}
		}
	}
	e.earlier.ranGit(c.Invocation, g)
	e.earlier.lastGit = c.Invocation
}

// gitDirs returns where git works, after -C, in each of the command's directories.
func gitDirs(c command, g shell.Git) []string {
	dirs, elsewhere := []string{g.Dir}, *c.Invocation
	for _, dir := range c.dirs[1:] {
		elsewhere.Dir = dir
		other, _ := elsewhere.Git()
		dirs = append(dirs, other.Dir)
	}
	return slices.Compact(dirs)
}

// dirsIfCdFails returns where a clean or a reset works if the cd to a temporary directory has failed.
func (e *evaluation) dirsIfCdFails(c command, g shell.Git) []string {
	cd := e.earlier.lastCd
	if cd == nil || !list.Has("clean reset", g.Subcommand) {
		return nil
	}
	runsInTemp := g.Dir == "" && !g.Global.Has("-C") && c.InTemp(shell.Literal("."))
	if !runsInTemp || c.follows(cd) {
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

// ranGit records the git commands after which the repository's current state would mislead.
func (e *earlierEffects) ranGit(inv *shell.Invocation, g shell.Git) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(g.Args, func(w shell.Word) bool { return w.Is(words...) })
	}
	switch g.Subcommand {
	case "stash":
		e.unknownChanges = e.unknownChanges || has("pop", "apply")
		e.stashed = e.stashed || !has("list", "show", "drop", "clear")
	case "apply":
		e.unknownChanges = e.unknownChanges || !has("--check", "--stat", "--numstat")
	case "reset": // to another commit, it turns what was committed into changes
		mixed := !has("--hard", "--keep", "--merge")
		uncommits := has("--soft") || mixed && slices.ContainsFunc(g.Args, looksLikeCommit)
		e.unknownChanges = e.unknownChanges || uncommits
	case "commit", "merge", "cherry-pick", "revert", "rebase", "am":
		e.committed = true
	case "switch", "checkout":
		if !has("--", ".") && !restoresFile(g) {
			e.switched, e.lastSwitch = true, inv
		}
	case "rm", "mv":
		for _, w := range g.Args {
			e.noteChanged(w)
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
	looksLikeFile := len(extension) > 2 && !strings.ContainsAny(extension, "0123456789")
	mayBeDeleted := looksLikeFile && strings.Contains(g.Args[0].Text, "/")
	if !known || extension == "" {
		return false
	}
	return mayBeDeleted || hasContent(name)
}

// looksLikeCommit tells HEAD~1, origin/main or a hash from HEAD and from most paths.
func looksLikeCommit(w shell.Word) bool {
	if !w.Known {
		return true
	}
	isHash := len(w.Text) >= 7 && strings.Trim(w.Text, "0123456789abcdef") == ""
	isRelative := strings.ContainsAny(w.Text, "~^@")
	isBranch := strings.HasPrefix(w.Text, "origin/") || w.Is("main", "master")
	return isHash || isRelative || isBranch
}

// query runs a git command that only reads.
func (g *gitCommand) query(args ...string) (string, error) {
	if err := g.requireRepo(); err != nil {
		return "", err
	}
	return git.Run(g.inspectCtx, g.dir, args...)
}

// requireRepo returns an error unless the command runs in a known repository that exists now.
func (g *gitCommand) requireRepo() error {
	switch {
	case g.dir == "":
		return errors.New("the command does not show which repository it runs in")
	case g.top == "" || !exists(g.dir):
		return fmt.Errorf("there is no repository at %s now", g.show(g.dir))
	}
	return nil
}

// resolves reports whether a word names a commit now.
func (g *gitCommand) resolves(rev shell.Word) bool {
	_, err := g.query("rev-parse", "--quiet", "--verify", "--end-of-options", rev.Text+"^{commit}")
	return rev.Known && err == nil
}

// reportUnchecked asks because the repository could not be inspected.
func (g *gitCommand) reportUnchecked(rule hooks.Rule, err error) {
	g.report(rule, "`git %s` may lose work, and harness could not check: %s.", g.subcommand, describeFailure(err))
}

func describeFailure(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the check ran out of time"
	}
	return fmt.Sprintf("%.200v", err)
}
