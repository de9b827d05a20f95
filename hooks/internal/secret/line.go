package secret

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Disk tells what lies behind an absolute path by the time that a command runs.
type Disk interface {
	// Text returns what a file holds, if that can be told.
	Text(file string) (string, bool)
	// IsOpen reports a file that keeps no secret whatever its name, because
	// git has it or the line has spelled it out.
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

func (line *Line) assigned(name string, value shell.Word) {
	if !secretVariable(name) {
		return
	}
	if line.madeUp == nil {
		line.madeUp = map[string]bool{}
	}
	borrows := slices.ContainsFunc(value.Vars, func(other string) bool { return other != "RANDOM" && !line.madeUp[other] })
	substitutions := strings.Count(value.Text, "$(") + strings.Count(value.Text, "`")/2
	line.madeUp[name] = value.Known || !borrows && (substitutions == 0 || substitutions == 1 && invents(value.From))
}

// isMadeUp reports whether a word holds the line's own value of a variable. If
// the assignment may have been skipped, the text still names the variable.
func (line *Line) isMadeUp(w shell.Word, name string) bool {
	return line.madeUp[name] && !strings.Contains(w.Text, "$"+name) && !strings.Contains(w.Text, "${"+name)
}

// invents reports whether a pipeline starts from chance or the clock.
func invents(last *shell.Invocation) bool {
	if last == nil {
		return false
	}
	first := last
	for first.PipedFrom != nil {
		first = first.PipedFrom
	}
	for inv := last; inv != first; inv = inv.PipedFrom {
		if _, reads := readerOf(inv); !reads && !strings.HasSuffix(inv.Program, "sum") {
			return false // it may trade the value for a real one
		}
	}
	if run, ok := first.Interpreter(); ok && run.Code != nil {
		return mentions(run.Code.Text, "secrets.token_ uuid4 urandom randomBytes randomUUID SecureRandom random_bytes")
	}
	switch first.Program {
	case "uuidgen", "pwgen", "date", "mktemp":
		return true
	case "openssl":
		return has(first.Args, "rand")
	case "echo", "printf":
		return !slices.ContainsFunc(first.Args, func(w shell.Word) bool { return !w.Known && w.Text != "$RANDOM" })
	}
	return mentions(first.Source, "/dev/urandom /dev/random /random/uuid")
}

// loaded is the secret in a variable of plain name, if a sourced file has put one there.
func (line *Line) loaded(name string) leak {
	for _, file := range line.sourced {
		text, _ := line.disk.Text(file)
		if isSecretIn(text, name) && !line.madeUp[name] && !line.disk.IsOpen(file) {
			return leak{shape: variable, what: name}
		}
	}
	return leak{}
}
