package policy

import (
	"fmt"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

func (e *evaluation) checkChanges(p hooks.Policy, pattern string) {
	for _, c := range e.changes {
		if e.takesChange(p.In, pattern, c) {
			e.report(p, pattern, fmt.Sprintf("Changing %.200s", e.show(c.name)))
		}
	}
}

// takesChange reports whether a change matches a pattern: it changes a file that the pattern
// names, or one in a folder that it names, or it deletes a folder that holds such files.
func (e *evaluation) takesChange(in, pattern string, c change) bool {
	start := e.top(c.name)
	if in != "" {
		folder, inside := e.enclosing(in, c.name)
		sweepsFolder := c.sweeping && safefs.Within(c.name, folder)
		if !inside && !sweepsFolder {
			return false
		}
		if e.project == nil {
			start = folder
		}
	}
	fixed, glob := splitPattern(pattern)
	base, isAbsolute := e.absolute(fixed)
	if !isAbsolute {
		base = path.Join(e.resolved(start), fixed)
		if !mayBeLinked(e.resolved(start), fixed) {
			return covers(base, glob, c)
		}
	}
	// The fixed part may itself be a link, or lead through one.
	return covers(e.Entry(base), glob, c) || covers(e.Target(base), glob, c)
}

// mayBeLinked reports whether a relative path may lead elsewhere than it says. One look
// at the disk settles that for most patterns.
func mayBeLinked(dir, name string) bool {
	if name == "." {
		return false
	}
	first, _, _ := strings.Cut(name, "/")
	var info syscall.Stat_t
	return syscall.Lstat(dir+"/"+first, &info) == nil
}

// splitPattern cuts a pattern before the first name that has a wildcard.
func splitPattern(pattern string) (fixed, glob string) {
	pattern = path.Clean(pattern)
	wildcard := strings.IndexAny(pattern, `*?[{\`)
	if wildcard < 0 {
		return pattern, ""
	}
	cut := strings.LastIndexByte(pattern[:wildcard], '/') + 1
	return path.Clean(pattern[:cut]), pattern[cut:]
}

func covers(base, glob string, c change) bool {
	if c.sweeping && safefs.Within(c.name, base) {
		_, err := os.Lstat(base)
		return err == nil
	}
	if !safefs.Within(base, c.name) {
		return false
	}
	if glob == "" {
		return true
	}
	rest := strings.TrimPrefix(strings.TrimPrefix(c.name, base), "/")
	return doublestar.MatchUnvalidated(glob, rest) || doublestar.MatchUnvalidated(glob+"/**", rest)
}

// show returns a path relative to the session's folder, if it lies below that.
func (e *evaluation) show(name string) string {
	return strings.TrimPrefix(name, e.Target(e.call.Cwd)+"/")
}
