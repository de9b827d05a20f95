package stamp

import "slices"

// Edit records an installed file that the user has changed. The stamp's list of files still holds the
// checksum of the source's version.
type Edit struct {
	Path string `json:"path"`
	// Base is the SHA-256 of the source's version on which the changes were made.
	Base string `json:"base"`
	// Merged is the SHA-256 of what a merge wrote. A file with that content does not count as drift.
	Merged string `json:"merged,omitempty"`
}

// EditOf returns the stamp's record of the changes to a file, if it has one.
func (s *Stamp) EditOf(path string) (Edit, bool) {
	i := slices.IndexFunc(s.Edits, func(e Edit) bool { return e.Path == path })
	if i < 0 {
		return Edit{}, false
	}
	return s.Edits[i], true
}
