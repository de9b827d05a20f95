package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// scratchPrefix starts the name of a fetch's own folder in the cache.
const scratchPrefix = "fetch-"

// Fetch gets each pinned commit that the cache lacks, or holds in a changed
// form, for the next Open. It moves no pin. The notes are for the user.
func (s *Set) Fetch(ctx context.Context) (notes []string, err error) {
	for _, fault := range s.Tampered() {
		notes = append(notes, fault+"; it was fetched again")
	}
	var problems []error
	for _, sub := range s.subscribed {
		if !sub.awaited() {
			continue
		}
		p := sub.pin
		b, err := sub.fetch(ctx, s.env, p.Commit)
		switch {
		case errors.Is(err, remote.ErrNoCommit):
			err = fmt.Errorf("%s no longer has the pinned commit %s, as after a moved tag or a forced push; ask its owner why, then pin afresh with harness bundle update %s",
				sub.Source, p.Commit, p.Name)
		case err == nil && b.Source.SHA256 != p.Digest:
			err = fmt.Errorf("the files of %s do not match their digest in %s; restore the lock, or pin afresh with harness bundle update %s", b.where, lockName, p.Name)
		case err == nil:
			if ref, err := remote.Resolve(ctx, sub.location, sub.Ref); err == nil && ref.IsTag && ref.Commit != p.Commit {
				notes = append(notes, movedTag(*p, ref.Commit)+"; the pin stays")
			}
		}
		problems = append(problems, err)
	}
	if err := tomlfile.Join(problems...); err != nil {
		return nil, fmt.Errorf("%s%w", strings.Join(append(s.Tampered(), ""), "\n"), err)
	}
	return notes, nil
}

func movedTag(p pin, commit string) string {
	return fmt.Sprintf("the tag %s of %s was moved, from %s to %s", p.Ref, p.Source, Abbreviate(p.Commit), Abbreviate(commit))
}

func (s *subscribed) unreachable(err error) error {
	return fmt.Errorf("cannot fetch %s: %w; check the source, the ref and your access", describe(s.Subscription), err)
}

// fetch gets a commit's bundle into the cache, if it is valid.
func (s *subscribed) fetch(ctx context.Context, env Env, commit string) (*Bundle, error) {
	scratch, err := env.scratch()
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache: %w; make it writable, or set XDG_CACHE_HOME", err)
	}
	defer func() { _ = safefs.RemoveTree(scratch) }()
	repo, err := remote.Fetch(ctx, filepath.Join(scratch, "git"), s.location, commit)
	if err != nil {
		return nil, s.unreachable(err)
	}
	b := newBundle(filepath.Join(scratch, "files"), whereAt(s.Source, repo.Commit), env)
	entries, err := repo.List(ctx)
	if err != nil {
		return nil, s.unreachable(err)
	}
	files, problems := b.admit(entries)
	if err := repo.Extract(ctx, files, b.dir); err != nil {
		return nil, fmt.Errorf("cannot unpack %s: %w", b.where, err)
	}
	if err := b.read(append(problems, b.scan()...)); err != nil {
		return nil, err
	}
	b.Source.Path, b.Source.Commit, b.Source.SHA256 = s.Source, repo.Commit, b.wholeDigest()
	return b, b.moveToCache(scratch)
}

// admit chooses the entries of a commit that are safe to write.
func (b *Bundle) admit(entries []remote.Entry) (files []remote.Entry, problems []error) {
	var size int64
	for _, e := range entries {
		switch {
		case !fs.ValidPath(e.Path):
			problems = append(problems, fmt.Errorf("%s: the path escapes the bundle; take it out of the repository", b.at(e.Path)))
		case !belongs(e.Path):
		case e.Mode.IsDir():
			problems = append(problems, b.irregular(e.Path, "a submodule"))
		case !e.Mode.IsRegular():
			problems = append(problems, b.irregular(e.Path, safefs.Describe(e.Mode)))
		default:
			files, size = append(files, e), size+e.Size
		}
	}
	if len(files) > maxFiles || size > maxBytes {
		return nil, []error{fmt.Errorf("%s: %w", b.where, errTooLarge)}
	}
	return files, problems
}

// moveToCache puts a fetched bundle in its place, in one step. A sound copy
// that is already there stays, since another harness may be reading it.
func (b *Bundle) moveToCache(scratch string) error {
	fetched := b.dir
	b.dir = b.env.cached(b.Source.Commit)
	b.FS = os.DirFS(b.dir)
	if safefs.Rename(fetched, b.dir) == nil || newBundle(b.dir, b.where, b.env).holds(b.Source.SHA256) {
		return nil
	}
	if err := safefs.Rename(b.dir, filepath.Join(scratch, "tampered")); err != nil {
		return err
	}
	return safefs.Rename(fetched, b.dir)
}

// scratch makes a private folder in the cache, and clears those of killed fetches.
func (e Env) scratch() (string, error) {
	const abandoned = 24 * time.Hour
	dir := e.cached("")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > abandoned {
			_ = safefs.RemoveTree(filepath.Join(dir, entry.Name()))
		}
	}
	return os.MkdirTemp(dir, scratchPrefix)
}
