package remote

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/internal/secret"
	"github.com/hookharness/harness/hooks/shell"
)

// checkRemoteSecrets checks what inv, which c runs on another machine, does with secrets.
func (c call) checkRemoteSecrets(inv *shell.Invocation) finding {
	joined := *inv
	if joined.PipedTo == nil && !inv.InSubstitution { // its output comes back here
		joined.PipedTo = c.PipedTo
	}
	if len(secret.Trails{}.Check(&joined, c.home, inv.Paths)) == 0 {
		return finding{}
	}
	return finding{rule: elsewhere, does: "print or send a secret that is on another host or in a container"}
}

// checkRemoteFile checks a change to a single file on another machine. The file cannot be inspected, so its name
// decides.
func (c call) checkRemoteFile(inv *shell.Invocation, e shell.Effect) finding {
	if e.Op == shell.Touch || c.isDisposable(inv, e.Target) {
		return finding{}
	}
	name := c.remotePath(inv, e.Target)
	what := c.describeIrreplaceable(name)
	isServerFile := c.onServer && path.IsAbs(name) && !isRunState(name)
	switch {
	case e.Op == shell.Append && !place.IsSystemFile(name):
		// Appending loses nothing.
	case what != "" && (e.Op == shell.Delete || e.Op == shell.Move):
		return finding{
			rule: elsewhere,
			does: "remove " + what + " on another host or in a container, " +
				"where harness cannot check what would be lost",
		}
	case what != "":
		return finding{
			rule: elsewhere,
			does: "overwrite " + what + " on another host or in a container, " +
				"where harness cannot check what would be lost",
		}
	case e.Op == shell.Delete && (place.InData(name) || isServerFile):
		return finding{
			rule: elsewhere,
			does: "delete a file on another host or in a container, where harness cannot check what would be lost",
		}
	case list.Has("truncate shred", e.By) && place.InData(name) && !isRunState(name):
		return finding{
			rule: elsewhere,
			does: "empty a file on another host or in a container, where harness cannot check what would be lost",
		}
	}
	return finding{}
}

// remotePath returns a path on the other machine. It is absolute only if the word is, or a cd there makes it so.
func (c call) remotePath(inv *shell.Invocation, target shell.Word) string {
	name := path.Clean(target.Text)
	if !path.IsAbs(name) && inv.Dir != c.Dir {
		return path.Join(inv.Dir, name)
	}
	return name
}

// describeIrreplaceable describes a file on another machine that cannot be made again. It returns "" for any other.
func (c call) describeIrreplaceable(name string) string {
	switch {
	case place.IsTemporary(name), isRunState(name):
		return ""
	case secret.Classify(c.home, path.Join("/", name)) != secret.None, path.Base(name) == "authorized_keys":
		return "a credentials file"
	case place.IsDatabase(name):
		return "a database"
	case place.IsSystemFile(name):
		return "a system file"
	}
	return ""
}

// isRunState reports a file that a service makes again as it runs.
func isRunState(name string) bool { return pattern.Fits("*.pid|*.lock|*.sock|*.log|*.tmp", name) }

// opensSystem reports a recursive change of mode or owner on the system's own folders.
func opensSystem(inv *shell.Invocation) bool {
	if !list.Has("chmod chown chgrp", inv.Program) {
		return false
	}
	l := pattern.Parse(inv.Args, "")
	return l.Matches("-R|--recursive ... /|/etc|/etc/|/usr|/usr/|/var|/var/|/home|/home/")
}

// checkRemoteFiles checks what inv does to files on the other machine, which cannot be inspected from here.
func (c call) checkRemoteFiles(inv *shell.Invocation) finding {
	for _, e := range inv.Effects() {
		deletesMany := e.Op == shell.Delete && (e.Recursive || e.Target.Glob)
		switch {
		case e.Op == shell.Delete && findsOnlyOutput(inv):
			continue
		case deletesMany && !c.isDisposable(inv, e.Target):
			return finding{
				rule: elsewhere,
				does: "delete files on another host or in a container, where harness cannot check what would be lost",
			}
		case e.Op != shell.Delete && place.IsDisk(e.Target.Text):
			return finding{rule: elsewhere, does: "overwrite a disk"}
		}
		if f := c.checkRemoteFile(inv, e); f.rule != nil {
			return f
		}
	}
	if opensSystem(inv) {
		return finding{rule: elsewhere, does: "change the mode or owner of a system folder and everything in it"}
	}
	if surely, doubtful := place.WipesDisk(inv); surely || len(doubtful) > 0 {
		return finding{rule: elsewhere, does: "erase a disk"}
	}
	git, ok := inv.Git()
	if !ok {
		return finding{}
	}
	l := pattern.Parse(git.Args, "")
	switch {
	case discards(git.Subcommand, l):
		return finding{
			rule: elsewhere,
			does: "discard uncommitted work on another host or in a container, " +
				"where harness cannot check what would be lost",
		}
	case git.Subcommand == "push" && !l.Has("-n|--dry-run"):
		return finding{rule: elsewhere, does: "push commits"}
	}
	return finding{}
}

// findsOnlyOutput reports whether inv is a find that matches nothing but build output, such as *.pyc.
func findsOnlyOutput(inv *shell.Invocation) bool {
	find, _ := inv.Find()
	names, _ := place.FindFilter(find)
	return place.AllOutput(names, place.Anywhere)
}

// discards reports whether a git command throws uncommitted work away.
func discards(subcommand string, l pattern.Line) bool {
	switch subcommand {
	case "reset":
		return l.Has("--hard")
	case "clean":
		return l.Matches("-f|--force !-n|--dry-run")
	case "checkout", "restore":
		return l.Matches("... . !--staged")
	case "stash":
		return l.Matches("drop|clear")
	}
	return false
}

// isDisposable reports whether a path on the other machine is temporary, a cache or build output.
func (c call) isDisposable(inv *shell.Invocation, target shell.Word) bool {
	if _, mayBeEmpty := target.IfEmpty(); mayBeEmpty && target.Prefix() == "" {
		return false
	}
	name := c.remotePath(inv, target)
	first, _, _ := strings.Cut(name, "/")
	isScratch := inv.InTemp(target) || place.IsTemporary(name) || strings.HasPrefix(name, "tmp/")
	isOutput := place.InOutput(name, place.Anywhere) || place.OutputReach(first) >= place.UnlessDeployed
	return isScratch || isOutput || place.InSystemCache(name)
}
