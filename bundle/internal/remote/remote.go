// Package remote fetches one commit of a repository with the user's git. It
// never checks anything out, so no hook, filter or attribute of the repository
// has a say, and a commit has the same bytes on every machine.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNoCommit says that a repository was reached, and lacks the commit.
var ErrNoCommit = errors.New("no branch or tag holds that commit")

// Ref is what a name in a repository stands for.
type Ref struct {
	// Commit is abbreviated if the name was.
	Commit string
	IsTag  bool
}

// Resolve asks a repository what a tag, a branch or a commit's id stands for.
// The name "" is the default branch. It writes nothing.
func Resolve(ctx context.Context, url, name string) (Ref, error) {
	isID := len(name) >= 7 && strings.Trim(strings.ToLower(name), "0123456789abcdef") == ""
	if isID && (len(name) == 40 || len(name) == 64) {
		return Ref{Commit: strings.ToLower(name)}, nil
	}
	out, err := Repo{}.git(ctx, "ls-remote", "--", url)
	if err != nil {
		return Ref{}, err
	}
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ids[ref] = id
	}
	candidates := []string{name, "refs/tags/" + name, "refs/heads/" + name}
	if name == "" {
		candidates = []string{"HEAD"}
	}
	for _, ref := range candidates {
		// An annotated tag is listed twice, the second time with its commit.
		for _, listed := range []string{ref + "^{}", ref} {
			if id, ok := ids[listed]; ok {
				return Ref{Commit: id, IsTag: strings.HasPrefix(ref, "refs/tags/")}, nil
			}
		}
	}
	switch {
	case isID:
		return Ref{Commit: strings.ToLower(name)}, nil
	case name == "":
		return Ref{}, errors.New("it has no default branch")
	}
	return Ref{}, fmt.Errorf("it has no tag or branch %q", name)
}

// Repo is a bare repository of our own.
type Repo struct {
	dir string
	// Commit is the whole id of what was fetched.
	Commit string
}

// Fetch gets a commit into a new repository in dir.
func Fetch(ctx context.Context, dir, url, commit string) (Repo, error) {
	r := Repo{dir: dir}
	format := "sha1"
	if len(commit) > 40 {
		format = "sha256"
	}
	if _, err := r.git(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return r, err
	}
	fetch := func(args ...string) error {
		_, err := r.git(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	// Not every server hands out a commit by its id, and none by a part of it.
	if len(commit) < 40 || fetch("--depth=1", "--", url, commit) != nil {
		if err := fetch("--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
			return r, err
		}
	}
	// Unlike a plain name, this cannot be shadowed by a branch that is named like an id.
	ids, _ := r.git(ctx, "rev-parse", "--disambiguate="+commit)
	if len(strings.Fields(ids)) != 1 {
		return r, ErrNoCommit
	}
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", strings.TrimSpace(ids)+"^{commit}")
	if err != nil {
		return r, ErrNoCommit
	}
	r.Commit = strings.TrimSpace(id)
	return r, nil
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // a shared ssh connection outlives git, and keeps its stderr
	}
	return stdout.String(), failure(err, stderr.String())
}

// command keeps the user's config, with its credentials, proxies and rewritten
// URLs, and drops what would point git at the repository that we were run in.
func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "--no-replace-objects",
	}, args...)...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{
			"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
			"GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_DEFAULT_HASH",
		}, name)
	})
	if r.dir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.dir)
	}
	return cmd
}

// failure words the end of a git command by the first paragraph of its complaint.
func failure(err error, stderr string) error {
	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n\n")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH")
	case complaint == "":
		return fmt.Errorf("git: %w", err)
	}
	var clauses []string
	for line := range strings.Lines(complaint) {
		clauses = append(clauses, strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "), "."))
	}
	return errors.New("git: " + strings.Join(clauses, "; "))
}
