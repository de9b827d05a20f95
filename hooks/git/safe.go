package git

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
)

// knownSafe holds the answers of safeDirectories, by the variables that they came from.
var knownSafe sync.Map

// safeDirectories returns the safe.directory settings in the inherited GIT_CONFIG_ variables,
// which containers use for a checkout that another user owns. This is the only git that sees
// those variables. It runs outside any repository, where no setting can start a program.
func safeDirectories(ctx context.Context) ([]string, error) {
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "GIT_CONFIG_") })
	if len(inherited) == 0 {
		return nil, nil
	}
	key := strings.Join(inherited, "\x00")
	if config, ok := knownSafe.Load(key); ok {
		return config.([]string), nil
	}
	// If a variable is set twice, the last value counts.
	env := slices.Concat(environment(nil), inherited, []string{"GIT_DIR=" + os.DevNull})
	out, err := run(ctx, "/", "", env, []string{"config", "-z", "--get-all", "safe.directory"})
	if Status(err) < 0 {
		return nil, err
	}
	// Any other failure means that there is no such setting, or that the variables are malformed.
	var config []string
	if err == nil {
		for dir := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
			config = append(config, "safe.directory", dir)
		}
	}
	knownSafe.Store(key, config)
	return config, nil
}
