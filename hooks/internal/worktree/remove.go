package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// maxCompared is the size of the largest copied file that is compared with its original.
const maxCompared = 64 << 20

// Remove removes a linked worktree, unless it has changes. Its branch stays.
func (m Manager) Remove(ctx context.Context, path string) error {
	repo, ok := linkedAt(filepath.Clean(path))
	if !filepath.IsAbs(path) || !ok {
		return fmt.Errorf("%.200q is not a linked worktree; give an absolute path from `git worktree list`", path)
	}
	r, err := newRunner(ctx, repo.Top)
	if err != nil {
		return err
	}
	if err := keepCommits(ctx, r); err != nil {
		return err
	}
	main := mainCheckout(repo)
	copies := m.spareCopies(ctx, r, main)
	for _, file := range copies {
		err = errors.Join(err, safefs.Remove(repo.Top, file))
	}
	if err == nil {
		_, err = r.run(ctx, "worktree", "remove", repo.Top)
	}
	if err == nil {
		return nil
	}
	if len(copies) > 0 {
		err = errors.Join(err, copyFiles(ctx, main, repo.Top, m.Copy))
	}
	return fmt.Errorf("%w\nCommit the changes, or keep the worktree", err)
}

// keepCommits creates a branch for commits that only a detached HEAD holds. Git
// would drop them without a warning.
func keepCommits(ctx context.Context, r runner) error {
	if r.succeeds(ctx, "symbolic-ref", "--quiet", "HEAD") {
		return nil
	}
	lone, err := r.run(ctx, "rev-list", "--max-count=1", "--abbrev-commit",
		"HEAD", "--not", "--branches", "--tags", "--remotes", "--")
	if lone != "" {
		_, err = r.run(ctx, "branch", "worktree-"+lone, "HEAD")
	}
	return err
}

// spareCopies lists the untracked files that were copied in and still equal the main
// checkout's. It returns none if the worktree has other changes, since git then refuses anyway.
func (m Manager) spareCopies(ctx context.Context, r runner, main string) (copies []string) {
	copied, _ := matching(main, m.Copy)
	if len(copied) == 0 {
		return nil
	}
	status, _ := r.run(ctx, "status", "--porcelain", "-z", "--ignore-submodules=dirty")
	for entry := range strings.FieldsFuncSeq(status, func(r rune) bool { return r == 0 }) {
		file, untracked := strings.CutPrefix(entry, "?? ")
		isCopy := untracked && slices.Contains(copied, file)
		if !isCopy || !sameContent(filepath.Join(main, file), filepath.Join(r.dir, file)) {
			return nil
		}
		copies = append(copies, file)
	}
	return copies
}

func sameContent(a, b string) bool {
	info, err := os.Stat(a)
	return err == nil && info.Size() <= maxCompared && safefs.SameContent(a, b)
}
