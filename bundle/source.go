package bundle

import (
	"context"
	"fmt"
	"os"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/settings"
)

// source is where a subscription's files come from. The embedded bundle needs none: see Builtin.
type source interface {
	// head returns the commit that the source's ref points to now. A folder has none.
	head(ctx context.Context, git *remote.Client) (remote.Ref, error)
	// open returns the files at a commit, and its whole id.
	open(ctx context.Context, f *fetch, commit string) (files snapshot, id string, err error)
}

// sourceOf returns the source of a subscription, given its URL or absolute path.
func sourceOf(sub settings.Subscription, address string) source {
	if sub.IsGit() {
		return gitSource{url: address, spelled: sub.Source, ref: sub.Ref}
	}
	return folderSource(address)
}

// folderSource is a folder, which is read live.
type folderSource string

func (folderSource) head(context.Context, *remote.Client) (remote.Ref, error) {
	return remote.Ref{}, nil
}

func (dir folderSource) open(context.Context, *fetch, string) (snapshot, string, error) {
	files, err := dir.snapshot()
	return files, "", err
}

func (dir folderSource) snapshot() (snapshot, error) {
	if _, err := os.ReadDir(string(dir)); err != nil {
		return snapshot{}, unreadableFolder(string(dir), err)
	}
	return snapshot{tree.Folder(dir), string(dir)}, nil
}

// gitSource is a repository, which is fetched and pinned.
type gitSource struct {
	// spelled is the address as the config or the marketplace has it.
	url, spelled string
	ref          string
}

func (g gitSource) head(ctx context.Context, git *remote.Client) (remote.Ref, error) {
	ref, err := git.Resolve(ctx, g.url, g.ref)
	if err != nil {
		return ref, g.unreachable(err)
	}
	return ref, nil
}

func (g gitSource) open(ctx context.Context, f *fetch, commit string) (snapshot, string, error) {
	fetched, err := f.git.Fetch(ctx, f.scratch, g.url, commit)
	if err != nil {
		return snapshot{}, "", g.unreachable(err)
	}
	return snapshot{fetched, whereAt(g.spelled, fetched.ID)}, fetched.ID, nil
}

func (g gitSource) unreachable(err error) error {
	return fmt.Errorf("cannot fetch %s: %w; check the source, the ref and your access", withRef(g.spelled, g.ref), err)
}

func withRef(source, ref string) string {
	if ref == "" {
		return source
	}
	return source + " at " + ref
}

// whereAt names a commit's folder in messages.
func whereAt(source, commit string) string { return source + "@" + Abbreviate(commit) }

// Abbreviate shortens the id of a commit for people.
func Abbreviate(commit string) string { return commit[:min(len(commit), 12)] }
