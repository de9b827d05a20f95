package guards

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

func (j *containmentJudge) judgeInvocation(inv *shell.Invocation) {
	if command, ok := inv.Git(); ok {
		j.judgeGit(command)
	}
	effects := inv.Effects()
	if len(effects) == 0 {
		return
	}
	// These make a link to a directory the destination, not the place for it.
	flags := shell.Syntax{}.Parse(inv.Args)
	onto := flags.Has("-T", "--no-target-directory") || inv.Program == "ln" && flags.Has("-n", "-h", "--no-dereference")
	for _, dir := range j.Dirs(j.call.Shell(), inv) {
		for _, effect := range effects {
			if !effect.Target.Known {
				j.judgeComputed(effect.Target, dir)
			}
			for _, name := range j.Expand(effect.Target, dir) {
				for _, file := range j.changed(effect, name, dir, onto) {
					j.judgeFile(file, effect.By == "mkdir")
				}
			}
		}
	}
}

// changed returns the files that an effect changes when its target is name.
func (j *containmentJudge) changed(effect shell.Effect, name, dir string, onto bool) (files []string) {
	switch {
	case effect.Op == shell.Delete || effect.Op == shell.Move:
		return []string{j.Entry(name)}
	case effect.By == "mkdir" && j.IsDir(name):
		return nil
	case len(effect.Sources) == 0:
		return j.written(effect, name)
	}
	resolve := j.Target
	if slices.Contains([]string{"mv", "gmv", "ln", "gln", "install", "ginstall", "rsync"}, effect.By) {
		resolve = j.Entry // these replace a link, where cp writes through it
	}
	if onto || !strings.HasSuffix(name, "/") && !j.IsDir(name) {
		return []string{resolve(name)}
	}
	for _, source := range effect.Sources {
		sources := j.Expand(source, dir)
		if len(sources) == 0 || effect.By == "rsync" && strings.HasSuffix(source.Text, "/") {
			sources = []string{"."}
		}
		for _, from := range sources {
			files = append(files, resolve(name+"/"+path.Base(from)))
		}
	}
	return files
}

// judgeComputed refuses an unknown target whose known part already lies
// outside: the start of ~/notes/$name, or the roots of the find behind a {}.
func (j *containmentJudge) judgeComputed(target shell.Word, dir string) {
	known, _ := path.Split(target.Prefix())
	starts := []shell.Word{shell.Literal(known)}
	if target.Prefix() == "" && target.From != nil {
		if find, ok := target.From.Find(); ok {
			starts, dir = find.Roots, target.From.Dir
		}
	}
	for _, start := range starts {
		for _, name := range j.Expand(start, dir) {
			name = j.Target(name)
			if j.isOutside(name) && !place.Below(name, j.worktree.Top) && !j.Zones().HoldsScratch(name) {
				j.judgeFile(name, false)
			}
		}
	}
}

func (j *containmentJudge) judgeGit(command shell.Git) {
	stashes := changesStash(command)
	if !stashes && !changesCheckout(command) {
		return
	}
	dir := command.Dir
	if command.WorkTree != nil {
		dir, _ = command.WorkTree.In(dir)
	}
	if dir != "" {
		dir = j.Target(dir)
	}
	switch {
	case stashes && (dir == "" || command.GitDir != nil || !j.isOtherRepo(dir)):
		j.report(containStash, "All worktrees share one stash, so this `git stash` could take or bury another session's work. "+
			"Set work aside with a commit on this branch instead, as in `git commit -m WIP src/main.go`.")
	case dir != "" && j.isOutside(dir):
		j.report(containGit, "`git %s` would change the checkout at %.200q, outside the session's worktree %.200q. "+
			"Run it in the worktree, or leave it to the user.", command.Subcommand, dir, j.worktree.Top)
	}
}

// isOtherRepo reports whether dir has a stash of its own, or will once it is a repository.
func (j *containmentJudge) isOtherRepo(dir string) bool {
	if len(dir) > place.MaxPath || j.Err() != nil {
		return false
	}
	repo, ok := git.Find(dir)
	return !ok || j.Target(repo.CommonDir) != j.Target(j.worktree.CommonDir)
}

func changesStash(command shell.Git) bool {
	if command.Subcommand != "stash" || (shell.Syntax{Short: "m:", Long: "message:"}).Parse(command.Args).Has("-h", "--help") {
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
