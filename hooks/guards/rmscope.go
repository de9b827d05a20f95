package guards

import (
	"errors"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	rmOutside = hooks.Rule{
		ID: "rm.outside", Decision: hooks.Deny,
		Summary: "a recursive rm of /, or in a home directory or the workspace, outside .scratch and .worktrees",
	}
	rmWorktree = hooks.Rule{
		ID: "rm.worktree", Decision: hooks.Deny,
		Summary: "a recursive rm of a worktree itself",
	}
	gitRmOutside = hooks.Rule{
		ID: "rm.git-outside", Decision: hooks.Ask,
		Summary: "git rm outside a worktree",
	}
	gitRmForce = hooks.Rule{
		ID: "rm.git-force", Decision: hooks.Ask,
		Summary: "git rm with -f or --force",
	}
	gitRmRedirected = hooks.Rule{
		ID: "rm.git-redirected", Decision: hooks.Ask,
		Summary: "git rm with -C, --git-dir or --work-tree",
	}
)

var gitRm = shell.Syntax{
	Long:     "cached dry-run force ignore-unmatch pathspec-file-nul pathspec-from-file: quiet sparse",
	Prefixes: true,
}

func rmScope() hooks.Builtin {
	return hooks.Builtin{
		Name:      "rm-scope",
		Summary:   "Refuses a recursive rm outside the temporary folders, and asks before a git rm outside a worktree",
		Rules:     []hooks.Rule{rmOutside, rmWorktree, gitRmOutside, gitRmForce, gitRmRedirected},
		OnFailure: hooks.Ask,
		Run:       checkRemovals,
	}
}

type rmChecker struct{ pathChecker }

func checkRemovals(call *hooks.Call) (hooks.Answer, error) {
	c := rmChecker{pathChecker{call: call}}
	script := call.Shell()
	for _, inv := range script.Invocations {
		c.current = inv
		if git, ok := inv.Git(); ok && git.Subcommand == "rm" {
			c.checkGitRm(inv, git)
		} else if isRm(inv) {
			c.checkRm(inv)
		}
	}
	return c.answer, errors.Join(c.Err(), unreadRm(call.Command, script))
}

func isRm(inv *shell.Invocation) bool { return inv.Program == "rm" || inv.Program == "grm" }

func (c *rmChecker) checkRm(inv *shell.Invocation) {
	dirs := c.Dirs(c.call.Shell(), inv)
	for _, effect := range inv.Effects() {
		if !effect.Recursive {
			continue
		}
		for _, dir := range dirs {
			for _, name := range c.Expand(effect.Target, dir) {
				c.checkOperand(c.Entry(name))
			}
		}
	}
}

func (c *rmChecker) checkOperand(name string) {
	zones := c.Zones()
	worktree, inWorktree := zones.Worktree(name)
	switch {
	case name == worktree:
		c.reportFile(name, rmWorktree, "%.200q is a worktree. "+
			"Remove it with `git worktree remove PATH`, which keeps unsaved work.", name)
	case inWorktree || place.Below(zones.Scratch, name): // a recursive rm is allowed here
	case zones.IsPersonal(name) || name == zones.Scratch || name == zones.Worktrees:
		c.reportFile(name, rmOutside, "A recursive rm would delete %.200q. "+
			"It may only delete below %s/ or below a worktree in %s/. "+
			"Elsewhere, remove files by name, as in `rm build/app.o`, or ask the user to remove the directory.",
			name, zones.Scratch, zones.Worktrees)
	}
}

func (c *rmChecker) checkGitRm(inv *shell.Invocation, git shell.Git) {
	if gitRm.Parse(git.Args).Has("-f", "--force") {
		c.report(gitRmForce, "`git rm --force` discards uncommitted changes. "+
			"Without the flag, git keeps a file that has any.")
	}
	if git.Global.Has("-C") || git.GitDir != nil || git.WorkTree != nil {
		c.report(gitRmRedirected, "This `git rm` is pointed at another directory or repository. "+
			"A plain `git rm FILE` in a worktree needs no approval.")
		return
	}
	for _, dir := range c.Dirs(c.call.Shell(), inv) {
		if _, ok := c.Zones().Worktree(c.Target(dir)); !ok {
			c.report(gitRmOutside, "This `git rm` runs outside the worktrees in %s/. "+
				"In one of them it needs no approval.", c.Zones().Worktrees)
		}
	}
}

// unreadRm returns an error if an rm may lie in a part of the command that
// the analysis could not follow.
func unreadRm(command string, script *shell.Script) error {
	if script.Err != nil && holdsRm(command) {
		return script.Err
	}
	followed := map[*shell.Invocation]bool{}
	for _, inv := range script.Invocations {
		for outer := inv.Parent; outer != nil && isRm(inv); outer = outer.Parent {
			followed[outer] = true
		}
	}
	for _, inv := range script.Invocations {
		inComputedName := inv.Program == "" && holdsRm(inv.Name.Text)
		inUnreadCode := inv.Opaque && !followed[inv] && holdsRm(inv.Source)
		if inComputedName || inUnreadCode {
			return errors.New("it has an rm in text that the shell builds at run time; run the rm directly")
		}
	}
	return nil
}

// holdsRm finds rm as a word of its own, so not in "format" or "--rm".
func holdsRm(text string) bool {
	inWord := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		c := text[i]
		isLower := 'a' <= c && c <= 'z'
		isUpper := 'A' <= c && c <= 'Z'
		return isLower || isUpper || strings.IndexByte("-_", c) >= 0
	}
	for at := 0; ; at += len("rm") {
		i := strings.Index(text[at:], "rm")
		if i < 0 {
			return false
		}
		at += i
		isDefault := strings.HasSuffix(text[:at], ":-") // as in ${RM:-rm}
		if (isDefault || !inWord(at-1)) && !inWord(at+len("rm")) {
			return true
		}
	}
}
