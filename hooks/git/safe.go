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

// safeDirectories returns the safe.directory settings that inherited variables
// give, as a container's do for a checkout of another owner. Git reads those
// variables only here, outside any repository, where no other setting starts a program.
func safeDirectories(ctx context.Context) ([]string, error) {
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "GIT_CONFIG_") })
	if len(inherited) == 0 {
		return nil, nil
	}
	key := strings.Join(inherited, "\x00")
	if config, ok := knownSafe.Load(key); ok {
		return config.([]string), nil
	}
	// Of two values of a variable the last counts.
	env := slices.Concat(environment(nil), inherited, []string{"GIT_DIR=" + os.DevNull})
	out, err := run(ctx, "/", "", env, []string{"config", "-z", "--get-all", "safe.directory"})
	if Status(err) < 0 {
		return nil, err
	}
	// Any other failure means that there is none, or that the variables are faulty and vouch for nothing.
	var config []string
	if err == nil {
		for dir := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
			config = append(config, "safe.directory", dir)
		}
	}
	knownSafe.Store(key, config)
	return config, nil
}
