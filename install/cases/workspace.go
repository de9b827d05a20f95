package cases

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/stamp/parallel"
	"github.com/hookharness/harness/stamp/safefs"
)

// workspace is the temp folder in which the cases of one bundle run.
type workspace struct {
	bundle *bundle.Bundle
	vars   map[string]any
	root   string
	// program is the harness under test.
	program string

	// shared is the fixture that is never changed, and contents what it holds.
	shared   fixture
	contents []entry
	// idle holds the replicas that no case is using.
	idle chan *replica
	// names counts the files and folders made in root.
	names atomic.Int64
	// done holds the results of work that many cases need, so that it is done only once.
	done sync.Map
}

func (s Suite) newWorkspace(b *bundle.Bundle) (*workspace, error) {
	root, err := os.MkdirTemp("", "harness-test-")
	if err != nil {
		return nil, err
	}
	root = safefs.Resolve(root)
	w := &workspace{
		bundle: b, vars: s.Vars, root: root, program: filepath.Join(root, "bin", "harness"),
		idle: make(chan *replica, workers()),
	}
	w.shared = fixture{workspace: w, dir: filepath.Join(root, "shared")}
	return w, nil
}

// remove deletes the workspace, with its fixtures in parallel.
func (b *workspace) remove() {
	entries, _ := os.ReadDir(b.root)
	parallel.For(len(entries), func(i int) { _ = discard(filepath.Join(b.root, entries[i].Name())) })
	_ = discard(b.root)
}

// prepare makes the shared fixture.
func (b *workspace) prepare(ctx context.Context, program string) error {
	// An installed copy would find its real root from its own path.
	err := copy.Copy(safefs.Resolve(program), b.program)
	if err != nil {
		return err
	}
	script, _ := fs.ReadFile(b.bundle.FS, fixtureScript)
	err = b.shared.create(ctx, script)
	if err == nil {
		b.contents, err = entries(b.shared.dir)
	}
	if err != nil {
		return fmt.Errorf("preparing the fixture of the bundle %s: %w", b.bundle.Source.Name, err)
	}
	return nil
}

// newPath returns a path in the workspace that nothing has used.
func (b *workspace) newPath(suffix string) string {
	return filepath.Join(b.root, fmt.Sprint(b.names.Add(1), suffix))
}

// borrow returns a fixture that the caller may change until it calls release.
func (b *workspace) borrow() (f fixture, release func(), err error) {
	var r *replica
	select {
	case r = <-b.idle:
	default:
		r = &replica{dir: b.newPath("")}
	}
	return fixture{workspace: b, dir: r.dir}, func() { b.idle <- r }, r.reset(b.shared.dir, b.contents)
}

// installed returns the fixture that is shared by the cases which only call
// through a frontend's registration.
func (b *workspace) installed(ctx context.Context, name string) (fixture, error) {
	f := fixture{workspace: b, dir: filepath.Join(b.root, name), hasInstall: true}
	return f, b.once("install\x00"+name, func() error {
		if err := (&replica{dir: f.dir}).reset(b.shared.dir, b.contents); err != nil {
			return err
		}
		return f.install(ctx, name, f.environ(nil))
	})
}

// once does the work of a key for its first caller, and gives all the same result.
func (b *workspace) once(key string, work func() error) error {
	first, _ := b.done.LoadOrStore(key, sync.OnceValue(work))
	return first.(func() error)()
}
