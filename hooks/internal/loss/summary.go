package loss

import (
	"fmt"
	"strings"
)

// maxNamed is how many files of each kind a description names.
const maxNamed = 3

// Summary collects the files that would be lost. The zero value is empty.
type Summary struct {
	seen  map[string]bool
	kinds [len(kinds)]struct {
		count int
		paths []string
	}
}

var kinds = [...]struct {
	states State
	format string
}{
	{Changed, "%d %s with uncommitted changes"},
	{Untracked, "%d untracked %s"},
	{Ignored, "%d ignored %s other than build output"},
	{Unversioned, "%d %s that git has no copy of"},
}

// Add counts a file, once.
func (s *Summary) Add(f File) {
	if s.seen[f.Path] {
		return
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[f.Path] = true
	for i, kind := range kinds {
		if f.State&kind.states == 0 {
			continue
		}
		group := &s.kinds[i]
		group.count++
		if group.count <= maxNamed {
			group.paths = append(group.paths, f.Path)
		}
	}
}

// Empty reports whether nothing would be lost.
func (s *Summary) Empty() bool { return len(s.seen) == 0 }

// Describe lists what would be lost, as in "2 files with uncommitted changes: a, b".
func (s *Summary) Describe(show func(path string) string) string {
	var parts []string
	for i, group := range s.kinds {
		if group.count == 0 {
			continue
		}
		noun, names := "files", []string{}
		if group.count == 1 {
			noun = "file"
		}
		for _, name := range group.paths {
			names = append(names, show(name))
		}
		if group.count > maxNamed {
			names = append(names, "...")
		}
		parts = append(parts, fmt.Sprintf(kinds[i].format, group.count, noun)+": "+strings.Join(names, ", "))
	}
	return strings.Join(parts, "; and ")
}
