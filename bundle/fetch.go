package bundle

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// Fetch downloads each pinned commit whose cached copy is missing or was modified, so that the next
// Open can read it. It changes no pin. The notes are for the user.
func (s *Set) Fetch(ctx context.Context) (notes []string, err error) {
	for _, fault := range s.Tampered() {
		notes = append(notes, fault+"; it was fetched again")
	}
	git := remote.NewClient(s.env.cacheDir())
	var problems []error
	for _, sub := range s.subscribed {
		if !sub.needsFetch() {
			continue
		}
		p := *sub.pin
		_, got, err := sub.fetch(ctx, git, s.env, p)
		switch {
		case errors.Is(err, remote.ErrNoCommit):
			err = fmt.Errorf("%s no longer has the pinned commit %s, as after a moved tag or a forced push; "+
				"ask its owner why, then pin it again with %s %s",
				p.ownSource(), p.ownCommit(), updateCommand(s.Config), p.Name)
		case err == nil && got.Digest != p.Digest:
			err = fmt.Errorf("the files of %s do not match their digest in %s; "+
				"restore the lock, or pin it again with %s %s", p.where(), LockName, updateCommand(s.Config), p.Name)
		case err == nil:
			if ref, err := sub.source().head(ctx, git); err == nil && ref.IsTag && ref.Commit != p.Commit {
				notes = append(notes, movedTag(p, ref.Commit)+"; the pinned commit is still used")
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
	return fmt.Sprintf("the tag %s of %s was moved, from %s to %s",
		p.Ref, p.Source, Abbreviate(p.Commit), Abbreviate(commit))
}

// fetch is the state of one bundle's download.
type fetch struct {
	git     *remote.Client
	env     Env
	scratch string
}

// fetch downloads a bundle at the commits that want names, and puts it in the cache if it is valid. It
// returns the bundle and its complete pin.
func (s *subscribed) fetch(ctx context.Context, git *remote.Client, env Env, want pin) (*Bundle, pin, error) {
	scratch, err := env.scratch()
	if err == nil && s.tampered { // the cached repository may have been modified too
		err = git.Forget(s.pin.ownCommit())
	}
	if err != nil {
		return nil, pin{}, fmt.Errorf("cannot use the cache: %w; make it writable, or set XDG_CACHE_HOME", err)
	}
	defer func() { _ = safefs.RemoveTree(scratch) }()
	f := &fetch{git: git, env: env, scratch: scratch}

	got := pin{Source: s.Source, Ref: s.Ref, Path: s.Path, Plugin: s.Plugin}
	files, commit, err := s.source().open(ctx, f, want.Commit)
	if err != nil {
		return nil, got, err
	}
	got.Commit = commit
	found, err := files.locate(s.Subscription)
	if err == nil && found.URL != "" {
		got.From, got.FromRef = found.URL, found.Ref
		files, got.FromCommit, err = f.openListed(ctx, got, want)
		if err == nil {
			found.Dir, err = files.folder(found.Dir)
		}
	}
	if err != nil {
		return nil, got, err
	}
	b, err := f.unpack(ctx, files, found)
	if err != nil {
		return nil, got, err
	}
	got.Name, got.Version, got.Digest = b.Source.Name, b.Source.Version, b.format.digest(b, true)
	b.Source = got.record()
	return b, got, b.moveToCache(got, scratch)
}

// openListed opens the repository that a marketplace points to: at the wanted
// commit if the marketplace still says the same, and else at its newest.
func (f *fetch) openListed(ctx context.Context, listed, want pin) (snapshot, string, error) {
	commit := want.FromCommit
	if commit == "" || want.From != listed.From || want.FromRef != listed.FromRef {
		head, err := listed.fromSource().head(ctx, f.git)
		if err != nil {
			return snapshot{}, "", err
		}
		commit = head.Commit
	}
	return listed.fromSource().open(ctx, f, commit)
}

// unpack writes a bundle's files from a commit into the scratch folder, and reads them from there.
func (f *fetch) unpack(ctx context.Context, from snapshot, found location) (*Bundle, error) {
	b := newBundle(filepath.Join(f.scratch, "files"), ".", from.at(found.Dir), found.format, f.env)
	commit, ok := from.Tree.(*remote.Commit)
	if !ok {
		return nil, fmt.Errorf("%s changed while harness was reading it; run the command again", from.name)
	}
	files, problems := b.list(commit, path.Clean(found.Dir))
	var size int64
	for _, file := range files {
		size += commit.Size(file.From)
	}
	if size > maxBytes {
		return nil, fmt.Errorf("%s: %w", b.where, errTooLarge)
	}
	if err := errors.Join(commit.Extract(ctx, files, b.dir), b.format.writeCached(b.dir)); err != nil {
		return nil, fmt.Errorf("cannot unpack %s: %w", b.where, err)
	}
	return b, b.read(append(problems, b.scan()...))
}
