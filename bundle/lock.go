package bundle

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	lockName   = "harness.lock"
	lockFormat = 1
	lockHeader = "# Written by harness bundle add and update. Keep it with the config.\n"
)

// lock is harness.lock, which pins each git source of the config beside it.
type lock struct {
	Format int   `koanf:"format" toml:"format"`
	Pins   []pin `koanf:"bundle" toml:"bundle,omitempty"`

	path string
}

// pin says enough of a git source to judge a root without the cache.
type pin struct {
	Name    string `koanf:"name" toml:"name"`
	Version string `koanf:"version" toml:"version,omitempty"`
	// Source and Ref are spelled as in the config.
	Source string `koanf:"source" toml:"source"`
	Ref    string `koanf:"ref" toml:"ref,omitempty"`
	Commit string `koanf:"commit" toml:"commit"`
	// Digest covers the bundle's files, in the way that a stamp's does.
	Digest string `koanf:"digest" toml:"digest"`
}

func (p pin) source() stamp.Source {
	return stamp.Source{Name: p.Name, Path: p.Source, Version: p.Version, Commit: p.Commit, SHA256: p.Digest}
}

func lockPath(config *settings.Config) string {
	return filepath.Join(filepath.Dir(config.Source.Path), lockName)
}

// readLock reads the lock of a config. One that does not exist pins nothing.
func readLock(config *settings.Config) (*lock, error) {
	l := &lock{Format: lockFormat, path: lockPath(config)}
	data, err := safefs.ReadFile(l.path, tomlfile.MaxSize)
	if safefs.Absent(err) {
		return l, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock: %w", err)
	}
	file, err := tomlfile.Decode(l.path, data, l)
	if l.Format > lockFormat {
		return nil, fmt.Errorf("%s has format %d, and this harness knows %d; upgrade harness", l.path, l.Format, lockFormat)
	}
	if err == nil {
		for i, p := range l.Pins {
			if !isHex(p.Commit, 40) && !isHex(p.Commit, 64) {
				file.Problem(tomlfile.Key{"bundle", i, "commit"}, "this is not the whole id of a commit")
			}
			if !isHex(p.Digest, 64) {
				file.Problem(tomlfile.Key{"bundle", i, "digest"}, "this is no SHA-256")
			}
		}
		err = file.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nrestore the lock, or delete it and pin afresh with harness bundle update", err)
	}
	return l, nil
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

// find returns the pin of a source, whatever its ref.
func (l *lock) find(source string) (pin, bool) {
	if i := slices.IndexFunc(l.Pins, func(p pin) bool { return p.Source == source }); i >= 0 {
		return l.Pins[i], true
	}
	return pin{}, false
}

func (l *lock) drop(source string) {
	l.Pins = slices.DeleteFunc(l.Pins, func(p pin) bool { return p.Source == source })
}

func (l *lock) set(p pin) {
	l.drop(p.Source)
	l.Pins = append(l.Pins, p)
	slices.SortFunc(l.Pins, func(a, b pin) int { return strings.Compare(a.Source, b.Source) })
}

// encode returns the bytes of the file.
func (l *lock) encode() ([]byte, error) {
	data, err := toml.Marshal(l)
	return append([]byte(lockHeader), data...), err
}
