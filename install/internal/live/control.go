package live

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/stamp/safefs"
)

// controlTest returns a function that reports whether a path configures harness or a frontend,
// either directly or as the target of a dotfiles link.
func (m Home) controlTest(root Root) func(path string) bool {
	ours := sync.OnceValue(func() []string {
		return append(m.OwnPaths(), filepath.Join(root.Root, root.Layout.Folder()))
	})
	isControl := func(path string) bool {
		return slices.ContainsFunc(ours(), func(dir string) bool { return safefs.Within(dir, path) }) ||
			slices.ContainsFunc(adapters.All(), func(f adapters.Frontend) bool { return f.IsControl(m.Env, path) })
	}
	links := sync.OnceValue(func() []link {
		dirs := []string{ours()[0]} // the config's folder
		for _, f := range adapters.All() {
			dirs = append(dirs, f.Root(m.Env))
		}
		return linksOf(dirs)
	})
	return func(path string) bool {
		return isControl(path) || slices.ContainsFunc(links(), func(l link) bool {
			return safefs.Within(l.target, path) && isControl(l.name+path[len(l.target):])
		})
	}
}

// usersOwnTest returns a function that reports whether a resolved path holds the user's own
// agent setup. That is a frontend's root, the CLAUDE.md or AGENTS.md in the home, harness's
// own files, also those in a project's root, or the target of a link among those.
func (m Home) usersOwnTest() func(path string) bool {
	resolved := sync.OnceValue(func() []string {
		own := append(m.OwnPaths(), filepath.Join(m.Home, "CLAUDE.md"), filepath.Join(m.Home, "AGENTS.md"))
		for _, f := range adapters.All() {
			own = append(own, f.Root(m.Env))
		}
		for _, l := range linksOf(own) {
			own = append(own, l.target)
		}
		for i, name := range own {
			own[i] = safefs.Resolve(name)
		}
		return own
	})
	projects := sync.OnceValue(func() (roots []Root) {
		for _, f := range adapters.All() {
			roots = append(roots, m.ProjectRoots(f)...)
		}
		return roots
	})
	return func(path string) bool {
		return slices.ContainsFunc(resolved(), func(own string) bool { return safefs.Within(own, path) }) ||
			slices.ContainsFunc(projects(), func(r Root) bool { return touchesInstall(r, path) })
	}
}

// touchesInstall reports whether a resolved path is in harness's folder of a root, or is
// a folder of that root which holds it.
func touchesInstall(r Root, path string) bool {
	root := safefs.Resolve(r.Root)
	ours := filepath.Join(root, r.Layout.Folder())
	return safefs.Within(ours, path) || safefs.Within(root, path) && safefs.Within(path, ours)
}

type link struct{ name, target string }

// linksOf returns those of the folders, and of their entries, that lead elsewhere.
func linksOf(dirs []string) (links []link) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			continue
		}
		names := []string{dir}
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				names = append(names, filepath.Join(dir, entry.Name()))
			}
		}
		for _, name := range names {
			if target := safefs.Resolve(name); target != name {
				links = append(links, link{name, target})
			}
		}
	}
	return links
}
