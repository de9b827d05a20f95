package cases

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/process"
)

// timeout bounds each process of a case. It is above a hook's default limit,
// so that the hook's own failure policy shows first.
const timeout = 30 * time.Second

// fixture is a throwaway home and the environment that goes with it.
type fixture struct {
	*workspace
	dir string
	// hasInstall is set if harness is installed in the home already.
	hasInstall bool
}

func (f fixture) home() string { return filepath.Join(f.dir, "home", "user") }

// cwd is where a case runs unless it says otherwise.
func (f fixture) cwd() string { return filepath.Join(f.home(), "work", "app") }

// environ is built from nothing, so that no variable leads to the real home.
func (f fixture) environ(extra map[string]string) []string {
	env := []string{
		"HOME=" + f.home(), "TMPDIR=" + filepath.Join(f.dir, "tmp"), "PATH=" + os.Getenv("PATH"),
		"HARNESS=" + f.program, "USER=user", "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1",
	}
	if f.isExternal() {
		env = append(env, "HARNESS_CASES="+filepath.Join(f.bundle.Dir(), folder))
	} else {
		// The cases fill the cores already, and idle threads cost a sixth of each start.
		env = append(env, "GOMAXPROCS=1")
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		env = append(env, name+"="+extra[name])
	}
	return env
}

func (f fixture) create(ctx context.Context, script []byte) error {
	identity := "[user]\nname = Test\nemail = test@example.com\n" +
		"[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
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

// shell runs a script that must succeed, in the home.
func (f fixture) shell(ctx context.Context, script string, environ []string, stdin []byte) error {
	reply, err := execute(ctx, f.home(), environ, stdin, "/bin/sh", "-ec", script)
	if err == nil && reply.Status != 0 {
		err = fmt.Errorf("exit %d: %s", reply.Status, strings.TrimSpace(string(reply.Stderr)))
	}
	return err
}

func (f fixture) install(ctx context.Context, name string, environ []string) error {
	if err := f.shell(ctx, `exec "$HARNESS" install --apply --frontend `+name, environ, nil); err != nil {
		return fmt.Errorf("the install failed: %w", err)
	}
	return nil
}

// execute runs a program and, at the timeout, ends all that it started.
func execute(ctx context.Context, dir string, environ []string, stdin []byte, argv ...string) (frontend.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r := process.Command{Path: argv[0], Args: argv[1:], Dir: dir, Env: environ, Stdin: stdin}.Run(ctx)
	switch r.End {
	case process.TimedOut:
		return frontend.Reply{}, fmt.Errorf("did not finish within %v", timeout)
	case process.NotStarted:
		return frontend.Reply{}, r.Err
	}
	return frontend.Reply{Stdout: r.Stdout, Stderr: r.Stderr, Status: r.Status}, nil
}

func lookUp(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
