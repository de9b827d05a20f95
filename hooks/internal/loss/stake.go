package loss

import (
	"fmt"
	"strings"
)

// named is how many files of each kind are named.
const named = 3

// Stake sums up the files that would be lost. The zero value is nothing.
type Stake struct {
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
	{Ignored, "%d ignored %s that no build makes"},
	{Unversioned, "%d %s that git has no copy of"},
}

// Add counts a file, once.
func (s *Stake) Add(f File) {
	if s.seen[f.Path] {
		return
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[f.Path] = true
	for i, kind := range kinds {
		if group := &s.kinds[i]; f.State&kind.states != 0 {
			if group.count++; group.count <= named {
				group.paths = append(group.paths, f.Path)
			}
		}
	}
}

// Empty reports whether nothing would be lost.
func (s *Stake) Empty() bool { return len(s.seen) == 0 }

// Words says what is at stake, as in "2 files with uncommitted changes: a, b".
func (s *Stake) Words(show func(path string) string) string {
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
		if group.count > named {
			names = append(names, "...")
		}
		parts = append(parts, fmt.Sprintf(kinds[i].format, group.count, noun)+": "+strings.Join(names, ", "))
	}
	return strings.Join(parts, "; and ")
}
