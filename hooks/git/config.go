package git

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Config holds git settings, as keys and values in turn.
type Config []string

// Hardened returns the settings of every git that harness starts, followed by more. They keep
// git from running a repository's hooks and helpers, and from starting work in the background.
func Hardened(more ...string) Config {
	return append(Config{
		"core.fsmonitor", "false",
		"core.hooksPath", os.DevNull,
		"protocol.ext.allow", "never",
		"submodule.recurse", "false",
		"gc.auto", "0",
		"maintenance.auto", "false",
	}, more...)
}

// Environ returns env with the settings added, after any that it has already. They are passed in
// variables, and not with -c, because a filter's name may contain "=".
func (c Config) Environ(env []string) []string {
	const countVar = "GIT_CONFIG_COUNT="
	count := 0
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, countVar); ok {
			count, _ = strconv.Atoi(value) // a malformed count is replaced
		}
	}
	env = slices.Clone(env)
	for pair := range slices.Chunk(c, 2) {
		env = append(env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, pair[0]),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, pair[1]))
		count++
	}
	return append(env, countVar+strconv.Itoa(count))
}

// UserEnviron returns this process's environment without the named variables, and without those that
// would point git at the repository that harness was started in. The user's credentials and proxies stay.
func UserEnviron(without ...string) []string {
	dropped := append([]string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX",
		"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_DEFAULT_HASH",
	}, without...)
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(dropped, name)
	})
}
