package remote

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

// checkUpload checks a copy onto a file on a server or in a container.
func (c call) checkUpload() finding {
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
		what := c.describeIrreplaceable(path.Clean(target))
		if what == "" && mayBeFolder {
			what = c.describeIrreplaceable(path.Join(target, path.Base(source.Text)))
		}
		if what != "" {
			return finding{
				rule: elsewhere,
				does: "overwrite " + what + " on another host or in a container, " +
					"where harness cannot check what would be lost",
			}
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
		for _, subcommand := range []string{"cp", "compose|container|compute cp|scp"} {
			if next, ok := l.Match(subcommand); ok {
				return shell.Syntax{Short: "c:n:", Long: "container: namespace: zone:"}.Parse(c.args[next:]).Operands
			}
		}
	}
	return nil
}

var scpSyntax = shell.Syntax{Short: "c:D:F:i:J:l:o:P:S:X:"}
