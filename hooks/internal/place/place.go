// Package place tells where on disk an operand leads, and what kind of place
// that is. It reads directories and links, and changes nothing.
package place

import (
	"errors"
	"os"
	"path"
	"strings"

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
	entries  map[string]entry
	listings map[string][]string
	spent    int
}

// entry is what one step along a path finds.
type entry struct {
	// name is the path as the disk spells it.
	name string
	// link is the text of a link, and "" for any other file.
	link string
}

// Err returns an error if the call names too many paths to look at. From that
// point on, links and globs were taken as written.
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
		next := r.lookUp(path.Join(at, step))
		if next.link == "" || hops == maxLinks {
			at = next.name
			continue
		}
		hops++
		if path.IsAbs(next.link) {
			at = "/"
		}
		rest = next.link + "/" + rest
	}
	return at
}

// Entry returns what removing or renaming an absolute path would affect. For a
// link that is the link itself, unless a final slash or dot leads through it.
func (r *Resolver) Entry(name string) string {
	dir, base := path.Split(name)
	return r.lookUp(path.Join(r.Target(dir), base)).name
}

func (r *Resolver) lookUp(name string) entry {
	found, seen := r.entries[name]
	if seen {
		return found
	}
	if name == "/" || isStream(name) || r.Err() != nil {
		return entry{name: name}
	}
	if r.entries == nil {
		r.entries = map[string]entry{}
	}
	r.spent += diskCost
	link, err := os.Readlink(name)
	found = entry{name: name, link: link}
	if !safefs.Absent(err) {
		found.name = r.spelling(name)
	}
	r.entries[name] = found
	return found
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
