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

// newCached returns the bundle that a fetch has written into dir. Its files are not scanned yet.
func newCached(dir, where string, env Env) *Bundle {
	return newBundle(dir, ".", where, cachedFormat(dir), env)
}

// matchesDigest scans a cached copy, and reports whether it is what was pinned.
func (b *Bundle) matchesDigest(digest string) bool {
	return len(b.scan()) == 0 && b.format.digest(b, true) == digest
}

// moveToCache renames a fetched bundle to its folder in the cache. An intact copy that is already
// there stays, since another harness process may be reading it.
func (b *Bundle) moveToCache(p pin, scratch string) error {
	fetched, target := b.dir, b.env.cached(p)
	b.root, b.dir, b.FS = target, target, os.DirFS(target)
	if safefs.Rename(fetched, target) == nil || newCached(target, b.where, b.env).matchesDigest(p.Digest) {
		return nil
	}
	if err := safefs.Rename(target, filepath.Join(scratch, "tampered")); err != nil {
		return err
	}
	return safefs.Rename(fetched, target)
}

// scratch makes a temporary folder in the cache for one fetch. It also deletes what is over a day old:
// the folders of killed fetches, and the cached git repositories.
func (e Env) scratch() (string, error) {
	const keptFor = 24 * time.Hour
	dir := e.cacheDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		isTemporary := strings.HasPrefix(name, scratchPrefix) || strings.HasPrefix(name, remote.CachePrefix)
		if info, err := entry.Info(); err == nil && isTemporary && time.Since(info.ModTime()) > keptFor {
			_ = safefs.RemoveTree(filepath.Join(dir, name))
		}
	}
	return os.MkdirTemp(dir, scratchPrefix)
}
