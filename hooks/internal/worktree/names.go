package worktree

import (
	"context"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

func isBranchName(ctx context.Context, r runner, name string) bool {
	if strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" {
		return false
	}
	return r.succeeds(ctx, "check-ref-format", "refs/heads/"+name)
}

// isAgent reports whether the name is one that a sub-agent is given.
func isAgent(name string) bool {
	id, ok := strings.CutPrefix(name, "agent-")
	return ok && id != "" && strings.Trim(id, "0123456789abcdef") == ""
}

// slug makes one plain path element of a name.
func slug(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._", r) {
			return r
		}
		return '-'
	}, name)
}

// mainCheckout returns the repository's first working tree, or "" if it is bare.
func mainCheckout(repo git.Repo) string {
	switch {
	case !repo.Linked():
		return repo.Top
	case filepath.Base(repo.CommonDir) == ".git":
		return filepath.Dir(repo.CommonDir)
	}
	return ""
}

func repositoryName(repo git.Repo) string {
	if main := mainCheckout(repo); main != "" {
		return filepath.Base(main)
	}
	if name := filepath.Base(repo.CommonDir); !strings.HasPrefix(name, ".") {
		return strings.TrimSuffix(name, ".git")
	}
	return filepath.Base(filepath.Dir(repo.CommonDir))
}

// linkedAt returns the linked worktree whose top is path itself, not a link to it.
func linkedAt(path string) (git.Repo, bool) {
	top := filepath.Join(safefs.Resolve(filepath.Dir(path)), filepath.Base(path))
	repo, ok := git.Find(safefs.Resolve(top))
	return repo, ok && repo.Linked() && repo.Top == top
}
