package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// sharedBranches are those that others build on.
const sharedBranches = "main master trunk develop dev release releases production prod staging stable gh-pages"

func (g *gitCommand) push() {
	if g.Has("-n", "--dry-run") || g.pushesToOwnScratch() {
		return
	}
	say := func(rule hooks.Rule, format string, args ...any) {
		g.addScoped(g.call.Command, rule.Verdict(format+" `git push --dry-run` shows what it would send.", args...))
	}
	refspecs := g.Operands[min(1, len(g.Operands)):]
	switch {
	case g.Has("--mirror"):
		say(pushForce, "`git push --mirror` would overwrite and delete the remote's refs.")
	case g.Has("--prune"):
		say(pushDelete, "`git push --prune` would delete remote branches.")
	case g.Has("--all", "--branches", "--tags", "--follow-tags"):
		say(pushShared, "`git push` would publish all branches, or tags.")
	}
	if len(refspecs) == 0 {
		refspecs = []shell.Word{shell.Literal("@{push}")}
	}
	for _, refspec := range refspecs {
		name := g.destination(refspec)
		isForced := g.Has("-f", "--force") || strings.HasPrefix(refspec.Text, "+")
		hasLease := g.Has("--force-with-lease")
		pushesMany := g.Has("--mirror", "--prune", "--all", "--branches", "--tags")
		isSideBranch := func() bool { return !pushesMany && refspec.Known && !g.isShared(name) }
		switch {
		case g.Has("-d", "--delete") || strings.HasPrefix(strings.TrimPrefix(refspec.Text, "+"), ":"):
			say(pushDelete, "`git push` would delete %.100s on the remote.", name)
		case hasLease && !isForced && isSideBranch():
			say(pushLease, "`git push` would overwrite the history of %.100s on the remote.", name)
		case hasLease || isForced:
			say(pushForce, "`git push` would overwrite the history of %.100s on the remote.", name)
		case pushesMany: // reported above
		case !isSideBranch():
			say(pushShared, "`git push` would publish to %.100s, which others may build on.", name)
		default:
			say(pushSide, "`git push` would publish the branch %.100s.", name)
		}
	}
}

// unknownBranch is the destination of a push whose branch is not known. No branch has a name with spaces.
const unknownBranch = "the current branch"

// destination returns the name on the remote that a refspec updates.
func (g *gitCommand) destination(refspec shell.Word) string {
	name := strings.TrimPrefix(refspec.Text[strings.LastIndexByte(refspec.Text, ':')+1:], "+")
	if !list.Has("@{push} HEAD @", name) {
		return strings.TrimPrefix(name, "refs/heads/")
	}
	if name == "@{push}" && g.pushDefault() == "matching" {
		return unknownBranch
	}
	if g.earlier.switched {
		if name == "@{push}" && list.Has("upstream tracking", g.pushDefault()) {
			return unknownBranch // a new branch may track the one that it started from
		}
		return g.newBranch()
	}
	if out, err := g.query("rev-parse", "--abbrev-ref", name); err == nil && name == "@{push}" {
		_, branch, _ := strings.Cut(strings.TrimSpace(out), "/")
		return branch
	}
	if out, err := g.query("symbolic-ref", "--short", "HEAD"); err == nil {
		return strings.TrimSpace(out)
	}
	return unknownBranch
}

// pushDefault returns the setting that says what a bare git push sends, or "".
func (g *gitCommand) pushDefault() string {
	out, _ := g.query("config", "--get", "push.default")
	return strings.TrimSpace(out)
}

// newBranch returns the branch that the line has made and switched to, if the
// push runs only when that has worked.
func (g *gitCommand) newBranch() string {
	last, _ := g.earlier.lastSwitch.Git()
	opts := shell.Syntax{Short: "b:B:c:C:", Long: "create:"}.Parse(last.Args)
	name, creates := opts.Value("-b", "-B", "-c", "-C", "--create")
	if !creates || !name.Known || g.Target(last.Dir) != g.dir {
		return unknownBranch
	}
	for inv, succeeded := range g.Given() {
		if inv == g.earlier.lastSwitch && succeeded {
			return name.Text
		}
	}
	return unknownBranch
}

// isShared reports whether a name is a tag, or a branch that others may build on.
func (g *gitCommand) isShared(name string) bool {
	if name == unknownBranch || slices.Contains(g.earlier.tags, name) {
		return true
	}
	first, _, _ := strings.Cut(name, "/")
	isRelease := isVersion(name) || list.Has("release releases", first) || strings.HasPrefix(name, "release-")
	mayBeAnyRef := list.Has("refs tag", first) || strings.Contains(name, "*")
	if isRelease || mayBeAnyRef || list.Has(sharedBranches, name) {
		return true
	}
	// A tag prints a line without a target, and a remote's HEAD names its default branch.
	out, err := g.query("for-each-ref", "--format=%(symref:lstrip=3)", "refs/tags/"+name, "refs/remotes/*/HEAD")
	if err != nil { // with no repository to ask, a name such as fix/login is still a side branch's
		return first == name || isVersion(path.Base(name))
	}
	return strings.Contains("\n"+out, "\n\n") || list.Has(out, name)
}

func isVersion(name string) bool {
	return strings.Contains(name, ".") && strings.IndexAny(strings.TrimPrefix(name, "v"), "0123456789") == 0
}
