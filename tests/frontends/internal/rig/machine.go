//go:build frontends && linux

package rig

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Frontend is a real program under test.
type Frontend string

// The frontends.
const (
	Claude   Frontend = "claude"
	OMP      Frontend = "omp"
	OpenCode Frontend = "opencode"
	// OpenCode2 is version 2, which harness treats as the same frontend.
	OpenCode2 Frontend = "opencode2"
)

// Name returns the frontend's name in `harness --frontend`.
func (f Frontend) Name() string {
	if f == OpenCode2 {
		return string(OpenCode)
	}
	return string(f)
}

// A driver knows how one frontend is set up and spoken to.
type driver interface {
	// setUp points the frontend at the model, and sets m.Root and m.program.
	setUp(m *Machine)
	shell(command string) Call
	write(path, content string) Call
	subagent(agent string) Call
	skill(name string) Call
	// unattended returns the arguments of a run that nobody watches.
	unattended(m *Machine) []string
	// attend starts a session that can ask the user, and sends the first prompt.
	attend(m *Machine) user
}

func (f Frontend) driver() driver {
	switch f {
	case Claude:
		return claude{}
	case OMP:
		return omp{}
	case OpenCode:
		return opencode{}
	case OpenCode2:
		return opencode2{}
	case Codex:
		return codex{}
	case Copilot:
		return copilot{}
	case Pi:
		return pi{}
	}
	panic("unknown frontend " + f)
}

// A Machine is a new user's HOME and git project, with one frontend and a scripted model.
// Nothing of the real environment reaches what it runs. Its methods end the test on failure.
type Machine struct {
	Frontend Frontend
	Home     string
	Root     string   // the frontend's folder in Home
	Project  string   // a repository with one commit; the working directory of every program
	Env      []string // the whole environment of every program

	t       *testing.T
	model   *model
	program []string
	service bool // OpenCode 2 runs in its shared service
}

// Each runs test once for each frontend, in parallel, on a machine of its own.
func Each(t *testing.T, test func(t *testing.T, m *Machine)) {
	t.Parallel()
	for _, f := range []Frontend{Claude, OMP, OpenCode, OpenCode2, Codex, Copilot, Pi} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, f))
		})
	}
}

// New makes a machine that lasts until the test ends. harness is not installed on it.
func New(t *testing.T, f Frontend) *Machine {
	t.Helper()
	base := tempDir(t)
	home, tmp, bin := filepath.Join(base, "home"), filepath.Join(base, "tmp"), filepath.Join(base, "bin")
	m := &Machine{Frontend: f, Home: home, Project: filepath.Join(home, "project"), t: t, model: newModel(t)}
	for _, dir := range []string{m.Project, tmp, bin} {
		m.must(os.MkdirAll(dir, 0o755))
	}
	git, err := exec.LookPath("git")
	m.must(err)
	m.must(os.Symlink(git, filepath.Join(bin, "git")))
	m.must(os.Symlink(os.Getenv(binaryVar), filepath.Join(bin, "harness")))
	m.Env = []string{
		"HOME=" + home, "TMPDIR=" + tmp, "PATH=" + bin + ":/usr/bin:/bin",
		"LANG=C.UTF-8", "SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1",
	}
	m.Write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	m.Write("README.md", "A project.\n")
	m.Git("init")
	m.Git("add", "README.md")
	m.Git("commit", "-m", "Start")
	f.driver().setUp(m)
	return m
}

// tempDir is shorter than t.TempDir, as frontends put sockets in it, and leaves out the test's
// name, which would reach the model in paths and could satisfy an assertion.
func tempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "rig")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			t.Log(err)
		}
	})
	return dir
}

