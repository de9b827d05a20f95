package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"sync"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// errUnpinned says that the lock has no pin for a source as the config names it.
var errUnpinned = errors.New(LockName + " has no pin")

// subscribed is one [[bundle]] of a config, as far as it can be read offline.
type subscribed struct {
	settings.Subscription
	// address is the URL or the absolute path.
	address string
	// listed has a URL if the source is a folder whose marketplace points to a repository.
	listed plugin.Origin
	// pin is set for a bundle from git that has one.
	pin *pin
	// bundle is nil if err is set, or if the pinned commit must be fetched first.
	bundle *Bundle
	err    error
	// tampered marks a cached copy that is not what was pinned.
	tampered bool
}

func newSubscribed(sub settings.Subscription, config *settings.Config, env Env) *subscribed {
	return &subscribed{Subscription: sub, address: config.Locate(sub, env.Home)}
}

func (s *subscribed) source() source { return sourceOf(s.Subscription, s.address) }

// needsPin reports whether the bundle's files come from git.
func (s *subscribed) needsPin() bool { return s.IsGit() || s.listed.URL != "" }

// needsFetch reports whether the bundle is pinned, but has no usable copy in the cache.
func (s *subscribed) needsFetch() bool { return s.bundle == nil && s.err == nil }

// identity is the same for all spellings of one bundle, whatever their refs.
func (s *subscribed) identity() pinKey { return pinKey{s.address, path.Clean(s.Path), s.Plugin} }

func (s *subscribed) key() pinKey { return pinKey{s.Source, s.Path, s.Plugin} }

// shortName identifies the subscription on a command line, even if its bundle's name is not known yet.
func (s *subscribed) shortName() string { return cmp.Or(s.Plugin, s.Path, s.Source) }

func (s *subscribed) describe() string {
	text := withRef(s.Source, s.Ref)
	if s.shortName() != s.Source {
		return s.shortName() + " in " + text
	}
	return text
}

// record is what a stamp says of the bundle.
func (s *subscribed) record() stamp.Source {
	switch {
	case s.pin != nil:
		return s.pin.record()
	case s.bundle != nil:
		return s.bundle.Source
	}
	return stamp.Source{Path: s.address}
}

// subscriptions reads each source of a config. It neither fetches nor writes.
func subscriptions(config *settings.Config, env Env) []*subscribed {
	pins := sync.OnceValues(func() (*lock, error) { return readLock(config) })
	var all []*subscribed
	for _, sub := range config.Bundles {
		s := newSubscribed(sub, config, env)
		s.err = s.read(pins, env)
		all = append(all, s)
	}
	return all
}

func (s *subscribed) read(pins func() (*lock, error), env Env) error {
	if err := s.Check(); err != nil {
		return err
	}
	if !s.IsGit() {
		if err := s.readFolder(env); err != nil {
			return err
		}
	}
	if !s.needsPin() {
		return nil
	}
	l, err := pins()
	if err != nil {
		return err
	}
	return s.readPinned(l, env)
}

// readFolder reads the bundle of a folder source, or learns which repository has it.
func (s *subscribed) readFolder(env Env) error {
	files, err := folderSource(s.address).snapshot()
	if err != nil {
		return err
	}
	found, err := files.locate(s.Subscription)
	if err != nil {
		return err
	}
	if found.URL != "" {
		s.listed = found.Origin
		return nil
	}
	b := newBundle(s.address, found.Dir, files.at(found.Dir), found.format, env)
	if err := b.read(b.scan()); err != nil {
		return err
	}
	b.Source.Path, b.Source.SHA256 = b.dir, b.format.digest(b, false)
	s.bundle = b
	return nil
}

func (s *subscribed) readPinned(l *lock, env Env) error {
	p, ok := l.find(s.key())
	entryMoved := !s.IsGit() && (p.From != s.listed.URL || p.FromRef != s.listed.Ref)
	if !ok || p.Ref != s.Ref || entryMoved {
		return fmt.Errorf("%w for %s; make one with %s", errUnpinned, s.describe(), l.update)
	}
	s.pin = &p
	if _, err := os.Lstat(env.cached(p)); safefs.Absent(err) {
		return nil
	}
	b := newCached(env.cached(p), p.where(), env)
	s.tampered = !b.matchesDigest(p.Digest)
	if s.tampered {
		return nil
	}
	if err := b.read(nil); err != nil {
		return err
	}
	b.Source.Path, b.Source.Commit, b.Source.SHA256 = p.Source, p.ownCommit(), p.Digest
	s.bundle = b
	return nil
}

// readSources adds the config's bundles to a set, and returns their problems.
func (s *Set) readSources() error {
	var problems []error
	s.subscribed = subscriptions(s.Config, s.env)
	seen, reported := map[pinKey]bool{}, map[error]bool{}
	for i, sub := range s.subscribed {
		key := tomlfile.Key{"bundle", i, "source"}
		switch {
		case sub.Check() != nil: // the config has already reported this
		case seen[sub.identity()]:
			s.Config.File.Problem(key, "the source %s is named twice; remove one table", sub.Source)
		case errors.Is(sub.err, errUnpinned):
			flag := "" // the error ends with the command that makes the pin
			if s.isRepository() {
				flag = " --project"
			}
			problems = append(problems, fmt.Errorf("%s: %w%s", s.Config.File.Position(key), sub.err, flag))
		case sub.bundle != nil:
			s.Bundles = append(s.Bundles, sub.bundle)
		case !reported[sub.err]: // every git source has the same error if the lock is broken
			problems, reported[sub.err] = append(problems, sub.err), true
		}
		seen[sub.identity()] = true
	}
	return tomlfile.Join(append(problems, clashes(s.Bundles)...)...)
}

// clashes finds the names and paths that two bundles both want.
func clashes(bundles []*Bundle) (problems []error) {
	var names nameSet
	var paths pathClaims
	byName := map[string]*Bundle{}
	for _, b := range bundles {
		if other := byName[b.key()]; other != nil {
			problems = append(problems, fmt.Errorf("%s and %s are both bundles named %s; "+
				"rename one, or drop the old one with harness bundle remove %[3]s",
				other.where, b.where, b.Source.Name))
			continue
		}
		byName[b.key()] = b
		for _, d := range b.declared() {
			if err := names.claim(b, d); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", b.file.Position(d.key), err))
			}
		}
		if len(bundles) > 2 { // the embedded one has no files
			problems = append(problems, b.format.claimPaths(b, &paths)...)
		}
	}
	return problems
}

// Sources names the embedded bundle and each one of the config, whether or
// not the cache has it.
func (s *Set) Sources() []stamp.Source {
	sources := []stamp.Source{s.Bundles[0].Source}
	for _, sub := range s.subscribed {
		sources = append(sources, sub.record())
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
			sources = append(sources, sub.shortName())
		} else if sub.err != nil {
			only = false
		}
	}
	return sources, only
}

// Tampered returns a message for each pinned bundle whose cached copy was modified.
func (s *Set) Tampered() []string {
	var messages []string
	for _, sub := range s.subscribed {
		if sub.tampered {
			messages = append(messages,
				fmt.Sprintf("the cached copy of the bundle %s (%s) does not match its digest in %s",
					sub.pin.Name, s.env.cached(*sub.pin), LockName))
		}
	}
	return messages
}
