package guardrail

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/shell"
)

// squashedOnLine reports whether the line itself has squashed a branch into a commit.
func (g *gitCommand) squashedOnLine(branch string) bool {
	squashes := func(merge shell.Options) bool {
		return merge.Has("--squash") && len(merge.Operands) == 1 && merge.Operands[0].Is(branch)
	}
	return slices.ContainsFunc(g.givenGit("merge"), squashes) && len(g.givenGit("commit")) > 0
}

// wasMerged reports whether the changes of a branch are in a main branch under
// other commits, as after a squash or a rebase on a forge.
func (g *gitCommand) wasMerged(branch string) bool {
	ref := "refs/heads/" + branch
	ahead, err := g.ask("rev-list", "--max-count=1", ref, "--not", "--exclude="+branch, "--branches", "--remotes", "--")
	if err != nil || ahead == "" {
		return false
	}
	mains, _ := g.ask("for-each-ref", "--format=%(refname)", "refs/remotes/*/HEAD", "refs/remotes/*/main",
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
	names, _ := g.ask("diff", "--name-only", "--no-renames", "-z", main+"..."+ref, "--")
	log := []string{"log", "-p", "--full-index", "--no-renames", "--no-color", "--max-count=200"}
	log = append(log, ref+".."+main, "--")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		log = append(log, ":(top,literal)"+name)
	}
	if slices.Contains(g.patchIDs(log...), whole[0]) {
		return true
	}
	unmatched, err := g.ask("rev-list", "--cherry-pick", "--right-only", main+"..."+ref, "--")
	return err == nil && unmatched == ""
}

// patchIDs returns git's fingerprint of each patch that a command prints, and none if it fails.
func (g *gitCommand) patchIDs(args ...string) (ids []string) {
	patches, err := g.ask(args...)
	if err != nil || patches == "" {
		return nil
	}
	out, _ := git.Pipe(g.look, g.dir, patches, "patch-id", "--stable")
	for line := range strings.Lines(out) {
		id, _, _ := strings.Cut(line, " ")
		ids = append(ids, id)
	}
	return ids
}
