package policy

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/shell"
)

// change is a file that a call would write, delete or move.
type change struct {
	// name is absolute and clean.
	name string
	// sweeping is set if everything below it is removed too.
	sweeping bool
}

// findChanges lists what the call would do to files, by a tool, from the shell or in code.
func (e *evaluation) findChanges() {
	for _, op := range e.call.Files {
		switch op.Action {
		case hooks.Write:
			e.writes(op.Path)
		case hooks.Delete:
			e.removes(op.Path, true)
		}
	}
	for _, c := range e.commands {
		if c.isGuess {
			continue
		}
		for _, effect := range c.Effects() {
			for _, dir := range e.Dirs(c.script, c.Invocation) {
				e.addEffect(effect, dir)
			}
		}
		e.addGit(c)
	}
	if e.call.Code.Text != "" {
		e.addCode(e.call.Code)
	}
}

func (e *evaluation) addEffect(effect shell.Effect, dir string) {
	if effect.By == "mkdir" || effect.Target.Is("/dev/null") {
		return
	}
	for _, name := range e.expand(effect.Target, dir) {
		switch {
		case effect.Op == shell.Move:
			e.removes(name, true)
		case effect.Op == shell.Delete:
			e.removes(name, effect.Recursive && !effect.Partial)
		case len(effect.Sources) > 0 && e.isFolder(name):
			for _, source := range effect.Sources {
				e.writesInto(name, source, dir)
			}
		default:
			e.writes(name)
		}
	}
}

func (e *evaluation) isFolder(name string) bool { return strings.HasSuffix(name, "/") || e.IsDir(name) }

func (e *evaluation) writesInto(folder string, source shell.Word, dir string) {
	names := e.expand(source, dir)
	if len(names) == 0 {
		names = []string{source.Text}
	}
	for _, name := range names {
		e.writes(folder + "/" + path.Base(name))
	}
}

// expand takes a word that is known in part, such as logs/$day.txt, as it is spelled.
func (e *evaluation) expand(w shell.Word, dir string) []string {
	if !w.Known && w.Prefix() != "" {
		w = shell.Literal(w.Text)
	}
	return e.Expand(w, dir)
}

// addGit adds the files that git is told by name to delete, move or put back.
func (e *evaluation) addGit(c command) {
	git, ok := c.Git()
	if !ok {
		return
	}
	opts := shell.Syntax{Short: "s:", Long: "source:"}.Parse(git.Args)
	files := opts.Operands
	onlyIndex := opts.Has("--cached", "--staged", "-S") && !opts.Has("--worktree", "-W")
	switch {
	case onlyIndex || opts.Has("-n", "--dry-run"):
		return
	case git.Subcommand == "mv" && len(files) > 1:
		last := len(files) - 1
		e.addEffect(shell.Effect{Op: shell.Write, Target: files[last], Sources: files[:last]}, git.Dir)
		for _, file := range files[:last] {
			e.addEffect(shell.Effect{Op: shell.Move, Target: file}, git.Dir)
		}
		return
	case git.Subcommand == "checkout" && opts.Dashes >= 0:
		files = files[opts.Dashes:]
	case git.Subcommand != "rm" && git.Subcommand != "restore":
		return
	}
	for _, file := range files {
		e.addEffect(shell.Effect{Op: shell.Delete, Target: file, Recursive: opts.Has("-r")}, git.Dir)
	}
}

// addCode adds what the program of an evaluating tool writes and deletes.
func (e *evaluation) addCode(program hooks.Code) {
	for _, action := range code.Scan(code.Language(program.Language), program.Text) {
		name, isAbsolute := e.absolute(action.Text)
		if !isAbsolute {
			name = e.call.Cwd + "/" + name
		}
		switch action.Op {
		case code.Writes:
			e.writes(name)
		case code.Deletes, code.DeletesTree:
			e.removes(name, action.Op == code.DeletesTree)
		}
	}
}

// writes adds a file under its own name and, if that is a link, the file behind it.
func (e *evaluation) writes(name string) {
	e.removes(name, false)
	if target := e.Target(name); target != e.Entry(name) {
		e.changes = append(e.changes, change{name: target})
	}
}

// removes adds the directory entry at name. For a link that is the link itself, not its target.
func (e *evaluation) removes(name string, sweeping bool) {
	e.changes = append(e.changes, change{e.Entry(name), sweeping})
}
