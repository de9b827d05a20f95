package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/secret"
)

// secretDisk shows the secret package the files of this machine, as the line will have left them.
type secretDisk struct{ *evaluation }

// Text implements [secret.Disk].
func (d secretDisk) Text(file string) (string, bool) { return d.readFile(d.Target(file)) }

// IsOpen implements [secret.Disk].
func (d secretDisk) IsOpen(file string) bool {
	file = d.Target(file)
	_, written := d.earlier.lastWrite(file)
	return !written && len(d.earlier.origins(file, false)) == 0 && d.isCommitted(file)
}

// isCommitted reports whether a file is tracked and unchanged in a project's repository. Anyone with the
// repository has such a file, so it is not secret and cannot be lost.
func (e *evaluation) isCommitted(file string) bool {
	if committed, known := e.committed[file]; known {
		return committed
	}
	dir, name := path.Split(file)
	if _, inProject := e.project(dir); !inProject || !hasContent(file) {
		return false
	}
	// A changed file is listed a second time.
	listed, err := git.Run(e.inspectCtx, dir, "ls-files", "-t", "--cached", "--modified", "--", name)
	if e.committed == nil {
		e.committed = map[string]bool{}
	}
	e.committed[file] = err == nil && strings.TrimSpace(listed) == "H "+name
	return e.committed[file]
}

// isSurelyKey reports whether a path of the class privateKey is known to hold one.
func (e *evaluation) isSurelyKey(name string) bool {
	return exists(name) && secret.IsSurelyKey(e.locations().Home, name, secretDisk{e})
}
