package place

import (
	"os"
	"path"
	"slices"
	"strings"
)

// spelling returns the name that the disk has for an existing entry. It differs
// only on a disk that ignores case, as a Mac's does: there SRC is src.
func (r *Resolver) spelling(name string) string {
	dir, base := path.Split(name)
	other := strings.ToLower(base)
	if other == base {
		other = strings.ToUpper(base)
	}
	if other == base {
		return name
	}
	if _, err := os.Lstat(dir + other); err != nil {
		return name
	}
	names := r.names(dir)
	if slices.Contains(names, base) {
		return name
	}
	for _, stored := range names {
		if strings.EqualFold(stored, base) {
			return dir + stored
		}
	}
	return name
}

// names lists a directory, once.
func (r *Resolver) names(dir string) []string {
	names, seen := r.listings[dir]
	if seen {
		return names
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if r.listings == nil {
		r.listings = map[string][]string{}
	}
	r.listings[dir] = names
	return names
}
