package remote

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// ErrNoCommit says that a repository was reached, and lacks the commit.
var ErrNoCommit = errors.New("no branch or tag contains that commit")

// CachePrefix starts the name of each repository that a Client keeps.
const CachePrefix = "git-"

// Client talks to repositories for one command.
type Client struct {
	// dir keeps what was fetched, so that all bundles of a commit take one fetch.
	dir    string
	listed map[string]listing
}

type listing struct {
	ids map[string]string
	err error
}

// NewClient returns a client that keeps repositories in dir. They may be removed at any time.
func NewClient(dir string) *Client { return &Client{dir: dir, listed: map[string]listing{}} }

func (c *Client) cacheFor(commit string) string { return filepath.Join(c.dir, CachePrefix+commit) }

// Forget deletes the cached repository of a commit, so that Fetch asks the repository again.
func (c *Client) Forget(commit string) error { return safefs.RemoveTree(c.cacheFor(commit)) }

// Fetch returns a commit, whose id may be abbreviated. scratch is a folder of
// the caller's beside the cached repositories, and must outlive the result.
func (c *Client) Fetch(ctx context.Context, scratch, url, commit string) (*Commit, error) {
	if cached, err := open(ctx, c.cacheFor(commit), commit); err == nil {
		return cached, nil
	}
	dir, err := os.MkdirTemp(scratch, CachePrefix)
	if err != nil {
		return nil, err
	}
	if err := c.download(ctx, dir, url, commit); err != nil {
		return nil, err
	}
	id, err := wholeID(ctx, dir, commit)
	if err != nil {
		return nil, err
	}
	if safefs.Rename(dir, c.cacheFor(id)) == nil { // otherwise it is read from the scratch folder
		dir = c.cacheFor(id)
	}
	return open(ctx, dir, id)
}

func (c *Client) download(ctx context.Context, dir, url, commit string) error {
	ids, err := c.refs(ctx, url)
	if err != nil {
		return err
	}
	// An abbreviated id does not tell which hash the repository uses, and its refs do.
	idLength := len(commit)
	for _, id := range ids {
		idLength = len(id)
	}
	format := "sha1"
	if idLength > 40 {
		format = "sha256"
	}
	_, err = runGit(ctx, workLimit, dir, "init", "--quiet", "--bare", "--template=", "--object-format="+format)
	if err != nil {
		return err
	}
	fetch := func(args ...string) error {
		args = append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)
		_, err := runGit(ctx, workLimit, dir, args...)
		return err
	}
	// Some servers cannot fetch a commit by its id, and none accepts an abbreviated id.
	if len(commit) == idLength && fetch("--depth=1", "--", url, commit) == nil {
		return nil
	}
	return fetch("--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
}

func wholeID(ctx context.Context, dir, commit string) (string, error) {
	// Unlike a plain name, this cannot be shadowed by a branch that is named like an id.
	ids, _ := runGit(ctx, workLimit, dir, "rev-parse", "--disambiguate="+commit)
	if len(strings.Fields(ids)) != 1 {
		return "", ErrNoCommit
	}
	id, err := runGit(ctx, workLimit, dir, "rev-parse", "--verify", "--quiet", strings.TrimSpace(ids)+"^{commit}")
	if err != nil {
		return "", ErrNoCommit
	}
	return strings.TrimSpace(id), nil
}
