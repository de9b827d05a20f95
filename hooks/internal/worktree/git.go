package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/process"
)

// runner runs git for a checkout. Unlike package git it leaves on what a
// checkout needs: the user's credentials and filters, such as LFS, and the lazy
// fetches of a partial clone. The repository's own hooks, monitor and filters
// stay off, and nothing prompts.
type runner struct {
	dir    string
	config git.Config
}

func newRunner(ctx context.Context, dir string) (runner, error) {
	r := runner{dir: dir, config: git.Hardened(
		"credential.interactive", "false",
		"status.showUntrackedFiles", "all", // with "no", a removal would take untracked files along
	)}
	listing, err := r.run(ctx, "config", "-z", "--show-scope", "--list")
	r.config = append(r.config, userFilters(listing)...)
	return r, err
}

// userFilters returns the settings that put each filter command of the
// repository back to the user's own, or to none. A required filter then fails
// the checkout, which is better than files with the wrong content.
func userFilters(listing string) (config []string) {
	users := map[string]string{}
	fields := strings.Split(listing, "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		key, command, _ := strings.Cut(fields[i+1], "\n")
		switch scope := fields[i]; {
		case !strings.HasPrefix(key, "filter.") || strings.HasSuffix(key, ".required"): // not a filter command
		case scope != "local" && scope != "worktree":
			users[key] = command
		case !isLFS(command):
			config = append(config, key, users[key])
		}
	}
	return config
}

// isLFS knows the commands that "git lfs install --local" writes.
func isLFS(command string) bool {
	return slices.Contains([]string{"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process"},
		strings.Replace(command, " --skip", "", 1))
}

func (r runner) run(ctx context.Context, args ...string) (string, error) {
	result := process.Command{Path: "git", Args: args, Dir: r.dir, Env: r.environment()}.Run(ctx)
	said := strings.TrimSpace(mask.Cut(string(result.Stderr), 2000))
	switch {
	case result.Err == nil:
		return strings.TrimSuffix(string(result.Stdout), "\n"), nil
	case result.End == process.Exited && said != "":
		return "", fmt.Errorf("git %s: %s", args[0], said)
	}
	return "", fmt.Errorf("git %s: %w", args[0], result.Err)
}

func (r runner) succeeds(ctx context.Context, args ...string) bool {
	_, err := r.run(ctx, args...)
	return err == nil
}

func (r runner) hasRef(ctx context.Context, ref string) bool {
	return r.succeeds(ctx, "show-ref", "--verify", "--quiet", ref)
}

func (r runner) environment() []string {
	env := git.UserEnviron("GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "SSH_ASKPASS")
	return append(r.config.Environ(env),
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
}
