package guards

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

func (c *containmentChecker) checkInvocation(inv *shell.Invocation) {
	if command, ok := inv.Git(); ok {
		c.checkGit(command)
	}
	effects := inv.Effects()
	if len(effects) == 0 {
		return
	}
	// With these flags a directory, or a link to one, is replaced instead of written into.
	flags := shell.Syntax{}.Parse(inv.Args)
	onto := flags.Has("-T", "--no-target-directory") || inv.Program == "ln" && flags.Has("-n", "-h", "--no-dereference")
	for _, dir := range c.Dirs(c.call.Shell(), inv) {
		for _, effect := range effects {
			if !effect.Target.Known {
				c.checkComputed(effect.Target, dir)
			}
			for _, name := range c.Expand(effect.Target, dir) {
				for _, file := range c.changed(effect, name, dir, onto) {
					c.checkFile(file, effect.By == "mkdir")
				}
			}
		}
	}
}

// changed returns the files that an effect changes when its target is name.
func (c *containmentChecker) changed(effect shell.Effect, name, dir string, onto bool) (files []string) {
	switch {
	case effect.Op == shell.Delete || effect.Op == shell.Move:
		return []string{c.Entry(name)}
	case effect.By == "mkdir" && c.IsDir(name):
		return nil
	case len(effect.Sources) == 0:
		return c.written(effect, name)
	}
	resolve := c.Target
	if slices.Contains([]string{"mv", "gmv", "ln", "gln", "install", "ginstall", "rsync"}, effect.By) {
		resolve = c.Entry // these replace a link, where cp writes through it
	}
	if onto || !strings.HasSuffix(name, "/") && !c.IsDir(name) {
		return []string{resolve(name)}
	}
	for _, source := range effect.Sources {
		sources := c.Expand(source, dir)
		if len(sources) == 0 || effect.By == "rsync" && strings.HasSuffix(source.Text, "/") {
			sources = []string{"."}
		}
		for _, from := range sources {
			files = append(files, resolve(name+"/"+path.Base(from)))
		}
	}
	return files
}

// checkComputed refuses an unknown target whose known part already lies
// outside: the start of ~/notes/$name, or the roots of the find behind a {}.
func (c *containmentChecker) checkComputed(target shell.Word, dir string) {
	known, _ := path.Split(target.Prefix())
	starts := []shell.Word{shell.Literal(known)}
	if target.Prefix() == "" && target.From != nil {
		if find, ok := target.From.Find(); ok {
			starts, dir = find.Roots, target.From.Dir
		}
	}
	for _, start := range starts {
		for _, name := range c.Expand(start, dir) {
			name = c.Target(name)
			if c.isOutside(name) && !place.Below(name, c.worktree.Top) && !c.Zones().HoldsScratch(name) {
				c.checkFile(name, false)
			}
		}
	}
}

func (c *containmentChecker) checkGit(command shell.Git) {
	stashes := changesStash(command)
	if !stashes && !changesCheckout(command) {
		return
	}
	dir := command.Dir
	if command.WorkTree != nil {
		dir, _ = command.WorkTree.In(dir)
	}
	if dir != "" {
		dir = c.Target(dir)
	}
	mayBeOwnRepo := dir == "" || command.GitDir != nil
	switch {
	case stashes && (mayBeOwnRepo || !c.isOtherRepo(dir)):
		c.report(containStash, "All worktrees share one stash, "+
			"so this `git stash` could remove or hide another session's stashed work. "+
			"Set work aside with a commit on this branch instead, as in `git commit -m WIP src/main.go`.")
	case dir != "" && c.isOutside(dir):
		c.report(containGit, "`git %s` would change the checkout at %.200q, outside the session's worktree %.200q. "+
			"Run it in the worktree, or leave it to the user.", command.Subcommand, dir, c.worktree.Top)
	}
}

// isOtherRepo reports whether dir has a stash of its own, or will once it is a repository.
func (c *containmentChecker) isOtherRepo(dir string) bool {
	if len(dir) > place.MaxPath || c.Err() != nil {
		return false
	}
	repo, ok := git.Find(dir)
	return !ok || c.Target(repo.CommonDir) != c.Target(c.worktree.CommonDir)
}

func changesStash(command shell.Git) bool {
	if command.Subcommand != "stash" {
		return false
	}
	opts := shell.Syntax{Short: "m:", Long: "message:"}.Parse(command.Args)
	if opts.Has("-h", "--help") {
		return false
	}
	return len(command.Args) == 0 || !command.Args[0].Is("list", "show", "apply", "create", "export")
}

func changesCheckout(command shell.Git) bool {
	opts := shell.Syntax{Short: "e:m:"}.Parse(command.Args)
	if opts.Has("-h", "--help", "--dry-run") {
		return false
	}
	switch command.Subcommand {
	case "add", "clean", "mv", "rm":
		return !opts.Has("-n")
	case "apply":
		return opts.Has("--apply") || !opts.Has("--check", "--stat", "--numstat", "--summary")
	case "stash":
		return len(command.Args) > 0 && command.Args[0].Is("apply")
	case "am", "checkout", "cherry-pick", "commit", "merge", "pull", "rebase", "reset", "restore", "revert", "switch":
		return true
	}
	return false
}
