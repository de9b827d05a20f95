// Package dispatch joins the commands that run hooks to an installed root or to
// the current config. The work before each tool call is in ../internal/live.
package dispatch

import (
	"io"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/live"
)

const (
	// DriftHook is the name of the hook that session-start runs.
	DriftHook = live.DriftHook
	// SuperviseCommand is the command by which harness calls Supervise, with the frontend's name after it.
	SuperviseCommand = live.SuperviseCommand
)

// Installed runs the installed hooks of a frontend's root on the event in
// stdin. It reads neither the config nor the bundles.
func Installed(m *install.Machine, name string, sel install.Selection, stdin io.Reader) (frontend.Reply, error) {
	root, err := calledRoot(m, name, sel)
	if err != nil {
		return frontend.Reply{}, err
	}
	_, isCopy := m.OwnRootOf(root.Frontend)
	return m.Live().Answer(live.Root(root), isCopy && sel.IsDefault(), stdin)
}

// Supervise runs one hook for a dispatcher that may exit before the hook does. A late result
// is kept for a later event of the session, and recorded in the log of failures if it failed.
func Supervise(m *install.Machine, name string, stdin io.Reader, stdout io.Writer) error {
	root, err := calledRoot(m, name, install.Selection{})
	if err != nil {
		return err
	}
	return m.Live().Supervise(live.Root(root), stdin, stdout)
}

// calledRoot returns the root that the running copy lies in, unless the user
// names another or runs no copy.
func calledRoot(m *install.Machine, name string, sel install.Selection) (install.Root, error) {
	if f, ok := adapters.Find(name); ok && sel.IsDefault() {
		if root, ok := m.OwnRootOf(f); ok {
			return root, nil
		}
	}
	sel.Frontends = []string{name}
	roots, err := m.Candidates(sel)
	if err != nil {
		return install.Root{}, err
	}
	return roots[0], nil
}

// New returns a dispatcher for the hooks of a table, as if installed in root.
func New(m *install.Machine, root install.Root, table *hooks.Table) *hooks.Dispatcher {
	return m.Live().Dispatcher(live.Root(root), table)
}

// Running returns the part of a root's table that its own registration runs. A project leaves
// out the hooks that the user's root runs identically, except the drift check, which each root
// does for itself.
func Running(m *install.Machine, root install.Root, table *hooks.Table) *hooks.Table {
	return live.Without(m.Live().UserRoot(root.Frontend), table)
}

// IsGuard reports whether a hook is built in and does nothing but decide about calls.
func IsGuard(name string) bool { return live.IsGuard(name) }
