package guardrail

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/shell"
)

// isMerged reports whether a branch's changes will be kept in other commits by the time the command runs.
func (g *gitCommand) isMerged(branch string) bool {
	return g.squashedOnLine(branch) || !g.earlier.committed && g.wasMerged(branch)
}

// squashedOnLine reports whether the line itself has squashed a branch into a commit.
func (g *gitCommand) squashedOnLine(branch string) bool {
	squashes := func(merge shell.Options) bool {
		return merge.Has("--squash") && len(merge.Operands) == 1 && merge.Operands[0].Is(branch)
	}
	return slices.ContainsFunc(g.succeededGit("merge"), squashes) && len(g.succeededGit("commit")) > 0
}

// wasMerged reports whether the changes of a branch are in a main branch under
// other commits, as after a squash or a rebase on GitHub.
func (g *gitCommand) wasMerged(branch string) bool {
	ref := "refs/heads/" + branch
	ahead, err := g.query("rev-list", "--max-count=1", ref,
		"--not", "--exclude="+branch, "--branches", "--remotes", "--")
	if err != nil || ahead == "" {
		return false
	}
	mains, _ := g.query("for-each-ref", "--format=%(refname)", "refs/remotes/*/HEAD", "refs/remotes/*/main",
		"refs/remotes/*/master", "refs/heads/main", "refs/heads/master", "refs/heads/develop", "refs/heads/trunk")
	return slices.ContainsFunc(strings.Fields(mains), func(main string) bool {
		isDropped := slices.Contains(g.earlier.dropped, strings.TrimPrefix(main, "refs/heads/"))
		return !isDropped && g.holdsChanges(main, ref)
	})
}

// holdsChanges reports whether main has one commit with all the changes of ref, or one for each of its commits.
func (g *gitCommand) holdsChanges(main, ref string) bool {
	whole := g.patchIDs("diff", "--full-index", "--no-renames", "--no-color", main+"..."+ref, "--")
	if len(whole) == 0 {
		return false
	}
	names, _ := g.query("diff", "--name-only", "--no-renames", "-z", main+"..."+ref, "--")
	log := []string{"log", "-p", "--full-index", "--no-renames", "--no-color", "--max-count=200"}
	log = append(log, ref+".."+main, "--")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		log = append(log, ":(top,literal)"+name)
	}
	if slices.Contains(g.patchIDs(log...), whole[0]) {
		return true
	}
	unmatched, err := g.query("rev-list", "--cherry-pick", "--right-only", main+"..."+ref, "--")
	return err == nil && unmatched == ""
}

// patchIDs returns git's fingerprint of each patch that a command prints, and none if it fails.
func (g *gitCommand) patchIDs(args ...string) (ids []string) {
	patches, err := g.query(args...)
	if err != nil || patches == "" {
		return nil
	}
	out, _ := git.Pipe(g.inspectCtx, g.dir, patches, "patch-id", "--stable")
	for line := range strings.Lines(out) {
		id, _, _ := strings.Cut(line, " ")
		ids = append(ids, id)
	}
	return ids
}
