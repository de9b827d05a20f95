package place

import (
	"os"
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// maxFolders bounds a search of a tree.
const maxFolders = 2000

// Expand returns the absolute paths that a word names in dir, ready for
// [Resolver.Target] or [Resolver.Entry], and none if the word is unknown. As in
// the shell, a glob that matches nothing stands for itself.
func (r *Resolver) Expand(w shell.Word, dir string) []string {
	written, ok := w.In(dir)
	if !ok {
		return nil
	}
	if w.Glob && len(written) <= MaxPath {
		pattern, _ := w.Pattern(dir)
		pattern = withoutQualifiers(pattern)
		if matches := r.glob(pattern); len(matches) > 0 {
			return matches
		}
	}
	return []string{written}
}

// glob differs from filepath.Glob in keeping ".." and a final slash, and in
// passing over hidden files.
func (r *Resolver) glob(pattern string) []string {
	found := []string{""}
	if strings.HasSuffix(pattern, "/**") {
		pattern = strings.TrimSuffix(pattern, "*")
	}
	for step := range strings.SplitSeq(pattern[1:], "/") {
		name, plain := unescape(step)
		var next []string
		for _, dir := range found {
			switch {
			case !r.IsDir(dir + "/"): // nothing lies below a file
			case step == "**":
				next = append(next, r.subtree(dir)...)
			case plain:
				next = append(next, dir+"/"+name)
			default:
				next = append(next, r.matches(dir+"/", step)...)
			}
		}
		found = next
	}
	return found
}

// withoutQualifiers drops the "(N)" or "(/)" with which zsh narrows a glob.
func withoutQualifiers(pattern string) string {
	open := strings.LastIndexByte(pattern, '(')
	if open < 0 || !strings.HasSuffix(pattern, ")") || strings.HasSuffix(pattern, `\)`) {
		return pattern
	}
	if !strings.ContainsAny(pattern[:open], "*?[") {
		return pattern
	}
	return pattern[:open]
}

// subtree returns what zsh's "**/" matches: dir and the folders below it, the nearest first.
func (r *Resolver) subtree(dir string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs) && len(dirs) < maxFolders && r.afford(diskCost); i++ {
		entries, _ := os.ReadDir(dirs[i] + "/")
		for _, entry := range entries {
			if entry.IsDir() && entry.Name()[0] != '.' {
				dirs = append(dirs, dirs[i]+"/"+entry.Name())
			}
		}
	}
	return dirs
}

func (r *Resolver) matches(dir, pattern string) (found []string) {
	if strings.Contains(pattern, "[:") { // path.Match has no classes, so match more
		pattern = pattern[:strings.IndexByte(pattern, '[')] + "*"
	}
	entries, _ := os.ReadDir(dir) // the shell cannot list an unreadable directory either
	r.spent += diskCost + 2*len(entries)
	for _, entry := range entries {
		hidden := entry.Name()[0] == '.' && pattern[0] != '.'
		if ok, _ := path.Match(pattern, entry.Name()); ok && !hidden {
			found = append(found, dir+entry.Name())
		}
	}
	return found
}

// unescape returns the one name that a pattern matches, if it has no wildcard.
func unescape(pattern string) (name string, plain bool) {
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		if strings.IndexByte("*?[", pattern[i]) >= 0 {
			return "", false
		}
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		b.WriteByte(pattern[i])
	}
	return b.String(), true
}
