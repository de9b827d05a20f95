package secret

import (
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Disk says what the file at an absolute path will hold by the time a command runs.
type Disk interface {
	// Text returns what a file holds, if that is known.
	Text(file string) (string, bool)
	// IsOpen reports whether git has the file as it is. Such a file is not secret, whatever its name.
	IsOpen(file string) bool
}

// noDisk is the disk of another machine, where only the names of files are known.
type noDisk struct{}

func (noDisk) Text(string) (string, bool) { return "", false }
func (noDisk) IsOpen(string) bool         { return false }

// Line checks the invocations of one command line, in their order.
type Line struct {
	home   string
	disk   Disk
	trails Trails
	// generated names the variables that the line has set to a literal or a random value, which is no secret.
	generated map[string]bool
	// generatedFiles has each file that the line has written. It is true if the file is new and holds only such values.
	generatedFiles map[string]bool
	// copied is set once the line has copied or moved a file that may hold anything.
	copied bool
	// sourced lists the secret files that the line has loaded into the shell.
	sourced []string
}

// NewLine returns a Line for a command line whose files are on disk.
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
			line.sourced, line.generated = append(line.sourced, file), nil
		}
	}
}

// sourcedLeak returns the secret in a variable whose name does not look secret. It has one if a sourced file
// has set it to a secret, or if it is an address that often contains a password.
func (line *Line) sourcedLeak(name string) leak {
	if len(line.sourced) == 0 && !line.generated[name] && isSecretIn("", name) {
		return leak{form: variable, what: name}
	}
	for _, file := range line.sourced {
		text, _ := line.disk.Text(file)
		if isSecretIn(text, name) && !line.generated[name] && !line.disk.IsOpen(file) {
			return leak{form: variable, what: name}
		}
	}
	return leak{}
}
