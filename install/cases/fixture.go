package cases

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/adapters/frontend"
)

// timeout bounds each process of a case. It is above a hook's default limit,
// so that the hook's own failure policy shows first.
const timeout = 30 * time.Second

// fixture is a throwaway home and the environment that goes with it.
type fixture struct {
	dir string
	// program is the harness under test.
	program string
	// explained remembers the answers of passes, as many cases offer one form.
	explained *sync.Map
}

func (f fixture) home() string { return filepath.Join(f.dir, "home", "user") }

// cwd is where a case runs unless it says otherwise.
func (f fixture) cwd() string { return filepath.Join(f.home(), "work", "app") }

// environ is built from nothing, so that no variable leads to the real home.
func (f fixture) environ(extra map[string]string) []string {
	env := []string{
		"HOME=" + f.home(), "TMPDIR=" + filepath.Join(f.dir, "tmp"), "PATH=" + os.Getenv("PATH"), "HARNESS=" + f.program,
		"USER=user", "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1",
	}
	for name, value := range extra {
		env = append(env, name+"="+value)
	}
	return env
}

func (f fixture) create(ctx context.Context, script []byte) error {
	identity := "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	err := errors.Join(
		os.MkdirAll(f.cwd(), 0o755),
		os.Mkdir(filepath.Join(f.dir, "tmp"), 0o755),
		os.WriteFile(filepath.Join(f.home(), ".gitconfig"), []byte(identity), 0o644),
	)
	if err != nil || script == nil {
		return err
	}
	return f.shell(ctx, string(script), f.environ(nil), nil)
}

// clone copies the fixture into dir.
func (f fixture) clone(dir string) (fixture, error) {
	if err := copy.Copy(f.dir, dir); err != nil {
		return fixture{}, err
	}
	// Git records remotes and linked worktrees by absolute path.
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() || d.Name() != ".git" && d.Name() != "gitdir" && d.Name() != "config" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, bytes.ReplaceAll(data, []byte(f.dir+"/"), []byte(dir+"/")), 0o644)
	})
	f.dir = dir
	return f, err
}

// shell runs a script that must succeed, in the home.
func (f fixture) shell(ctx context.Context, script string, environ []string, stdin []byte) error {
	reply, err := execute(ctx, f.home(), environ, stdin, "/bin/sh", "-ec", script)
	if err == nil && reply.Status != 0 {
		err = fmt.Errorf("exit %d: %s", reply.Status, strings.TrimSpace(string(reply.Stderr)))
	}
	return err
}

// execute runs a program and, at the timeout, ends all that it started.
func execute(ctx context.Context, dir string, environ []string, stdin []byte, argv ...string) (frontend.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// We hold the reading end too: a program that leaves its input unread would
	// otherwise send us the SIGPIPE that stands for a closed standard output.
	input, feed, err := os.Pipe()
	if err != nil {
		return frontend.Reply{}, err
	}
	defer input.Close()
	defer feed.Close()
	go func() {
		_, _ = feed.Write(stdin)
		feed.Close()
	}()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, environ, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err = cmd.Run()
	if ctx.Err() != nil {
		return frontend.Reply{}, fmt.Errorf("no end within %v", timeout)
	}
	if cmd.ProcessState == nil {
		return frontend.Reply{}, err
	}
	return frontend.Reply{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: cmd.ProcessState.ExitCode()}, nil
}
