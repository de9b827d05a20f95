package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

// tracked reports whether git tracks a path of the root, or cannot say.
func (r Root) tracked(rel string) bool {
	isTracked, err := gitTracks(r.abs(rel))
	return isTracked || err != nil
}

func gitTracks(path string) (bool, error) {
	if !exists(path) {
		return false, nil
	}
	out, err := askGit(path, "ls-files")
	return out != "", err
}

// hasUncommitted reports whether git tracks a file and lacks its present content, or cannot say.
func hasUncommitted(path string) bool { return whyUncommitted(path) != "" }

// whyUncommitted returns a message for a file that hasUncommitted, with advice. It returns ""
// for any other file.
func whyUncommitted(path string) string {
	out, err := askGit(path, "status", "--porcelain", "--untracked-files=no")
	switch {
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Sprintf("%s may have changes that git has not recorded (%s); fix that", path, cause)
	case out != "":
		return path + " has changes that git has not recorded; commit them"
	}
	return ""
}

// gitUnignores returns the file and line of a "!" pattern that makes git show one of the paths, or "".
func gitUnignores(repo string, paths []string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// Git fails if no pattern matches, and then prints nothing.
	out, _ := git.Pipe(ctx, repo, strings.Join(paths, "\x00"), "check-ignore", "--no-index", "--stdin", "-v", "-z")
	// Each match has four fields: the file, the line, the pattern and the path.
	for match := range slices.Chunk(strings.Split(out, "\x00"), 4) {
		if len(match) == 4 && strings.HasPrefix(match[2], "!") && filepath.Base(match[0]) == ".gitignore" {
			return match[0] + ":" + match[1]
		}
	}
	return ""
}

// askGit runs a subcommand on one file. The answer is empty outside a repository.
func askGit(path string, args ...string) (string, error) {
	dir := safefs.Resolve(filepath.Dir(path))
	if _, ok := git.Find(dir); !ok {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return git.Run(ctx, dir, append(args, "--", ":(literal)"+filepath.Base(path))...)
}
