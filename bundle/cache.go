package bundle

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/stamp/safefs"
)

// scratchPrefix starts the name of a fetch's own folder in the cache.
const scratchPrefix = "fetch-"

func (e Env) cacheDir() string { return filepath.Join(e.Cache, "bundles") }

// cached is the folder of a pin's files. One commit may hold several bundles.
func (e Env) cached(p pin) string {
	name := p.ownCommit()
	if p.Path != "" || p.Plugin != "" || p.From != "" {
		name += "-" + p.Digest[:16]
	}
	return filepath.Join(e.cacheDir(), name)
}

// newCached starts on a bundle that a fetch has written into dir.
func newCached(dir, where string, env Env) *Bundle {
	return newBundle(dir, ".", where, cachedFormat(dir), env)
}

// holds scans a cached copy, and reports whether it is what was pinned.
func (b *Bundle) holds(digest string) bool {
	return len(b.scan()) == 0 && b.format.digest(b, true) == digest
}

// moveToCache puts a fetched bundle in its place, in one step. A sound copy
// that is already there stays, since another harness may be reading it.
func (b *Bundle) moveToCache(p pin, scratch string) error {
	fetched, place := b.dir, b.env.cached(p)
	b.root, b.dir, b.FS = place, place, os.DirFS(place)
	if safefs.Rename(fetched, place) == nil || newCached(place, b.where, b.env).holds(p.Digest) {
		return nil
	}
	if err := safefs.Rename(place, filepath.Join(scratch, "tampered")); err != nil {
		return err
	}
	return safefs.Rename(fetched, place)
}

// scratch makes a private folder in the cache. It clears those of killed
// fetches, and the repositories that were kept for further bundles.
func (e Env) scratch() (string, error) {
	const keptFor = 24 * time.Hour
	dir := e.cacheDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		isTemporary := strings.HasPrefix(entry.Name(), scratchPrefix) || strings.HasPrefix(entry.Name(), remote.KeptPrefix)
		if info, err := entry.Info(); err == nil && isTemporary && time.Since(info.ModTime()) > keptFor {
			_ = safefs.RemoveTree(filepath.Join(dir, entry.Name()))
		}
	}
	return os.MkdirTemp(dir, scratchPrefix)
}
