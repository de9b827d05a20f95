package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxEarlier bounds each list of earlier. Past it, any file may have changed.
const maxEarlier = 1000

// earlier is what the commands so far on the line will have done by the time
// that the next one runs, which no look at the disk can show.
type earlier struct {
	writes []write
	moves  []move
	shifts []shift
	// made holds the paths that are created if they are missing. Once grafted is
	// set, older files may have come to lie below one.
	made    []string
	grafted bool
	// leftBy is the newest cd that starts from a known directory.
	leftBy *shell.Invocation
	// unignored is set once git may no longer ignore what it does today.
	unignored bool
	// dropped names the deleted branches.
	dropped []string
	// lastGit is the newest git command.
	lastGit *shell.Invocation
	// lastSwitch is the newest one that may have changed the branch.
	lastSwitch *shell.Invocation
	// tags holds the words given to git tag, among them the names of new tags.
	tags []string
	// patched is set once files may have changed that cannot be named.
	patched bool
	// committed, switched and stashed are set once HEAD may be on another
	// commit or branch, or there may be a new stash.
	committed, switched, stashed bool
}

type write struct {
	path string
	// content is nil if the line does not show it.
	content *shell.Word
	fetched bool
	// versionOf is the end of the path of the file whose version in git it holds, or "".
	versionOf string
}

type move struct{ from, to string }

func (e *earlier) wrote(w write) {
	if len(e.writes) == maxEarlier {
		e.patched = true
		return
	}
	e.writes = append(e.writes, w)
}

func (e *earlier) moved(from, to string) {
	if len(e.moves) == maxEarlier {
		e.patched = true
		return
	}
	e.moves = append(e.moves, move{from, to})
}

// changes notes that a file is changed or taken away, in case it tells git what to ignore.
func (e *earlier) changes(file shell.Word) {
	e.unignored = e.unignored || path.Base(file.Text) == ".gitignore" || strings.HasSuffix(file.Text, "info/exclude")
}

// lastWrite returns the newest write to a file.
func (e *earlier) lastWrite(name string) (write, bool) {
	for i := len(e.writes) - 1; i >= 0; i-- {
		if e.writes[i].path == name {
			return e.writes[i], true
		}
	}
	return write{}, false
}

// writtenBelow lists the written files at or below a path.
func (e *earlier) writtenBelow(dir string) (names []string) {
	for _, w := range e.writes {
		if safefs.Within(dir, w.path) {
			names = append(names, w.path)
		}
	}
	return names
}

// origins returns where the files now are that will by then be at or below a path.
func (e *earlier) origins(name string) []string {
	found := []string{name}
	for i := len(e.moves) - 1; i >= 0 && len(found) < maxEarlier; i-- {
		m := e.moves[i]
		for _, at := range found {
			if safefs.Within(at, m.to) {
				found = append(found, m.from)
				break
			} else if safefs.Within(m.to, at) {
				found = append(found, m.from+strings.TrimPrefix(at, m.to))
			}
		}
	}
	return found[1:]
}
