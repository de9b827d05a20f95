// Package tilde reads and writes paths in which a leading "~" means the user's home folder.
// Another user's home, as in "~root", is never expanded.
package tilde

import "strings"

// Has reports whether a path is "~" or starts with "~/".
func Has(path string) bool { return path == "~" || strings.HasPrefix(path, "~/") }

// Expand replaces a leading "~" with home. It does not clean the path, because
// ".." after a symbolic link cannot be resolved from the text alone.
func Expand(path, home string) string {
	if !Has(path) {
		return path
	}
	return home + path[1:]
}

// Abbreviate writes a path that is home, or lies below it, with a leading "~".
func Abbreviate(path, home string) string {
	rest, hasPrefix := strings.CutPrefix(path, home)
	isRealHome := home != "" && home != "/"
	if !isRealHome || !hasPrefix || !Has("~"+rest) {
		return path
	}
	return "~" + rest
}
