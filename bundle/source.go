package bundle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// errUnpinned says that the lock has no pin for a git source as the config names it.
var errUnpinned = errors.New(lockName + " has no pin")

func describe(s settings.Subscription) string {
	if s.Ref == "" {
		return s.Source
	}
	return s.Source + " at " + s.Ref
}

// subscribed is one [[bundle]] of a config, as far as it can be read offline.
type subscribed struct {
	settings.Subscription
	// location is the URL or the absolute path.
	location string
	// pin is set for a git source that has one.
	pin *pin
	// bundle is nil beside an error, and for a pin that the cache cannot serve.
	bundle *Bundle
	err    error
	// tampered marks a cached copy that is not what was pinned.
	tampered bool
}

// awaited reports whether only a fetch is needed.
func (s *subscribed) awaited() bool { return s.bundle == nil && s.err == nil }

func (s *subscribed) source() stamp.Source {
	switch {
	case s.pin != nil:
		return s.pin.source()
	case s.bundle != nil:
		return s.bundle.Source
	}
	return stamp.Source{Path: s.location}
}

// subscriptions reads each source of a config. It neither fetches nor writes.
func subscriptions(config *settings.Config, env Env) []*subscribed {
	pins := sync.OnceValues(func() (*lock, error) { return readLock(config) })
	var all []*subscribed
	for _, sub := range config.Bundles {
		s := &subscribed{Subscription: sub, location: config.Locate(sub, env.Home), err: sub.Check()}
		switch {
		case s.err != nil:
		case sub.IsGit():
			var l *lock
			if l, s.err = pins(); s.err == nil {
				s.readPinned(l, env)
			}
		default:
			s.bundle, s.err = Folder(s.location, env)
		}
		all = append(all, s)
	}
	return all
}

func (s *subscribed) readPinned(l *lock, env Env) {
	p, ok := l.find(s.Source)
	if !ok || p.Ref != s.Ref {
		s.err = fmt.Errorf("%w for %s; make one with harness bundle update", errUnpinned, describe(s.Subscription))
		return
	}
	s.pin = &p
	dir := env.cached(p.Commit)
	if _, err := os.Lstat(dir); safefs.Absent(err) {
		return
	}
	b := newBundle(dir, whereAt(s.Source, p.Commit), env)
	if s.tampered = !b.holds(p.Digest); s.tampered {
		return
	}
	if s.err = b.read(nil); s.err == nil {
		s.bundle, b.Source.Path, b.Source.Commit, b.Source.SHA256 = b, p.Source, p.Commit, p.Digest
	}
}

// holds scans a cached copy, and reports whether it is what was pinned.
func (b *Bundle) holds(digest string) bool { return len(b.scan()) == 0 && b.wholeDigest() == digest }

func (b *Bundle) wholeDigest() string { return b.digest(func(file) bool { return true }) }

// cached is the folder of a commit's files.
func (e Env) cached(commit string) string { return filepath.Join(e.Cache, "bundles", commit) }

// whereAt names a commit's folder in messages.
func whereAt(source, commit string) string { return source + "@" + Abbreviate(commit) }

// Abbreviate shortens the id of a commit for people.
func Abbreviate(commit string) string { return commit[:min(len(commit), 12)] }

// readSources adds the config's bundles to a set, and returns their problems.
func (s *Set) readSources() error {
	var problems []error
	s.subscribed = subscriptions(s.Config, s.env)
	seen, said := map[string]bool{}, map[error]bool{}
	for i, sub := range s.subscribed {
		key := tomlfile.Key{"bundle", i, "source"}
		switch {
		case sub.Check() != nil: // the config has said so
		case seen[sub.location]:
			s.Config.File.Problem(key, "the source %s is named twice; remove one table", sub.Source)
		case errors.Is(sub.err, errUnpinned):
			problems = append(problems, fmt.Errorf("%s: %w", s.Config.File.Position(key), sub.err))
		case sub.bundle != nil:
			s.Bundles = append(s.Bundles, sub.bundle)
		case !said[sub.err]: // a broken lock is the fault of every git source
			problems, said[sub.err] = append(problems, sub.err), true
		}
		seen[sub.location] = true
	}
	return tomlfile.Join(append(problems, clashes(s.Bundles)...)...)
}

// clashes finds the names and paths that two bundles both want.
func clashes(bundles []*Bundle) (problems []error) {
	var names nameSet
	var paths layout
	byName := map[string]*Bundle{}
	for _, b := range bundles {
		if other := byName[b.key()]; other != nil {
			problems = append(problems, fmt.Errorf("%s and %s are both bundles named %s; remove or rename one", other.where, b.where, b.Source.Name))
			continue
		}
		byName[b.key()] = b
		for _, d := range b.declared() {
			if err := names.claim(b, d); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", b.file.Position(d.key), err))
			}
		}
		for _, f := range b.files {
			// Scripts have a folder for each bundle, and cases are not installed.
			if dir := top(f.Path); len(bundles) > 2 && dir != hooksDir && dir != checksDir && dir != casesDir {
				if err := paths.place(b, f); err != nil {
					problems = append(problems, fmt.Errorf("%s: %w", b.at(f.Path), err))
				}
			}
		}
	}
	return problems
}

// Sources names the embedded bundle and each one of the config, whether or
// not the cache has it.
func (s *Set) Sources() []stamp.Source {
	sources := []stamp.Source{s.Bundles[0].Source}
	for _, sub := range s.subscribed {
		sources = append(sources, sub.source())
	}
	return sources
}

// Complete reports whether every bundle of the config is in the set. If not,
// and Open gave no error, Fetch gets the rest.
func (s *Set) Complete() bool { return len(s.Bundles) == 1+len(s.subscribed) }

// Unpinned lists the git sources that harness bundle update must pin, and
// reports whether the set has no other problem.
func (s *Set) Unpinned() (sources []string, only bool) {
	only = s.Config.File.Err() == nil
	for _, sub := range s.subscribed {
		if errors.Is(sub.err, errUnpinned) {
			sources = append(sources, sub.Source)
		} else if sub.err != nil {
			only = false
		}
	}
	return sources, only
}

// Tampered says, for each pin whose cached copy was changed, what is wrong.
func (s *Set) Tampered() []string {
	var faults []string
	for _, sub := range s.subscribed {
		if sub.tampered {
			faults = append(faults, fmt.Sprintf("the cached copy of the bundle %s (%s) does not match its digest in %s",
				sub.pin.Name, s.env.cached(sub.pin.Commit), lockName))
		}
	}
	return faults
}
