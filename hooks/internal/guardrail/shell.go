package guardrail

import (
	"errors"
	"path"
	"slices"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/shell"
)

// readers are programs that change nothing, whatever their arguments.
const readers = `ls cat cd grep echo head tail rg wc pwd printf test [ [[ true false : which type diff cmp
	cut tr nl stat file du df basename dirname realpath readlink jq date export set sleep ps id whoami`

// command is one invocation, with every directory in which it may run.
type command struct {
	*shell.Invocation
	dirs []string
}

func (e *evaluation) checkScript(script *shell.Script) {
	if len(e.scripts) == 0 {
		e.err = errors.Join(e.err, script.Err)
	}
	for _, inv := range script.Invocations {
		e.checkInvocation(script, inv)
	}
}

func (e *evaluation) checkInvocation(script *shell.Script, inv *shell.Invocation) {
	if e.call.Context.Err() != nil {
		return
	}
	outer := e.cause
	e.cause = outer.Running(script, inv)
	defer func() { e.cause = outer }()
	e.add(e.secrets.Check(inv, func(w shell.Word) []string { return e.expandPaths(inv, w) })...)
	if (inv.Program == "cd" || inv.Program == "pushd") && inv.Dir != "" {
		e.earlier.lastCd = inv
	}
	if !readOnly(inv) {
		e.line = script
		e.checkCommand(command{inv, e.Dirs(script, inv)})
	}
}

// readOnly reports whether a command cannot change anything, so that no further check is needed.
func readOnly(inv *shell.Invocation) bool {
	isFunction := slices.Contains(inv.Via, inv.Program)
	writesFile := func(to shell.Redirect) bool {
		return to.IsFile() && to.Kind != shell.ReadFile && !to.Target.Is("/dev/null")
	}
	return list.Has(readers, inv.Program) && !isFunction && !slices.ContainsFunc(inv.Redirects, writesFile)
}

// expandPaths returns the paths that a word names, and looks at the disk only for a glob.
func (e *evaluation) expandPaths(inv *shell.Invocation, w shell.Word) []string {
	paths := inv.Paths(w)
	if w.Glob {
		for _, name := range e.Expand(w, inv.Dir) {
			paths = append(paths, path.Clean(name))
		}
	}
	return paths
}

// paths returns what a word names in each of the command's directories.
func (e *evaluation) paths(c command, w shell.Word) (names []string) {
	for _, dir := range c.dirs {
		names = append(names, e.Expand(w, dir)...)
	}
	return slices.Compact(names)
}

func (e *evaluation) checkCommand(c command) {
	e.checkEffects(c)
	if git, ok := c.Git(); ok {
		e.checkGit(c, git)
		return
	}
	e.checkConverter(c)
	e.checkUnpack(c)
	e.earlier.unknownChanges = e.earlier.unknownChanges || c.Program == "patch"
	e.checkScaffolder(c)
	e.checkPermissions(c)
	e.checkDisks(c)
	e.checkKeys(c)
	e.checkSetup(c)
	e.checkIndirect(c)
	read := func(w shell.Word) (string, bool) { return e.fileText(c, w) }
	verdicts := remote.Check(c.Invocation, e.call.Host.Home, read)
	for _, v := range verdicts {
		e.addScoped(e.call.Command, v)
	}
	if len(verdicts) == 0 {
		e.checkUnlisted(c)
	}
}

// checkEffects checks what a command does to files, and then remembers it.
func (e *evaluation) checkEffects(c command) {
	var removals []removal
	effects := c.Effects()
	for _, effect := range effects {
		if effect.Op != shell.Append && effect.Op != shell.Touch {
			e.earlier.noteChanged(effect.Target)
		}
		switch effect.Op {
		case shell.Delete:
			if !effect.Inline { // those are checked with the rest of their program
				removals = append(removals, e.deleteRemovals(c, effect)...)
			}
		case shell.Move:
			for _, name := range e.paths(c, effect.Target) {
				e.checkMove(c, name)
			}
		default:
			removals = append(removals, e.checkWrites(c, effect)...)
		}
	}
	e.checkRemovals(removals)
	e.noteCreated(c, effects)
}
