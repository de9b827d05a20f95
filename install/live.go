package install

import "github.com/hookharness/harness/install/internal/live"

// Live returns the part of the machine that answers a frontend's events.
func (m *Machine) Live() live.Home {
	return live.Home{
		Env: m.Env, Store: m.store(), CreateStateDir: m.CreateStateDir, OwnPaths: m.OwnPaths, Checker: checker{m},
	}
}

// checker is a machine as [live.Checker].
type checker struct{ *Machine }

func (c checker) Warning(r live.Root) string         { return c.Machine.Warning(Root(r)) }
func (c checker) UserRootWarning(r live.Root) string { return c.userRootWarning(Root(r)) }
func (c checker) Repair(r live.Root) string          { return c.Machine.Repair(Root(r)) }

// RunsProject reports whether the user's root can run all the hooks of an installed project.
// It finds only those that the index lists.
func (m *Machine) RunsProject(r Root) bool {
	return m.store().Lists(r.key()) && m.Live().RunsProject(live.Root(r))
}

// ServedByAnother reports whether a session belongs to another installed root
// that shares this one's settings file. The frontend calls both, and one is enough.
func (m *Machine) ServedByAnother(r Root) bool { return m.Live().ServedByAnother(live.Root(r)) }
