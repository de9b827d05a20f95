package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// reporter is what testing.T and rapid.T share.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world is a temporary home, for tests that need more than a story can say.
// Its paths are relative to that home.
type world struct {
	t    reporter
	home string
	// program is the harness that run starts, and env its further variables.
	program string
	env     []string
	// dir is where commands start.
	dir string
}

type result struct {
	stdout, stderr string
	status         int
}

const (
	claudeSettings = ".claude/settings.json"
	claudeBinary   = ".claude/hooks/harness/bin/harness"
	configFile     = ".config/harness/config.toml"
)

func newWorld(t *testing.T) world {
	return world{t: t, home: t.TempDir(), program: release()}
}

// using returns the same home as seen by another program, or with more variables.
func (w world) using(program string, env ...string) world {
	w.program, w.env = program, env
	return w
}

func (w world) path(rel string) string { return filepath.Join(w.home, rel) }

func (w world) command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.program, args...)
	cmd.Dir, cmd.Env = w.path(w.dir), append(environ(w.home), w.env...)
	return cmd
}

func (w world) pipe(stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	cmd := w.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{stderr: err.Error(), status: 127}
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (w world) run(args ...string) result { return w.pipe("", args...) }

// must runs a command that has to exit 0, and returns its output.
func (w world) must(args ...string) string {
	w.t.Helper()
	r := w.run(args...)
	if r.status != 0 {
		w.t.Fatalf("%s: exit %d\n%s%s", strings.Join(args, " "), r.status, r.stdout, r.stderr)
	}
	return r.stdout
}

func (w world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w world) write(rel, content string) {
	w.t.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.path(rel)), 0o755))
	w.check(os.WriteFile(w.path(rel), []byte(content), 0o644))
}

// read returns "" for a file that does not exist.
func (w world) read(rel string) string {
	data, _ := os.ReadFile(w.path(rel))
	return string(data)
}

func (w world) exists(rel string) bool {
	_, err := os.Lstat(w.path(rel))
	return err == nil
}

// tree describes the home, but for harness's state.
func (w world) tree() map[string]string {
	w.t.Helper()
	tree, err := snapshot(w.home, false)
	w.check(err)
	return tree
}

func (w world) wantTree(when string, want map[string]string) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.tree()); diff != "" {
		w.t.Fatalf("the home %s (-want +got):\n%s", when, diff)
	}
}
