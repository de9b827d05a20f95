package unified

import "strings"

// Count returns how many lines a patch from Diff adds and removes, and whether
// it leaves out the content of a binary file.
func Count(patch string) (added, removed int, binary bool) {
	inHunk := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "):
			inHunk = false
		case strings.HasPrefix(line, "Binary "):
			binary = true
		case line[0] == '@':
			inHunk = true
		case inHunk && line[0] == '+':
			added++
		case inHunk && line[0] == '-':
			removed++
		}
	}
	return added, removed, binary
}
