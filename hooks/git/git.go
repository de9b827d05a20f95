// Package git runs git without running a repository's code. Guards run before
// any prompt and outside any sandbox, where even "git status" would otherwise
// start the programs that core.fsmonitor, hooks and filters name.
//
// A subcommand that reaches a remote still uses the configured ssh command and
// credential helpers, which a repository's own config may name.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Error is a git command that ended with a status other than 0.
type Error struct {
	Command string
	Status  int
	Stderr  string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with status %d", e.Command, e.Status)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Status returns the exit status behind an error of Run: 0 for none, and -1
// if git did not run to its end.
func Status(err error) int {
	var failed *Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &failed):
		return failed.Status
	}
	return -1
}

// Run runs git in dir and returns its standard output, even along with an
// error. The first argument is the subcommand.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Pipe(ctx, dir, "", args...)
}

// Pipe is Run with text on standard input.
func Pipe(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	config := Hardened(
		"log.showSignature", "false",
		"format.pretty", "medium", // a format with %G? would start gpg.program
		"diff.submodule", "short",
		"status.submoduleSummary", "false",
	)
	safe, err := safeDirectories(ctx)
	if err != nil {
		return "", err
	}
	config = append(config, safe...)
	if readsContent(args[0]) {
		off, err := filtersOff(ctx, dir, config)
		if err != nil {
			return "", err
		}
		config = append(config, off...)
	}
	return run(ctx, dir, stdin, environment(config), harden(args))
}

// readsContent reports whether a subcommand may pass a file through a filter.
func readsContent(subcommand string) bool {
	return !slices.Contains([]string{
		"rev-parse", "rev-list", "check-ignore", "check-ref-format", "symbolic-ref", "for-each-ref",
		"show-ref", "merge-base", "config", "remote", "ls-tree", "ls-remote", "fetch", "init",
	}, subcommand)
}

// harden adds the options that keep a subcommand from starting diff drivers,
// a remote's uploadpack, or a git in a submodule, whose own filters we have not seen.
func harden(args []string) []string {
	var extra []string
	switch args[0] {
	case "status":
		extra = []string{"--ignore-submodules=dirty"}
	case "diff", "diff-index", "diff-files", "log", "show":
		extra = []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	case "blame":
		extra = []string{"--no-textconv"}
	case "fetch", "ls-remote":
		extra = []string{"--upload-pack=git-upload-pack"}
	}
	return slices.Concat(args[:1], extra, args[1:])
}

// filtersOff returns the settings that blank each filter which git knows in dir.
func filtersOff(ctx context.Context, dir string, config Config) ([]string, error) {
	list := []string{"config", "-z", "--name-only", "--get-regexp", `^filter\.`}
	out, err := run(ctx, dir, "", environment(config), list)
	if err != nil && Status(err) != 1 {
		return nil, err
	}
	var off []string
	for key := range strings.SplitSeq(out, "\x00") {
		if dot := strings.LastIndexByte(key, '.'); dot > len("filter") {
			driver := key[:dot]
			off = append(off,
				driver+".clean", "", driver+".smudge", "", driver+".process", "", driver+".required", "false")
		}
	}
	return off, nil
}

func run(ctx context.Context, dir, stdin string, env, args []string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, env
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // lets git remove its locks
	cmd.WaitDelay = 200 * time.Millisecond
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil: // there is nothing to explain
	case ctx.Err() != nil:
		err = fmt.Errorf("git %s: %w", args[0], ctx.Err())
	case errors.As(err, &exit):
		err = &Error{Command: args[0], Status: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	default:
		err = fmt.Errorf("running git: %w", err)
	}
	return stdout.String(), err
}

// environment drops the inherited variables that would point git at another
// repository or program, keeping those by which users reach their remotes.
func environment(config Config) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_SSH") &&
			!strings.HasPrefix(v, "GIT_SSL") && !strings.HasPrefix(v, "GIT_ASKPASS=")
	})
	env = append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return config.Environ(env)
}
