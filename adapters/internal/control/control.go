// Package control helps an adapter to recognise its frontend's control files: the settings,
// instructions and code that the frontend loads. Paths are compared without regard to case, as on
// the default file system of macOS.
package control

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
)

// Path is an absolute path in lower case, with a slash at the end.
type Path string

// NewPath prepares a clean, absolute path for comparison.
func NewPath(path string) Path { return Path(strings.ToLower(path) + "/") }

// IsNamed reports whether the last element of the path is one of names.
func (p Path) IsNamed(names ...string) bool { return isOneOf(filepath.Base(string(p)), names) }

// IsIn reports whether the path is dir, or is below it.
func (p Path) IsIn(dir string) bool { return strings.HasPrefix(string(p), string(NewPath(dir))) }

// IsSharedSkill reports whether the path is in a folder of skills that several frontends load.
func (p Path) IsSharedSkill() bool { return strings.Contains(string(p), "/.agents/skills/") }

// IsInRoot reports whether the path is root itself, or is at or below one of the named entries of root.
func (p Path) IsInRoot(root string, entries []string) bool {
	rest, ok := strings.CutPrefix(string(p), string(NewPath(root)))
	return ok && (rest == "" || startsWithEntry(rest, entries))
}

// IsInProject reports whether the path is at or below one of the named entries of any folder called projectDir.
func (p Path) IsInProject(projectDir string, entries []string) bool {
	rest := string(p)
	for {
		_, below, found := strings.Cut(rest, "/"+projectDir+"/")
		if !found {
			return false
		}
		if startsWithEntry(below, entries) {
			return true
		}
		rest = "/" + below
	}
}

// IsConfig is the test for a frontend whose user's roots and project folders have the same entries.
// Those folders themselves count too, and so does an AGENTS.md anywhere.
func (p Path) IsConfig(roots []string, projectDir string, entries []string) bool {
	if p.IsNamed(projectDir, "AGENTS.md") || p.IsInProject(projectDir, entries) {
		return true
	}
	return slices.ContainsFunc(roots, func(root string) bool { return p.IsInRoot(root, entries) })
}

// startsWithEntry reports whether the first element of a relative path is one of entries, or harness's stamp.
func startsWithEntry(rel string, entries []string) bool {
	first, _, _ := strings.Cut(rel, "/")
	return first == stamp.Name || isOneOf(first, entries)
}

func isOneOf(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
