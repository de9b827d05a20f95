package version

import (
	"context"
	"fmt"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/process"
)

// Run returns what a frontend's program prints. It runs outside any project,
// for a limited time and with no keys: its environment is only what a version
// manager's shim needs to find the real program, and vars, each NAME=VALUE.
func Run(env frontend.Env, vars []string, program string, args ...string) (string, error) {
	return RunIn("/", env, vars, program, args...)
}

// RunIn is Run in a folder that harness made for the purpose.
func RunIn(dir string, env frontend.Env, vars []string, program string, args ...string) (string, error) {
	return runIn(dir, env, vars, runTimeout, append([]string{program}, args...))
}

func run(env frontend.Env, vars []string, limit time.Duration, program string, args ...string) (string, error) {
	return runIn("/", env, vars, limit, append([]string{program}, args...))
}

func runIn(dir string, env frontend.Env, vars []string, limit time.Duration, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := process.Command{Path: argv[0], Args: argv[1:], Dir: dir, Env: []string{"HOME=" + env.Home}}
	inherited := []string{"PATH", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}
	for _, name := range inherited {
		if value := env.Getenv(name); value != "" {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Env = append(cmd.Env, vars...)
	result := cmd.Run(ctx)
	switch {
	case result.End == process.TimedOut:
		return "", fmt.Errorf("no answer within %v", limit)
	case result.Err != nil:
		return "", result.Err
	}
	return string(result.Stdout), nil
}
