package permission

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Folders are those that a file pattern may start from. All are absolute.
type Folders struct{ Cwd, Project, Home string }

// TakesPath reports whether the specifier matches an absolute path, or a folder
// above it, as a line of .gitignore would.
func (r Rule) TakesPath(path string, in Folders) bool {
	base, pattern := r.anchor(in)
	rel, err := filepath.Rel(base, path)
	if err != nil || !filepath.IsLocal(rel) {
		if r.isAnchored() {
			return false
		}
		rel = filepath.Base(path)
	}
	pattern = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern)
	folder, foldersOnly := strings.CutSuffix(pattern, "/")
	if !foldersOnly && doublestar.MatchUnvalidated(pattern, rel) {
		return true
	}
	return doublestar.MatchUnvalidated(folder+"/**/*", rel)
}

// isAnchored reports whether the pattern starts from a folder. A mere name matches at any depth.
func (r Rule) isAnchored() bool {
	return strings.Contains(strings.TrimSuffix(r.Specifier, "/"), "/")
}

// anchor splits the specifier into a folder and a pattern below it.
func (r Rule) anchor(in Folders) (base, pattern string) {
	if !r.isAnchored() {
		return in.Cwd, "**/" + r.Specifier
	}
	starts := []struct{ prefix, base string }{{"//", "/"}, {"~/", in.Home}, {"/", in.Project}, {"./", in.Cwd}}
	for _, start := range starts {
		if rest, ok := strings.CutPrefix(r.Specifier, start.prefix); ok {
			return start.base, rest
		}
	}
	return in.Cwd, r.Specifier
}
