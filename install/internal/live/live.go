// Package live answers a frontend's event from the installed tables. It runs
// before every tool call, so it knows nothing of configs, bundles or plans.
package live

import (
	"path/filepath"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/install/internal/store"
)

// Home is the little that answering an event needs to know of a machine.
type Home struct {
	frontend.Env
	Store store.Store
	// CreateStateDir creates the store's folder so that a purge can remove it again.
	CreateStateDir func() error
	// OwnPaths lists the paths outside the roots that control harness.
	OwnPaths func() []string
	Checker  Checker
}

// Checker compares roots with their sources. That is slow, so it is asked only at session start and after a fault.
type Checker interface {
	// Warning is "" if all is well with a root.
	Warning(Root) string
	// UserRootWarning is a project's warning about a user's root that may have lost its registration.
	UserRootWarning(Root) string
	// ProjectWarning concerns the repositories around a directory.
	ProjectWarning(f adapters.Frontend, dir string) string
	// Repair returns the command that repairs a root.
	Repair(Root) string
}

// Root is one folder of one frontend.
type Root struct {
	Frontend adapters.Frontend
	frontend.Site
}

// Key is how the store knows the root.
func (r Root) Key() store.Root {
	return store.Root{Frontend: r.Frontend.Facts().Name, Path: r.Root, Repo: r.Repo}
}

// RootAt describes a folder as a root of a frontend.
func (m Home) RootAt(f adapters.Frontend, path string, project bool) Root {
	r := Root{Frontend: f, Site: frontend.Site{Env: m.Env, Root: path, Layout: f.Facts().Layout}}
	if project {
		r.Repo = filepath.Dir(path)
	}
	return r
}

// UserRoot returns the user's root of a frontend.
func (m Home) UserRoot(f adapters.Frontend) Root { return m.RootAt(f, f.Root(m.Env), false) }

// Evidence returns what is recorded while a root's hooks run.
func (m Home) Evidence(r Root) evidence.Records {
	return evidence.Records{Store: m.Store, Root: r.Key(), Prepare: m.CreateStateDir}
}
