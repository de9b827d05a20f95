package codex

import (
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxSettings = 8 << 20

// config holds the settings that affect hooks in one of Codex's TOML files. harness never writes those files.
type config struct {
	path string
	// err is set if the file exists and cannot be read.
	err error

	SandboxMode string `toml:"sandbox_mode"`
	ManagedOnly bool   `toml:"allow_managed_hooks_only"`
	Features    map[string]any
	Hooks       struct{ State map[string]hookState }
	Projects    map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
}

// hookState is the user's answer about one hook.
type hookState struct {
	Enabled     *bool
	TrustedHash string `toml:"trusted_hash"`
}

func readConfig(path string) config {
	c := config{path: path}
	data, err := safefs.ReadFile(path, maxSettings)
	if err == nil {
		c.err = toml.Unmarshal(data, &c)
	} else if !safefs.Absent(err) {
		c.err = err
	}
	return c
}

// configsAt returns the configs of a session in env.Cwd, the strongest last:
// the user's, then those of a trusted project from its top down.
func (Frontend) configsAt(env frontend.Env, userRoot string) []config {
	user := readConfig(filepath.Join(userRoot, configFile))
	configs := []config{user}
	top := env.Cwd
	repo, inRepo := git.Find(env.Cwd)
	if inRepo {
		top = repo.Top
	}
	for dir := env.Cwd; safefs.Within(top, dir) && dir != "/"; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, folder, configFile)
		if path != user.path && user.trustsFolder(dir) {
			configs = slices.Insert(configs, 1, readConfig(path))
		}
	}
	return configs
}

// trustsFolder reports whether the user has trusted a folder, its working tree, or its repository's main one.
func (c config) trustsFolder(dir string) bool {
	candidates := []string{dir}
	repo, inRepo := git.Find(dir)
	if inRepo {
		candidates = append(candidates, repo.Top, filepath.Dir(repo.CommonDir))
	}
	for _, candidate := range candidates {
		for _, spelling := range []string{candidate, safefs.Resolve(candidate)} {
			level := c.Projects[spelling].TrustLevel
			if level != "" {
				return level == "trusted"
			}
		}
	}
	return false
}

// hooksFeature returns the key by which the file turns hooks on or off, or "" if it does neither.
func (c config) hooksFeature() (key string, isOn bool) {
	for _, key := range []string{"hooks", "codex_hooks"} {
		isOn, isSet := c.Features[key].(bool)
		if isSet {
			return key, isOn
		}
	}
	return "", false
}
