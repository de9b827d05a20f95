package install

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// program is the running harness.
type program struct {
	argv0, cwd string

	hashed sync.Once
	sha256 string
	err    error
}

// path is the path that the program was called by. Links in it are not
// resolved: a package manager's link outlives the versioned file behind it.
func (p *program) path() string {
	executable, _ := os.Executable()
	called, err := exec.LookPath(p.argv0)
	if err != nil {
		return executable
	}
	if !filepath.IsAbs(called) {
		called = filepath.Join(p.cwd, called)
	}
	if !sameFile(called, executable) && exists(executable) && !isCopy(called) {
		return executable // a shim or a wrapper started us
	}
	return filepath.Clean(called)
}

// sum hashes the program, once.
func (p *program) sum() (string, error) {
	p.hashed.Do(func() { p.sha256, p.err = stamp.SumFile(p.path()) })
	return p.sha256, p.err
}

// sumOf hashes a file that is probably a copy of the running program. It compares the two
// first, which is much faster than hashing.
func (p *program) sumOf(path string) (string, error) {
	if self := p.path(); sameFile(self, path) || safefs.SameContent(self, path) {
		return p.sum()
	}
	return stamp.SumFile(path)
}

// Program returns the path of the running harness.
func (m *Machine) Program() string { return m.program.path() }

// ownRoot returns the root whose copy of the binary is running, or "".
func (m *Machine) ownRoot() string {
	path := m.program.argv0
	if !filepath.IsAbs(path) || !isCopy(path) {
		path = m.Program()
	}
	root, found := hooks.RootOfCopy(path)
	if !found {
		return ""
	}
	return filepath.Clean(root)
}

// OwnRootOf returns the root whose copy of harness is running, as a root of the given
// frontend. It reads no file if that is the user's usual root.
func (m *Machine) OwnRootOf(f adapters.Frontend) (Root, bool) {
	path := m.ownRoot()
	if path == "" {
		return Root{}, false
	}
	return m.RootAt(f, path, path != f.Root(m.Env) && m.owner(path).Repo != ""), true
}

// isCopy reports whether a path is that of the copy of harness inside a root.
func isCopy(path string) bool {
	_, found := hooks.RootOfCopy(path)
	return found
}

// isTransient reports whether "go run" built the program at path.
func isTransient(path string) bool {
	dir := filepath.Dir(path)
	return strings.Contains(path, "/go-build") && filepath.Base(dir) == "exe" ||
		strings.HasSuffix(dir, "-d") && len(filepath.Base(dir)) == 64+len("-d")
}

func sameFile(a, b string) bool { return safefs.SameFile(a, b) }

// isOlder reports whether both versions are releases, and a is the earlier.
func isOlder(a, b string) bool {
	return isRelease(a) && isRelease(b) && semver.Compare("v"+a, "v"+b) < 0
}

func isRelease(version string) bool {
	v := "v" + version
	isDevelopment := module.IsPseudoVersion(v) || semver.Build(v) != "" || semver.Prerelease(v) == "-dev"
	return semver.IsValid(v) && !isDevelopment
}

// versionOf asks another harness for its version. It runs with no home, so
// that it looks at no root and does not ask us back.
func versionOf(path string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	result := process.Command{Path: path, Args: []string{"--version"}, Env: []string{}}.Run(ctx)
	return strings.TrimSpace(string(result.Stdout))
}

// installer returns the program to record in a stamp. That is normally the running one. The
// earlier path is kept in two cases: a root's own copy is running, whose path would never show
// an upgrade, or "go run" has put the same build at a new path.
func (m *Machine) installer(before *stamp.Stamp, sum string) stamp.Source {
	self := stamp.Source{Path: m.Program(), Version: m.Version, SHA256: sum}
	if before == nil {
		return self
	}
	switch earlier := before.Sources.Program; {
	case isCopy(self.Path):
		self.Path = earlier.Path
	case isTransient(self.Path) && earlier.SHA256 == sum:
		if now, err := stamp.SumFile(earlier.Path); err != nil || now == sum {
			self.Path = earlier.Path
		}
	}
	return self
}
