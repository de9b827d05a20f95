// Package install plans and applies changes to the roots of frontends, and reports
// whether each root is up to date. A frontend is a coding agent, and its root is the
// folder that holds its install.
//
// Install, diff, status, uninstall and rollback all build a [Plan]. It compares three
// states of a root: what is wanted, what the stamp says was installed, and what is on
// disk. The commands differ in what is wanted.
package install

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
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

	program *program
	stamps  stamp.Reader
	sets    map[string]openedSet
	prehash *prehash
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

// OwnPaths lists the paths outside the roots that control harness: its config, state and
// cache. It does no I/O.
func (m *Machine) OwnPaths() []string {
	paths := []string{filepath.Dir(m.defaultConfig()), m.StateDir(), m.cacheDir()}
	if config := m.Dir("HARNESS_CONFIG", ""); config != "" {
		paths = append(paths, config)
	}
	return paths
}

// CreateStateDir creates the state folder. It records which parent folders it had to create,
// so that a purge can remove them too.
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

// Abbreviate shortens a path for display, with ~ for the home.
func (m *Machine) Abbreviate(path string) string {
	return tilde.Abbreviate(path, m.Home)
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
			ConsentFiles: facts.ConsentFiles,
		}
		env.Events = appendNew(env.Events, facts.Events...)
		env.SettingsFiles = append(env.SettingsFiles, facts.SettingsFiles...)
		env.Adapters = append(env.Adapters, facts.Adapters...)
	}
	return env
}

func exists(path string) bool { return safefs.Exists(path) }
