package flat

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

// site is where a session works.
type site struct {
	// workspace is the top of its repository, or else its directory, without links.
	workspace string
	inRepo    bool
}

func locate(cwd string) site {
	cwd = safefs.Resolve(cwd)
	if repo, ok := git.Find(cwd); ok {
		return site{repo.Top, true}
	}
	return site{cwd, false}
}

// base returns the folder from which the files in dir are named, or "" if they
// keep their absolute paths. A submodule is part of the session's repository,
// but a linked working tree is a repository of its own wherever it lies.
func (s site) base(dir string) string {
	inside := safefs.Within(s.workspace, dir)
	repo, found := git.Find(dir)
	ofSessionRepo := inside && s.inRepo && !repo.Linked()
	switch {
	case found && !ofSessionRepo:
		return repo.Top
	case inside:
		return s.workspace
	}
	return ""
}

func relative(base, file string) string {
	if rel, err := filepath.Rel(base, file); err == nil {
		return rel
	}
	return file
}

// name returns an event for a file if the trigger matches any of its paths, so that
// a link into or out of a folder cannot be used to avoid a rule script.
func (c *changes) name(paths ...string) (Event, bool) {
	for _, file := range paths {
		dir := filepath.Dir(file)
		base, ok := c.bases[dir]
		if !ok {
			base = c.base(dir)
			c.bases[dir] = base
		}
		e := Event{Path: relative(base, file), Workspace: base}
		if base == "" {
			e.Workspace = c.workspace
		}
		if takes(c.trigger.Paths, e.Path) || takes(c.trigger.Paths, file) {
			return e, true
		}
	}
	return Event{}, false
}

// mayHold reports whether the trigger can match a file below a folder. It saves
// a rule script on notes/** from walking through node_modules.
func (c *changes) mayHold(dir string) bool {
	base := c.base(dir)
	return base == "" || len(c.trigger.Paths) == 0 || slices.ContainsFunc(c.trigger.Paths, func(glob string) bool {
		fixed, rest := doublestar.SplitPattern(glob)
		if !filepath.IsAbs(fixed) {
			fixed = filepath.Join(base, fixed)
		}
		deep := strings.Contains(rest, "/") || strings.Contains(rest, "**")
		return safefs.Within(dir, fixed) || deep && safefs.Within(fixed, dir)
	})
}
