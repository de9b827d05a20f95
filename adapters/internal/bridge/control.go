package bridge

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp"
)

// Steers reports whether path is a config folder, or lies at or below one of
// names in it. Config folders are the roots and any folder called projectDir.
// AGENTS.md steers wherever it is. Case is ignored, as macOS ignores it.
func Steers(path string, roots []string, projectDir string, names []string) bool {
	path = strings.ToLower(path) + "/"
	named := func(rest string) bool {
		first, _, _ := strings.Cut(rest, "/")
		return first == "" || first == stamp.Name || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, first) })
	}
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(path, strings.ToLower(root)+"/"); ok && named(rest) {
			return true
		}
	}
	return filepath.Base(path) == "agents.md" || slices.ContainsFunc(strings.SplitAfter(path, "/"+projectDir+"/")[1:], named)
}
