package bundle

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// LockName is the name of the file that pins a config's git sources.
const LockName = "harness.lock"

const (
	lockFormat = 1
	lockHeader = "# Written by harness bundle add and update. Keep it with the config.\n"
)

// lock is harness.lock, which pins each git source of the config beside it.
type lock struct {
	Format int   `koanf:"format" toml:"format"`
	Pins   []pin `koanf:"bundle" toml:"bundle,omitempty"`

	path string
	// update is the command that writes this file.
	update string
}

// pin records enough about a bundle from git to check an install for drift without the cache. Older
// releases reject unknown keys, so the optional keys are left out when empty.
type pin struct {
	Name    string `koanf:"name" toml:"name"`
	Version string `koanf:"version" toml:"version,omitempty"`
	// Source, Ref, Path and Plugin are spelled as in the config.
	Source string `koanf:"source" toml:"source"`
	Ref    string `koanf:"ref" toml:"ref,omitempty"`
	Path   string `koanf:"path" toml:"path,omitempty"`
	Plugin string `koanf:"plugin" toml:"plugin,omitempty"`
	// Commit is that of Source. A folder has none.
	Commit string `koanf:"commit" toml:"commit,omitempty"`
	// From and FromRef are as a marketplace has them for a plugin in another repository.
	From       string `koanf:"from" toml:"from,omitempty"`
	FromRef    string `koanf:"from_ref" toml:"from_ref,omitempty"`
	FromCommit string `koanf:"from_commit" toml:"from_commit,omitempty"`
	// Digest covers the bundle's files, in the way that a stamp's does.
	Digest string `koanf:"digest" toml:"digest"`
}

// pinKey identifies a bundle among those of a config.
type pinKey struct{ source, path, plugin string }

func (p pin) key() pinKey { return pinKey{p.Source, p.Path, p.Plugin} }

// ownSource and ownCommit say where the bundle's files are.
func (p pin) ownSource() string { return cmp.Or(p.From, p.Source) }
func (p pin) ownCommit() string { return cmp.Or(p.FromCommit, p.Commit) }

func (p pin) fromSource() gitSource { return gitSource{url: p.From, spelled: p.From, ref: p.FromRef} }

func (p pin) sameCommits(other pin) bool {
	return p.Commit == other.Commit && p.FromCommit == other.FromCommit
}

// where names the bundle's folder in messages.
func (p pin) where() string {
	where := whereAt(p.ownSource(), p.ownCommit())
	if p.Path != "" && p.From == "" {
		where += "/" + p.Path
	}
	if p.Plugin != "" {
		where += " (" + p.Plugin + ")"
	}
	return where
}

func (p pin) record() stamp.Source {
	return stamp.Source{Name: p.Name, Path: p.Source, Version: p.Version, Commit: p.ownCommit(), SHA256: p.Digest}
}

func (p pin) check(file *tomlfile.File, i int) {
	checkCommit := func(key, id string) {
		if !isHex(id, 40) && !isHex(id, 64) {
			file.Problem(tomlfile.Key{"bundle", i, key}, "this is not a full commit id")
		}
	}
	if p.From == "" || p.Commit != "" {
		checkCommit("commit", p.Commit)
	}
	if p.From != "" || p.FromCommit != "" {
		checkCommit("from_commit", p.FromCommit)
		if err := checkListedRepository(plugin.Origin{URL: p.From, Ref: p.FromRef}); err != nil {
			file.Problem(tomlfile.Key{"bundle", i, "from"}, "%v", err)
		}
	}
	if !isHex(p.Digest, 64) {
		file.Problem(tomlfile.Key{"bundle", i, "digest"}, "this is not a SHA-256 checksum")
	}
}

func lockPath(config *settings.Config) string {
	return filepath.Join(filepath.Dir(config.Source.Path), LockName)
}

// updateCommand returns the command that pins the bundles of a config.
func updateCommand(config *settings.Config) string {
	if config.Source.Shared {
		return "harness bundle update --project"
	}
	return "harness bundle update"
}

// readLock reads the lock of a config. One that does not exist pins nothing.
func readLock(config *settings.Config) (*lock, error) {
	l := &lock{Format: lockFormat, path: lockPath(config), update: updateCommand(config)}
	data, err := safefs.ReadFile(l.path, tomlfile.MaxSize)
	if safefs.Absent(err) {
		return l, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock file: %w", err)
	}
	file, err := tomlfile.Decode(l.path, data, l)
	if l.Format > lockFormat {
		return nil, fmt.Errorf("%s has format %d, and this harness knows %d; upgrade harness",
			l.path, l.Format, lockFormat)
	}
	if err == nil {
		for i, p := range l.Pins {
			p.check(file, i)
		}
		err = file.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nrestore the lock file, or delete it and run %s", err, l.update)
	}
	return l, nil
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

// find returns the pin of a bundle, whatever its ref.
func (l *lock) find(key pinKey) (pin, bool) {
	if i := slices.IndexFunc(l.Pins, func(p pin) bool { return p.key() == key }); i >= 0 {
		return l.Pins[i], true
	}
	return pin{}, false
}

func (l *lock) drop(key pinKey) {
	l.Pins = slices.DeleteFunc(l.Pins, func(p pin) bool { return p.key() == key })
}

func (l *lock) set(p pin) {
	l.drop(p.key())
	l.Pins = append(l.Pins, p)
	slices.SortFunc(l.Pins, func(a, b pin) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Plugin, b.Plugin))
	})
}

// encode returns the bytes of the file.
func (l *lock) encode() ([]byte, error) {
	data, err := toml.Marshal(l)
	return append([]byte(lockHeader), data...), err
}
