// Package install plans and applies changes to the roots of frontends, and
// says how each root stands. Install, diff, status, uninstall and rollback are
// one plan towards different goals.
package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Machine is the user's environment and the running program.
type Machine struct {
	frontend.Env
	// Version is that of the running program.
	Version string
	// Config is the config named on the command line, if any.
	Config string
	// Progress, if not nil, is told how far a long apply has come.
	Progress func(done, total int)
	// Waiting, if not nil, is called before waiting for another harness.
	Waiting func()
	// WaitingForHooks, if not nil, is called when an apply has to wait for hooks that are running.
	WaitingForHooks func()

	program   *program
	stamps    stamp.Reader
	sets      map[string]openedSet
	headStart *headStart
}

type openedSet struct {
	set *bundle.Set
	err error
	// notes and fetchErr are what came of fetching its pins.
	notes    []string
	fetchErr error
}

// NewMachine describes the process that was started under the name argv0.
func NewMachine(argv0, version string) (*Machine, error) {
	home := os.Getenv("HOME")
	if !filepath.IsAbs(home) {
		return nil, errors.New("HOME is not set to an absolute path; set it and try again")
	}
	cwd, err := os.Getwd()
	if err != nil {
		cwd = home // the directory is gone, which must not stop a guard
	}
	env := frontend.Env{Home: filepath.Clean(home), Cwd: cwd, Getenv: os.Getenv}
	return &Machine{Env: env, Version: version, program: &program{argv0: argv0, cwd: cwd}}, nil
}

// StateDir is the folder of the history, the backups and the log.
func (m *Machine) StateDir() string {
	return filepath.Join(m.Dir("XDG_STATE_HOME", filepath.Join(m.Home, ".local", "state")), "harness")
}

// cacheDir is the folder of fetched bundles.
func (m *Machine) cacheDir() string {
	return filepath.Join(m.Dir("XDG_CACHE_HOME", filepath.Join(m.Home, ".cache")), "harness")
}

// OwnPaths lists where harness keeps what steers it, outside the roots. It does no I/O.
func (m *Machine) OwnPaths() []string {
	paths := []string{filepath.Dir(m.defaultConfig()), m.StateDir(), m.cacheDir()}
	if config := m.Dir("HARNESS_CONFIG", ""); config != "" {
		paths = append(paths, config)
	}
	return paths
}

// CreateStateDir makes the state folder in the way that a purge can undo.
func (m *Machine) CreateStateDir() error {
	if err := m.CheckUser(); err != nil {
		return err
	}
	return store.Create(m.StateDir())
}

func (m *Machine) store() store.Store { return store.Store{Dir: m.StateDir()} }

// Evidence returns what is recorded while a root's hooks run.
func (m *Machine) Evidence(r Root) evidence.Records {
	return m.Live().Evidence(live.Root(r))
}

// Abbreviate spells a path for people, with ~ for the home.
func (m *Machine) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, m.Home); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

func (m *Machine) defaultConfig() string {
	return filepath.Join(m.Dir("XDG_CONFIG_HOME", filepath.Join(m.Home, ".config")), "harness", "config.toml")
}

// namedConfig is the config that the user names now, else the one of a stamp, which may be nil, else the default.
func (m *Machine) namedConfig(st *stamp.Stamp) stamp.Source {
	path := m.Dir("HARNESS_CONFIG", "")
	if m.Config != "" {
		path = m.Abs(m.Config)
	}
	switch {
	case st != nil && path == st.Sources.Config.Path && path != "":
		return st.Sources.Config
	case path != "":
		return stamp.Source{Path: path, Optional: path == m.defaultConfig()}
	case st != nil && filepath.IsAbs(st.Sources.Config.Path) && (!st.Sources.Config.Optional || exists(st.Sources.Config.Path)):
		return st.Sources.Config
	}
	return stamp.Source{Path: m.defaultConfig(), Optional: true}
}

// currentConfig is the config of a command that concerns no root in particular.
func (m *Machine) currentConfig() stamp.Source {
	for _, f := range adapters.All() {
		if st, _ := m.stamps.Read(f.Root(m.Env)); st != nil {
			return m.namedConfig(st)
		}
	}
	return m.namedConfig(nil)
}

// ConfigPath returns the config file in use, which need not exist.
func (m *Machine) ConfigPath() string { return m.currentConfig().Path }

// Sources reads the config in use and its bundles.
func (m *Machine) Sources() (*bundle.Set, error) { return m.open(m.currentConfig()) }

// SourcesOf reads the config of one root and its bundles.
func (m *Machine) SourcesOf(r Root) (*bundle.Set, error) {
	return m.open(m.configFor(r, m.recall(r).stamp))
}

// BundleEnv is what bundles need to know of this machine.
func (m *Machine) BundleEnv() bundle.Env {
	env := bundle.Env{Home: m.Home, Cache: m.cacheDir(), State: m.StateDir(), Frontends: FrontendNames()}
	if isRelease(m.Version) {
		env.Release = m.Version
	}
	env.Reserved = map[string]bundle.Reserved{}
	for _, f := range adapters.All() {
		facts := f.Facts()
		env.Reserved[facts.Name] = bundle.Reserved{
			SettingsFiles: facts.SettingsFiles, Adapters: facts.Adapters, Layout: facts.Layout,
		}
		env.Events = append(env.Events, filter(facts.Events, func(e string) bool { return !slices.Contains(env.Events, e) })...)
		env.SettingsFiles, env.Adapters = append(env.SettingsFiles, facts.SettingsFiles...), append(env.Adapters, facts.Adapters...)
	}
	return env
}

// open reads a config and its bundles once, however many roots use them.
func (m *Machine) open(source stamp.Source) (*bundle.Set, error) {
	if o, ok := m.sets[source.Path]; ok {
		return o.set, o.err
	}
	var o openedSet
	config, err := m.loadConfig(source)
	switch {
	case errors.Is(err, os.ErrNotExist) && source.Shared:
		o.err = errNoRepositoryConfig(source.Path)
	case errors.Is(err, os.ErrNotExist):
		o.err = fmt.Errorf("the config %s does not exist; restore it, name another with --config, or make it with harness init", source.Path)
	case err != nil:
		o.err = err
	default:
		o.set, o.err = bundle.Open(config, m.BundleEnv())
	}
	if m.sets == nil {
		m.sets = map[string]openedSet{}
	}
	m.sets[source.Path] = o
	return o.set, o.err
}

func (m *Machine) loadConfig(source stamp.Source) (*settings.Config, error) {
	if err := confineConfig(source); err != nil {
		return nil, err
	}
	config, err := settings.Load(source.Path, source.Optional)
	if err != nil || !source.Shared {
		return config, err
	}
	return m.overUsers(config)
}

func exists(path string) bool { return safefs.Exists(path) }
