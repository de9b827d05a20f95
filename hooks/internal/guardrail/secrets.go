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
func (d secretDisk) Text(file string) (string, bool) { return d.read(d.Target(file)) }

// IsOpen implements [secret.Disk].
func (d secretDisk) IsOpen(file string) bool {
	file = d.Target(file)
	_, written := d.earlier.lastWrite(file)
	return !written && len(d.earlier.origins(file)) == 0 && d.isCommitted(file)
}

// isCommitted reports whether a project's git has a file as it is now. Whoever
// has the repository has that, so it is no secret and cannot be lost.
func (r *evaluation) isCommitted(file string) bool {
	if committed, known := r.committed[file]; known {
		return committed
	}
	dir, name := path.Split(file)
	if _, inProject := r.project(dir); !inProject || !hasContent(file) {
		return false
	}
	// A changed file is listed a second time.
	listed, err := git.Run(r.look, dir, "ls-files", "-t", "--cached", "--modified", "--", name)
	if r.committed == nil {
		r.committed = map[string]bool{}
	}
	r.committed[file] = err == nil && strings.TrimSpace(listed) == "H "+name
	return r.committed[file]
}

// isSurelyKey reports whether a path of the class privateKey is known to hold one.
func (r *evaluation) isSurelyKey(name string) bool {
	return exists(name) && secret.IsSurelyKey(r.places().Home, name, secretDisk{r})
}
