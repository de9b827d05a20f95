package guards

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

var (
	containOutside = hooks.Rule{
		ID: "containment.outside", Decision: hooks.Deny,
		Summary: "from a linked worktree, a change to a file outside it and outside the temporary folders",
	}
	containUnlisted = hooks.Rule{
		ID: "containment.unlisted", Decision: hooks.Deny,
		Summary: "a change to a file of the worktree that no glob in the allow option matches",
	}
	containStash = hooks.Rule{
		ID: "containment.stash", Decision: hooks.Deny,
		Summary: "from a linked worktree, a git stash that changes the shared stash",
	}
	containGit = hooks.Rule{
		ID: "containment.git", Decision: hooks.Deny,
		Summary: "from a linked worktree, a git command that changes another checkout",
	}
)

type containmentOptions struct {
	// Allow holds globs relative to the worktree's top. With none, all of it may be written.
	Allow []string `json:"allow"`
}

// Check refuses a glob that could never match.
func (o *containmentOptions) Check() error {
	for _, glob := range o.Allow {
		switch {
		case glob == "" || !doublestar.ValidatePattern(glob):
			return fmt.Errorf(`allow: %q is not a valid glob; write one such as "src/**"`, glob)
		case path.IsAbs(glob) || strings.HasPrefix(glob, "~/") || slices.Contains(strings.Split(glob, "/"), ".."):
			return fmt.Errorf(`allow: %q is outside the worktree; use a relative glob such as "src/**"`, glob)
		}
	}
	return nil
}

// allows reports whether a glob matches name or a directory above it. A new
// directory is also allowed on the way to a match.
func (o *containmentOptions) allows(name string, newDir bool) bool {
	return len(o.Allow) == 0 || slices.ContainsFunc(o.Allow, func(glob string) bool {
		glob = path.Clean(glob)
		for dir := glob; newDir && dir != "."; dir = path.Dir(dir) {
			if doublestar.MatchUnvalidated(dir, name) {
				return true
			}
		}
		return glob == "." || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

func worktreeContainment() hooks.Builtin {
	return hooks.Builtin{
		Name:      "worktree-containment",
		Summary:   "Keeps the writes of a session in a linked worktree inside that worktree",
		Rules:     []hooks.Rule{containOutside, containUnlisted, containStash, containGit},
		OnFailure: hooks.Pass,
		Options:   func() any { return &containmentOptions{Allow: []string{}} },
		Run:       checkContainment,
	}
}

type containmentChecker struct {
	pathChecker
	options  containmentOptions
	worktree git.Repo
}

func checkContainment(call *hooks.Call) (hooks.Answer, error) {
	c := containmentChecker{pathChecker: pathChecker{call: call}}
	if !mayChangeFiles(call) || !c.findWorktree() {
		return c.answer, nil
	}
	if err := call.Options(&c.options); err != nil {
		return c.answer, err
	}
	c.checkTool()
	script := call.Shell()
	for _, inv := range script.Invocations {
		c.current = inv
		c.checkInvocation(inv)
	}
	return c.answer, errors.Join(script.Err, c.Err())
}

func mayChangeFiles(call *hooks.Call) bool {
	return call.Code.Text != "" ||
		slices.ContainsFunc(call.Files, func(op hooks.FileOp) bool { return op.Action != hooks.Read }) ||
		slices.ContainsFunc(call.Shell().Invocations, func(inv *shell.Invocation) bool {
			return inv.Program == "git" || len(inv.Effects()) > 0
		})
}

// findWorktree looks for a linked worktree around the session's directory,
// which may be in a submodule of it.
func (c *containmentChecker) findWorktree() bool {
	for dir := c.Target(c.call.Cwd); ; dir = path.Dir(c.worktree.Top) {
		repo, ok := git.Find(dir)
		c.worktree = repo
		if !ok || repo.Linked() || repo.Top == "/" {
			return repo.Linked()
		}
	}
}

func (c *containmentChecker) checkTool() {
	for _, op := range c.call.Files {
		switch op.Action {
		case hooks.Write:
			c.checkFile(c.Target(op.Path), false)
		case hooks.Delete:
			c.checkFile(c.Entry(op.Path), false)
		case hooks.Read: // changes nothing
		}
	}
	code := shell.Code{Language: shell.Language(c.call.Code.Language), Text: shell.Literal(c.call.Code.Text)}
	for _, effect := range code.Effects(c.call.Host.Home) {
		for _, name := range c.Expand(effect.Target, c.call.Cwd) {
			for _, file := range c.changed(effect, name, c.call.Cwd, false) {
				c.checkFile(file, false)
			}
		}
	}
}

func (c *containmentChecker) checkFile(name string, newDir bool) {
	top := c.worktree.Top
	switch {
	case c.isOutside(name):
		c.reportFile(name, containOutside, "This would change %.200q, outside the session's worktree %.200q. "+
			"Change the worktree's own copy of the file, or use a temporary folder such as /tmp.", name, top)
	case safefs.Within(top, name) && !c.options.allows(strings.TrimPrefix(name[len(top):], "/"), newDir):
		c.reportFile(name, containUnlisted, "This would change %.200q. "+
			"In this worktree, change only what matches %q, or use a temporary folder such as /tmp.",
			name, c.options.Allow)
	}
}

func (c *containmentChecker) isOutside(name string) bool {
	return !safefs.Within(c.worktree.Top, name) && !c.Zones().IsScratch(name)
}
