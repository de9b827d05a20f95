package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxEarlier bounds each list in earlierEffects. Once one is full, any file may have changed.
const maxEarlier = 1000

// earlierEffects is what the earlier commands on the line will have done by the time the next one runs.
// The disk cannot show this, because the guardrail runs before any of them.
type earlierEffects struct {
	writes []write
	moves  []move
	// links has each new symlink as a move from its target, since what lies below it is the target's.
	links        []move
	stateChanges []stateChange
	// created holds the paths that are created if they are missing.
	created []string
	// mayHoldOlderFiles is set once a link, a mount or a move may have put older files below such a path.
	mayHoldOlderFiles bool
	// lastCd is the newest cd that starts from a known directory.
	lastCd *shell.Invocation
	// unignored is set once git may no longer ignore what it ignores now.
	unignored bool
	// dropped names the deleted branches.
	dropped []string
	// lastGit is the newest git command.
	lastGit *shell.Invocation
	// lastSwitch is the newest one that may have changed the branch.
	lastSwitch *shell.Invocation
	// tags holds the words given to git tag, among them the names of new tags.
	tags []string
	// unknownChanges is set once files may have changed whose names are not known.
	unknownChanges bool
	// committed, switched and stashed are set once HEAD may be on another
	// commit or branch, or there may be a new stash.
	committed, switched, stashed bool
}

type write struct {
	path string
	// content is nil if the line does not show it.
	content *shell.Word
	// fetched is set if the content is downloaded or decoded.
	fetched bool
	// versionOf is set if the content is git's version of a file. It holds the end of that file's path.
	versionOf string
}

type move struct{ from, to string }

func (e *earlierEffects) wrote(w write) {
	if len(e.writes) == maxEarlier {
		e.unknownChanges = true
		return
	}
	e.writes = append(e.writes, w)
}

func (e *earlierEffects) moved(from, to string) {
	if len(e.moves) == maxEarlier {
		e.unknownChanges = true
		return
	}
	e.moves = append(e.moves, move{from, to})
}

func (e *earlierEffects) linked(target, link string) {
	if len(e.links) == maxEarlier {
		e.unknownChanges = true
		return
	}
	e.links = append(e.links, move{target, link})
}

// noteChanged records a change to a file, if that file tells git what to ignore.
func (e *earlierEffects) noteChanged(file shell.Word) {
	e.unignored = e.unignored || path.Base(file.Text) == ".gitignore" || strings.HasSuffix(file.Text, "info/exclude")
}

// lastWrite returns the newest write to a file.
func (e *earlierEffects) lastWrite(name string) (write, bool) {
	for i := len(e.writes) - 1; i >= 0; i-- {
		if e.writes[i].path == name {
			return e.writes[i], true
		}
	}
	return write{}, false
}

// writtenBelow lists the written files at or below a path.
func (e *earlierEffects) writtenBelow(dir string) (names []string) {
	for _, w := range e.writes {
		if safefs.Within(dir, w.path) {
			names = append(names, w.path)
		}
	}
	return names
}

// origins returns the current paths of the files that earlier moves and links will have put at or below a path.
func (e *earlierEffects) origins(name string, throughLink bool) []string {
	found := []string{name}
	for _, link := range slices.Backward(e.links) {
		at := found[len(found)-1]
		if throughLink {
			at += "/"
		}
		if rest, isBehind := strings.CutPrefix(at, link.to+"/"); isBehind {
			found = append(found, path.Join(link.from, rest))
		}
	}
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