func (m *Machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// Path resolves a path that is absolute, starts with ~/, or is relative to the project.
// Every method that takes a path reads it so.
func (m *Machine) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(m.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(m.Project, path)
}

// Write writes a file and makes its folders. A file that starts with #! is executable.
func (m *Machine) Write(path, content string) {
	m.t.Helper()
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	m.must(os.MkdirAll(filepath.Dir(m.Path(path)), 0o755))
	m.must(os.WriteFile(m.Path(path), []byte(content), mode))
}

// Remove deletes a file, which must exist.
func (m *Machine) Remove(path string) {
	m.t.Helper()
	m.must(os.Remove(m.Path(path)))
}

// Exists reports whether anything is at path.
func (m *Machine) Exists(path string) bool {
	m.t.Helper()
	_, err := os.Lstat(m.Path(path))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	m.must(err)
	return true
}

// Configure writes harness's config.
func (m *Machine) Configure(toml string) {
	m.t.Helper()
	m.Write("~/.config/harness/config.toml", toml)
}

// Harness runs harness. With no --frontend it finds the machine's, whose root exists.
func (m *Machine) Harness(args ...string) string {
	m.t.Helper()
	return m.Exec(append([]string{"harness"}, args...)...)
}

// Git runs git.
func (m *Machine) Git(args ...string) string {
	m.t.Helper()
	return m.Exec(append([]string{"git"}, args...)...)
}

// Program runs the frontend itself, for commands that need no model.
func (m *Machine) Program(args ...string) string {
	m.t.Helper()
	return m.Exec(m.programWith(args...)...)
}

func (m *Machine) programWith(args ...string) []string {
	return append(append([]string{}, m.program...), args...)
}

// Exec runs a program from the machine's PATH and returns its stdout and stderr. It must exit 0.
func (m *Machine) Exec(argv ...string) string {
	m.t.Helper()
	var out bytes.Buffer
	cmd := m.command(argv)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := m.spawn(cmd).wait(); err != nil {
		m.t.Fatalf("%q: %v\n%s", argv, err, &out)
	}
	return out.String()
}

// Shell is a call of the frontend's shell tool.
func (m *Machine) Shell(command string) Call { return m.Frontend.driver().shell(command) }

// WriteFile is a call of the frontend's tool for creating a file.
func (m *Machine) WriteFile(path, content string) Call {
	return m.Frontend.driver().write(m.Path(path), content)
}

// Subagent is a call that hands SubagentTask to an agent, or with "" to the frontend's general one.
func (m *Machine) Subagent(agent string) Call { return m.Frontend.driver().subagent(agent) }

// Skill is the call with which the model reads a skill.
func (m *Machine) Skill(name string) Call { return m.Frontend.driver().skill(name) }

// FillContext has the model's next reply report a full context window, so that
// oh-my-pi or OpenCode compacts the session. The script may then start over.
func (m *Machine) FillContext() {
	m.model.mu.Lock()
	defer m.model.mu.Unlock()
	m.model.full = true
}

// Run has the model make the calls in a session that nobody attends.
// The transcript has exactly one result for each call.
func (m *Machine) Run(calls ...Call) Transcript {
	m.t.Helper()
	m.model.load(calls)
	return m.transcript(calls, m.Program(m.Frontend.driver().unattended(m)...))
}

// RunCutShort is Run for a session that a hook ends early, with whatever exit status.
func (m *Machine) RunCutShort(calls ...Call) Transcript {
	m.t.Helper()
	m.model.load(calls)
	var out bytes.Buffer
	cmd := m.command(m.programWith(m.Frontend.driver().unattended(m)...))
	cmd.Stdout, cmd.Stderr = &out, &out
	err := m.spawn(cmd).wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		m.t.Fatalf("%v\n%s", err, &out)
	}
	got, _ := m.model.transcript()
	got.Output = out.String()
	return got
}

func (m *Machine) transcript(calls []Call, output string) Transcript {
	m.t.Helper()
	got, ended := m.model.transcript()
	if !ended || len(got.Results) != len(calls) {
		m.t.Fatalf("the session ended with %d results for %d calls: %q\n%s",
			len(got.Results), len(calls), got.Results, output)
	}
	got.Output = output
	return got
}
