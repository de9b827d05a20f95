// Package place tells where on disk an operand leads, and what kind of place
// that is. It reads directories and links, and changes nothing.
package place

import (
	"errors"
	"os"
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// MaxPath is the length past which no system accepts a path.
const MaxPath = 4096

const (
	maxLinks = 40
	// budget bounds a Resolver's work. A step along a path costs 1, and a look at the disk diskCost.
	budget   = 1_000_000
	diskCost = 10
)

// Resolver resolves the paths of one call, which need not exist. The zero
// value is ready to use, by one goroutine.
type Resolver struct {
	links map[string]string
	spent int
}

// Err reports that the call names too much to look at. Since then, links and
// globs have been taken as written.
func (r *Resolver) Err() error {
	if r.spent > budget {
		return errors.New("it names too many paths to resolve")
	}
	return nil
}

func (r *Resolver) afford(cost int) bool {
	r.spent += cost
	return r.spent <= budget
}

// Target returns the file that opening an absolute path would reach. It follows
// every link, a dangling one too, and ".." leaves the real directory.
func (r *Resolver) Target(name string) string {
	if len(name) > MaxPath {
		return path.Clean(name)
	}
	at, rest := "/", name
	for hops := 0; rest != ""; {
		if !r.afford(1 + len(at)/64) {
			return path.Join(at, rest)
		}
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, step)
		link := r.link(next)
		if link == "" || hops == maxLinks {
			at = next
			continue
		}
		if hops++; path.IsAbs(link) {
			at = "/"
		}
		rest = link + "/" + rest
	}
	return at
}

// Entry returns what removing or renaming an absolute path would affect: of a
// link, the link itself, unless a final slash or dot leads through it.
func (r *Resolver) Entry(name string) string {
	dir, base := path.Split(name)
	return path.Join(r.Target(dir), base)
}

// link returns the text of a link, or "" for any other file.
func (r *Resolver) link(name string) string {
	text, seen := r.links[name]
	if seen || name == "/" || isStream(name) {
		return text
	}
	if r.links == nil {
		r.links = map[string]string{}
	}
	r.spent += diskCost
	text, _ = os.Readlink(name)
	r.links[name] = text
	return text
}

// isStream recognises the links to a process's own files, which here would
// lead to those of harness and not of the command.
func isStream(name string) bool {
	return path.Dir(name) == "/dev" && name != "/dev/shm" || safefs.Within("/proc/self", name)
}

// IsDir reports whether an absolute path leads to a directory.
func (r *Resolver) IsDir(name string) bool {
	if !r.afford(diskCost) {
		return false
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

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
	for step := range strings.SplitSeq(pattern[1:], "/") {
		name, plain := unescape(step)
		var next []string
		for _, dir := range found {
			switch {
			case !r.IsDir(dir + "/"):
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

func (r *Resolver) matches(dir, pattern string) (found []string) {
	if strings.Contains(pattern, "[:") { // path.Match has no classes, so match more
		pattern = pattern[:strings.IndexByte(pattern, '[')] + "*"
	}
	entries, _ := os.ReadDir(dir) // the shell sees no more of an unreadable directory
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
