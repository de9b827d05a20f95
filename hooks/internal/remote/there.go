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

var scpSyntax = shell.Syntax{Short: "c:D:F:i:J:l:o:P:S:X:"}

// leak checks what inv, which c carries elsewhere, does with secrets.
func (c call) leak(inv *shell.Invocation) finding {
	joined := *inv
	if joined.PipedTo == nil && !inv.InSubstitution { // its output comes back here
		joined.PipedTo = c.PipedTo
	}
	if len(secret.Trails{}.Check(&joined, c.home, inv.Paths)) == 0 {
		return finding{}
	}
	return finding{rule: elsewhere, does: "print or pass on a secret that is kept there"}
}

// fileLoss checks a change to a single file elsewhere. No look can tell what that
// holds, so its name decides.
func (c call) fileLoss(inv *shell.Invocation, e shell.Effect) finding {
	if e.Op == shell.Touch || c.expendable(inv, e.Target) {
		return finding{}
	}
	name := c.pathThere(inv, e.Target)
	what := c.precious(name)
	switch {
	case e.Op == shell.Append && !place.IsSystemFile(name):
	case what != "" && (e.Op == shell.Delete || e.Op == shell.Move):
		return finding{rule: elsewhere, does: "remove " + what + " where nothing can check what is lost"}
	case what != "":
		return finding{rule: elsewhere, does: "overwrite " + what + " where nothing can check what is lost"}
	case e.Op == shell.Delete && (place.InData(name) || c.onServer && path.IsAbs(name) && !isRunState(name)):
		return finding{rule: elsewhere, does: "delete a file where nothing can check what is lost"}
	case list.Has("truncate shred", e.By) && place.InData(name) && !isRunState(name):
		return finding{rule: elsewhere, does: "empty a file where nothing can check what is lost"}
	}
	return finding{}
}

// pathThere is absolute only if the word or a cd there makes it so.
func (c call) pathThere(inv *shell.Invocation, target shell.Word) string {
	name := path.Clean(target.Text)
	if !path.IsAbs(name) && inv.Dir != c.Dir {
		return path.Join(inv.Dir, name)
	}
	return name
}

// precious says what kind of file a path elsewhere names, if it is one that cannot be made again.
func (c call) precious(name string) string {
	switch {
	case place.IsTemporary(name), isRunState(name):
		return ""
	case secret.Classify(c.home, path.Join("/", name)) != secret.None, path.Base(name) == "authorized_keys":
		return "a file of credentials"
	case place.IsDatabase(name):
		return "a database"
	case place.IsSystemFile(name):
		return "a file of the system"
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

// upload checks a copy onto a file on a server or in a container.
func (c call) upload() finding {
	files := c.copied()
	if len(files) < 2 {
		return finding{}
	}
	host, target, ok := strings.Cut(files[len(files)-1].Text, ":")
	if !ok || strings.HasPrefix(host, "/") || strings.HasPrefix(host, ".") {
		return finding{}
	}
	mayBeFolder := path.Ext(target) == "" || target == "."
	for _, source := range files[:len(files)-1] {
		what := c.precious(path.Clean(target))
		if what == "" && mayBeFolder {
			what = c.precious(path.Join(target, path.Base(source.Text)))
		}
		if what != "" {
			return finding{rule: elsewhere, does: "overwrite " + what + " where nothing can check what is lost"}
		}
	}
	return finding{}
}

// copied returns the sources and the destination of a program that copies between machines.
func (c call) copied() []shell.Word {
	switch c.program {
	case "scp":
		return scpSyntax.Parse(c.args).Operands
	case "rsync":
		opts := rsyncSyntax.Parse(c.args)
		if !opts.Has("-n", "--dry-run", "--list-only", "--ignore-existing", "-b", "--backup") {
			return opts.Operands
		}
	case "docker", "podman", "nerdctl", "docker-compose", "kubectl", "oc", "gcloud":
		l := pattern.Parse(c.args, dockerOptions+" "+kubeOptions)
		for _, lead := range []string{"cp", "compose|container|compute cp|scp"} {
			if next, ok := l.Match(lead); ok {
				return shell.Syntax{Short: "c:n:", Long: "container: namespace: zone:"}.Parse(c.args[next:]).Operands
			}
		}
	}
	return nil
}
