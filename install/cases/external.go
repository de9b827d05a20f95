package cases

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings"
)

// isExternal reports whether the bundle is any but the embedded one.
func (b *workspace) isExternal() bool { return b.bundle.Dir() != "" }

// writeConfig writes the config of a case, and returns its path. For an external
// bundle that is the case's own text, with the bundle and the variables added.
func (b *workspace) writeConfig(text string) (string, error) {
	data := []byte(text)
	if b.isExternal() {
		config := map[string]any{}
		err := toml.Unmarshal(data, &config)
		if err != nil {
			return "", fmt.Errorf("the case's config: %w", err)
		}
		vars := map[string]any{}
		own, _ := config["vars"].(map[string]any)
		maps.Copy(vars, b.vars)
		maps.Copy(vars, own)
		config["vars"], config["bundle"] = vars, []map[string]string{{"source": b.bundle.Dir()}}
		data, err = toml.Marshal(config)
		if err != nil {
			return "", err
		}
	}
	path := b.newPath(".toml")
	return path, os.WriteFile(path, data, 0o644)
}

// validate renders an external bundle for every frontend, as an install would.
// It returns the frontends in which each hook runs.
func (b *workspace) validate(env bundle.Env) (map[string][]string, error) {
	path, err := b.writeConfig("")
	if err != nil {
		return nil, err
	}
	config, err := settings.Load(path, false)
	if err != nil {
		return nil, err
	}
	env.Home = b.shared.home()
	set, err := bundle.Open(config, env)
	if err != nil {
		return nil, err
	}
	frontendsOf := map[string][]string{}
	for _, f := range adapters.All() {
		target := install.Root{Frontend: f}.Target()
		if _, err := set.Render(target); err != nil {
			return nil, err
		}
		for _, h := range set.Table(target, func(string) bool { return true }).Hooks {
			frontendsOf[h.Name] = append(frontendsOf[h.Name], target.Frontend)
		}
	}
	return frontendsOf, nil
}

// inEachFormat repeats each case for the frontends in which its hook runs.
func inEachFormat(all []testCase, frontendsOf map[string][]string) (spread []testCase) {
	for _, c := range all {
		switch {
		case c.Through != "":
			spread = append(spread, c)
		case c.Stdin != nil || len(frontendsOf[c.hook]) == 0: // raw input is in the hook protocol
			c.format = adapters.Protocol().Facts().Name
			spread = append(spread, c)
		default:
			for _, name := range frontendsOf[c.hook] {
				c.format = name
				if len(c.Frontends) == 0 || slices.Contains(c.Frontends, c.format) {
					spread = append(spread, c)
				}
			}
		}
	}
	return spread
}
