// Package remote fetches one commit of a repository with the user's git. It
// never checks anything out, so no hook, filter or attribute of the repository
// has any effect, and a commit has the same bytes on every machine.
package remote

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

	"golang.org/x/term"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/process"
)

// The time limits of git.
const (
	// contactLimit is for a server's list of refs, which is always asked for first.
	contactLimit = 20 * time.Second
	// promptLimit takes its place where the user may have to type a password.
	promptLimit = 2 * time.Minute
	// workLimit is for all else, a whole fetch included.
	workLimit = 10 * time.Minute
)

// canPrompt reports whether somebody is there to answer git or ssh.
func canPrompt() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// runGit runs a command in the bare repository at dir, or in none if that is "".
func runGit(ctx context.Context, limit time.Duration, dir string, args ...string) (string, error) {
	ctx, stop := process.Interruptible(ctx)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := command(ctx, dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case process.Interrupted(ctx):
		return "", process.ErrInterrupted
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("git timed out after %v", limit)
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil // a shared ssh connection outlives git, and keeps its stderr
	}
	return stdout.String(), failure(err, stderr.String())
}

// command keeps the user's config, with its credentials, proxies and rewritten
// URLs, and drops what would point git at the repository that we were run in.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	// Flags override the settings that the user passes in variables, which are kept.
	flags := []string{"--no-replace-objects"}
	for pair := range slices.Chunk(git.Hardened("http.lowSpeedLimit", "1", "http.lowSpeedTime", "60"), 2) {
		flags = append(flags, "-c", pair[0]+"="+pair[1])
	}
	cmd := exec.CommandContext(ctx, "git", append(flags, args...)...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.Env = git.UserEnviron()
	if dir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+dir)
	}
	if !canPrompt() {
		forbidPrompts(cmd)
	}
	return cmd
}

// forbidPrompts detaches a command from the terminal, because ssh prompts there whatever its stdin is.
func forbidPrompts(cmd *exec.Cmd) {
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	if os.Getenv("SSH_ASKPASS_REQUIRE") == "" {
		cmd.Env = append(cmd.Env, "SSH_ASKPASS_REQUIRE=never")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// failure returns the error of a git command, with the first paragraph of its stderr as the message.
func failure(err error, stderr string) error {
	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n\n")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH")
	case complaint == "":
		return fmt.Errorf("git: %w", err)
	}
	var clauses []string
	for line := range strings.Lines(complaint) {
		clauses = append(clauses, strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "), "."))
	}
	return errors.New("git: " + strings.Join(clauses, "; "))
}
