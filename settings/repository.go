package settings

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/settings/tomlfile"
)

//go:embed repository.toml
var repositoryStarter string

// RepositoryConfig returns the path of the config of the repository whose top folder is top.
func RepositoryConfig(top string) string { return filepath.Join(top, ".harness", "config.toml") }

// CreateForRepository writes a commented config for a repository. It never replaces one.
func CreateForRepository(path string) error { return create(path, repositoryStarter) }

// sharedKeys are those that a repository's config may have.
var sharedKeys = []string{"bundle", "policy", "hooks", "rules", "vars", "options", "settings"}

// unlayeredKeys are taken from the repository's config alone. The user's values for them stay in
// Config.User, because it matters who set each one.
var unlayeredKeys = []string{"bundle", "policy", "rules", "settings"}

// Over lays a repository's config over the user's. The result has the
// repository's Source and File, and its problems.
func (c *Config) Over(user *Config) (*Config, error) {
	personal := slices.DeleteFunc(c.File.Keys(), func(key string) bool { return slices.Contains(sharedKeys, key) })
	for _, key := range personal {
		c.File.Problem(tomlfile.Key{key},
			"%s is personal, so a repository cannot set it; move it to your own config, %s", key, user.Source.Path)
	}
	layered := withDefaults()
	if err := c.File.DecodeOver(user.File, unlayeredKeys, layered); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Source.Path, err)
	}
	layered.Judge = user.Judge // the user's copy has its defaults filled in
	layered.User, layered.File, layered.Source = user, c.File, c.Source
	layered.Source.Shared = true
	return layered, nil
}

func (c *Config) checkIgnoredProjects() {
	for i, path := range c.IgnoreProjects {
		if !isRooted(path) {
			c.File.Problem(tomlfile.Key{"ignore_projects", i}, "the folder %q is relative; start it with / or ~/", path)
		}
	}
}
