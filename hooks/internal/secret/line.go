package secret

import (
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Disk tells what lies behind an absolute path by the time that a command runs.
type Disk interface {
	// Text returns what a file holds, if that can be told.
	Text(file string) (string, bool)
	// IsOpen reports a file that keeps no secret whatever its name, because git has it.
	IsOpen(file string) bool
}

// noDisk stands for another machine's, where only names can be judged.
type noDisk struct{}

func (noDisk) Text(string) (string, bool) { return "", false }
func (noDisk) IsOpen(string) bool         { return false }

// Line checks the invocations of one command line, in their order.
type Line struct {
	home   string
	disk   Disk
	trails Trails
	// madeUp names the variables that the line has filled with a value of its own.
	madeUp map[string]bool
	// ownFiles tells of each file that it has written whether that is new, and holds only such values.
	ownFiles map[string]bool
	// copied is set once it has copied or moved a file that may hold anything.
	copied bool
	// sourced lists the secret files that it has loaded into the shell.
	sourced []string
}

// NewLine starts on a line that runs where disk is.
func NewLine(home string, disk Disk) *Line {
	return &Line{home: home, disk: disk, trails: Trails{}}
}

// Check returns what is wrong with the way inv handles secrets. It calls paths,
// which expands a word, only for a glob that may match one.
func (line *Line) Check(inv *shell.Invocation, paths func(shell.Word) []string) []hooks.Verdict {
	t := tracer{Line: line, paths: paths}
	t.checkSend(inv, leak{})
	t.checkClipboard(inv, leak{})
	t.checkCopy(inv)
	t.follow(inv, t.origin(inv))
	line.remember(inv)
	line.wrote(inv)
	return t.answer.Verdicts
}

// remember notes what inv does to the shell's variables.
func (line *Line) remember(inv *shell.Invocation) {
	switch {
	case inv.Bare():
		for _, assign := range inv.Assigns {
			line.assigned(assign.Name, assign.Value)
		}
	case list.Has("export local declare typeset readonly", inv.Program):
		for _, w := range inv.Args {
			if name, _, ok := strings.Cut(w.Prefix(), "="); ok {
				line.assigned(name, w)
			}
		}
	case list.Has("source .", inv.Program) && len(inv.Args) > 0:
		if file, ok := inv.Path(inv.Args[0]); ok && Classify(line.home, file) == File {
			line.sourced, line.madeUp = append(line.sourced, file), nil
		}
	}
}

// loaded is the secret in a variable of plain name, if a sourced file has
// put one there, or if it is an address that often has a password.
func (line *Line) loaded(name string) leak {
	if len(line.sourced) == 0 && !line.madeUp[name] && isSecretIn("", name) {
		return leak{shape: variable, what: name}
	}
	for _, file := range line.sourced {
		text, _ := line.disk.Text(file)
		if isSecretIn(text, name) && !line.madeUp[name] && !line.disk.IsOpen(file) {
			return leak{shape: variable, what: name}
		}
	}
	return leak{}
}
