package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

// openedSet is the cached result of reading a config and its bundles.
type openedSet struct {
	set *bundle.Set
	err error
	// notes and fetchErr are the results of fetching its pinned bundles.
	notes    []string
	fetchErr error
}

func (m *Machine) defaultConfig() string {
	return filepath.Join(m.Dir("XDG_CONFIG_HOME", filepath.Join(m.Home, ".config")), "harness", "config.toml")
}

// namedConfig chooses a config: the one named by --config or HARNESS_CONFIG, else the
// one recorded in the stamp, else the default. st may be nil.
func (m *Machine) namedConfig(st *stamp.Stamp) stamp.Source {
	path := m.Dir("HARNESS_CONFIG", "")
	if m.Config != "" {
		path = m.Abs(m.Config)
	}
	var recorded stamp.Source
	if st != nil {
		recorded = st.Sources.Config
	}
	switch {
	case path != "" && path == recorded.Path:
		return recorded
	case path != "":
		return stamp.Source{Path: path, Optional: path == m.defaultConfig()}
	case filepath.IsAbs(recorded.Path) && (!recorded.Optional || m.isUsableHere(recorded, m.otherHome(st))):
		return recorded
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
	return m.open(m.configFor(r, m.readInstalled(r).stamp))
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
		o.err = fmt.Errorf("the config %s does not exist; restore it, name another with --config, "+
			"or make it with harness init", source.Path)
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
	return m.overUserConfig(config)
}
