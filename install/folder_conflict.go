package install

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
)

// Two frontends may read their root from the same variable, and so get the same folder.
// A folder can hold the install of only one of them. This file decides which.

// othersInFolder returns the roots of other frontends that have the same folder as r.
func othersInFolder(r Root, among []Root) []Root {
	return filter(among, func(other Root) bool { return other.Root == r.Root && other.Name() != r.Name() })
}

// belongsToOther reports whether a root's folder belongs to another of the given frontends. The stamp
// there decides. Without one, the root's frontend is asked whether the folder is its own.
func (m *Machine) belongsToOther(r Root, among []Root) bool {
	others := othersInFolder(r, among)
	if len(others) == 0 {
		return false
	}
	installed := m.stampedFor(r.Root)
	if slices.ContainsFunc(others, func(other Root) bool { return other.Name() == installed }) {
		return true
	}
	return installed != r.Name() && !m.owns(r.Frontend, r.Root)
}

// onePerFolder keeps one root for each folder.
func (m *Machine) onePerFolder(roots []Root) []Root {
	return filter(roots, func(r Root) bool { return !m.belongsToOther(r, roots) })
}

// owns reports whether a frontend recognises a folder as its own.
func (m *Machine) owns(f adapters.Frontend, dir string) bool {
	sharer, shares := f.(frontend.Sharer)
	return !shares || sharer.Owns(m.Env, dir)
}

// stampedFor names the frontend of a folder's stamp, or is "".
func (m *Machine) stampedFor(dir string) string {
	if st, _ := m.stamps.Read(dir); st != nil {
		return st.Frontend
	}
	return ""
}

func (m *Machine) userRoots() (roots []Root) {
	for _, f := range adapters.All() {
		roots = append(roots, m.RootAt(f, f.Root(m.Env), false))
	}
	return roots
}

// checkFolderConflicts refuses a choice of roots that would put two frontends into one folder.
func (m *Machine) checkFolderConflicts(chosen []Root) error {
	for _, r := range chosen {
		for _, other := range othersInFolder(r, m.userRoots()) {
			if m.stampedFor(r.Root) == other.Name() {
				return fmt.Errorf("%s is installed for %s, not %s; give each a folder of its own, or first run: %s",
					r.Root, other.Name(), r.Name(), m.Command(other, "uninstall", "--apply"))
			}
		}
		if others := othersInFolder(r, chosen); len(others) > 0 {
			return fmt.Errorf("%s and %s both have the root %s, which can hold the hooks of only one; "+
				"choose one, or give each a folder of its own", r.Name(), others[0].Name(), r.Root)
		}
	}
	return nil
}
