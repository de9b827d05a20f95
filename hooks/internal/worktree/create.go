// Package worktree makes and removes git worktrees in one folder.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp/safefs"
)

// undoTime is reserved before the deadline for removing a half-made worktree.
const undoTime = 10 * time.Second

// Manager makes and removes worktrees.
type Manager struct {
	// Folder holds the worktrees.
	Folder string
	// Copy lists the files, folders and globs of the main checkout that a new worktree gets.
	Copy         []string
	FetchTimeout time.Duration
}

// Create returns the path of the worktree called name, of the repository that
// holds cwd, and makes it if need be. After an error there is no new worktree or branch.
func (m Manager) Create(ctx context.Context, cwd, name string) (string, error) {
	repo, ok := git.Find(safefs.Resolve(cwd))
	if !ok {
		return "", fmt.Errorf("%q is not in a git repository; start from a checkout", cwd)
	}
	r, err := newRunner(ctx, repo.Top)
	if err != nil {
		return "", err
	}
	if !isBranchName(ctx, r, name) {
		return "", fmt.Errorf("%.80q is not a valid branch name; use one such as fix/parser", name)
	}
	// Sub-agents start side by side, and their fetches would fight over the refs.
	lock := flock.New(repo.CommonDir, flock.SetFlag(os.O_RDONLY))
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond) // without it, git's own locks still keep the repository whole
	defer lock.Close()

	path := filepath.Join(m.Folder, repositoryName(repo)+"-"+slug(name))
	if _, err := os.Lstat(path); err == nil {
		return path, checkExisting(ctx, repo, path, name)
	}
	if err := m.fetch(ctx, r); err != nil {
		return "", err
	}
	return path, m.add(ctx, r, mainCheckout(repo), path, name)
}

// checkExisting returns an error unless what is at path can serve as the worktree called name.
func checkExisting(ctx context.Context, repo git.Repo, path, name string) error {
	found, ok := linkedAt(path)
	if !ok || safefs.Resolve(found.CommonDir) != safefs.Resolve(repo.CommonDir) {
		return fmt.Errorf("%q exists and is not a worktree of this repository; choose another name", path)
	}
	head, _ := git.Run(ctx, path, "symbolic-ref", "--quiet", "HEAD")
	branch := strings.TrimPrefix(strings.TrimSpace(head), "refs/heads/")
	if branch != name && slug(branch) == slug(name) {
		return fmt.Errorf("%q is the worktree of the branch %q; use that name, or choose another", path, branch)
	}
	return nil
}

func (m Manager) fetch(ctx context.Context, r runner) error {
	ctx, cancel := context.WithTimeout(ctx, m.FetchTimeout)
	defer cancel()
	_, err := r.run(ctx, "fetch", "--quiet", "--no-recurse-submodules", "--upload-pack=git-upload-pack", "origin")
	if err != nil {
		return fmt.Errorf("%w\nMake `git fetch origin` work without a prompt in %q, then try again", err, r.dir)
	}
	return nil
}

func (m Manager) add(ctx context.Context, r runner, main, path, name string) error {
	work, cancel := process.Early(ctx, undoTime)
	defer cancel()
	flags, start, err := startingPoint(work, r, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.Folder, 0o755); err != nil {
		return err
	}
	// Git still lists a worktree whose folder was deleted by hand.
	_, _ = r.run(work, "worktree", "remove", path)
	hadBranch := r.hasRef(ctx, "refs/heads/"+name)
	_, err = r.run(work, slices.Concat([]string{"worktree", "add", "--quiet"}, flags, []string{path, start})...)
	if err == nil {
		err = copyFiles(work, main, path, m.Copy)
	} else if strings.Contains(err.Error(), "filter") {
		err = fmt.Errorf("%w\nOnly LFS and the filters of your global git config run here", err)
	}
	if err == nil {
		return nil
	}
	if _, made := linkedAt(path); made {
		_, _ = r.run(ctx, "worktree", "remove", "--force", "--force", path)
	}
	if !hadBranch {
		_, _ = r.run(ctx, "branch", "-D", name)
	}
	return err
}

// startingPoint returns the flags and the last operand of "git worktree add".
func startingPoint(ctx context.Context, r runner, name string) (flags []string, start string, err error) {
	const origin = "refs/remotes/origin/"
	switch {
	case isAgent(name):
		flags = []string{"--detach"}
	case r.hasRef(ctx, "refs/heads/"+name):
		return nil, name, nil
	case r.hasRef(ctx, origin+name):
		return []string{"--track", "-b", name}, origin + name, nil
	default:
		flags = []string{"--no-track", "-b", name} // with tracking, a push might go to the default branch
	}
	for _, start := range []string{origin + "HEAD", origin + "main"} {
		if r.hasRef(ctx, start) {
			return flags, start, nil
		}
	}
	return nil, "", errors.New("there is neither origin/HEAD nor origin/main to start from; " +
		"run `git remote set-head origin --auto`")
}
