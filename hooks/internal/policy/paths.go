package policy

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// checkChanges reports each change that matches a pattern: it changes a file that the pattern
// names, or one in a folder that it names, or it deletes a folder that holds such files.
func (e *evaluation) checkChanges(p hooks.Policy, pattern string) {
	fixed, glob := splitPattern(pattern)
	// A call may change thousands of files, and nearly always the pattern starts in one folder for all.
	var lastStart string
	var bases []string
	for _, c := range e.changes {
		start, applies := e.startOf(p.In, c)
		if !applies {
			continue
		}
		if bases == nil || start != lastStart {
			lastStart, bases = start, e.basesOf(start, fixed)
		}
		if slices.ContainsFunc(bases, func(base string) bool { return covers(base, glob, c) }) {
			e.report(p, pattern, fmt.Sprintf("Changing %.200s", e.show(c.name)))
		}
	}
}

// startOf returns the folder from which a relative pattern starts for a change. It reports false
// if the change is outside the policy's folder.
func (e *evaluation) startOf(in string, c change) (start string, applies bool) {
	if in == "" {
		return e.top(c.name), true
	}
	folder, inside := e.enclosing(in, c.name)
	sweepsFolder := c.sweeping && safefs.Within(c.name, folder)
	if e.project != nil {
		folder = e.top(c.name)
	}
	return folder, inside || sweepsFolder
}

// basesOf returns the paths that the fixed part of a pattern names. It may itself be a link, or lead through one.
func (e *evaluation) basesOf(start, fixed string) []string {
	base, isAbsolute := e.absolute(fixed)
	if !isAbsolute {
		base = path.Join(e.resolved(start), fixed)
		if !mayBeLinked(e.resolved(start), fixed) {
			return []string{base}
		}
	}
	return []string{e.Entry(base), e.Target(base)}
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
