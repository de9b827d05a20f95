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

func (r *evaluation) script(script *shell.Script) {
	if len(r.scripts) == 0 {
		r.err = errors.Join(r.err, script.Err)
	}
	for _, inv := range script.Invocations {
		r.invocation(script, inv)
	}
}

func (r *evaluation) invocation(script *shell.Script, inv *shell.Invocation) {
	if r.call.Context.Err() != nil {
		return
	}
	outer := r.cause
	r.cause = outer.Running(script, inv)
	defer func() { r.cause = outer }()
	r.add(r.secrets.Check(inv, func(w shell.Word) []string { return r.spelled(inv, w) })...)
	if (inv.Program == "cd" || inv.Program == "pushd") && inv.Dir != "" {
		r.earlier.leftBy = inv
	}
	if !readOnly(inv) {
		r.line = script
		r.command(command{inv, r.Dirs(script, inv)})
	}
}

// readOnly is the fast path.
func readOnly(inv *shell.Invocation) bool {
	isFunction := slices.Contains(inv.Via, inv.Program)
	return list.Has(readers, inv.Program) && !isFunction && !slices.ContainsFunc(inv.Redirects, func(r shell.Redirect) bool {
		return r.IsFile() && r.Kind != shell.ReadFile && !r.Target.Is("/dev/null")
	})
}

// spelled returns the paths that a word names, and looks at the disk only for a glob.
func (r *evaluation) spelled(inv *shell.Invocation, w shell.Word) []string {
	paths := inv.Paths(w)
	if w.Glob {
		for _, name := range r.Expand(w, inv.Dir) {
			paths = append(paths, path.Clean(name))
		}
	}
	return paths
}

// paths returns what a word names in each of the command's directories.
func (r *evaluation) paths(c command, w shell.Word) (names []string) {
	for _, dir := range c.dirs {
		names = append(names, r.Expand(w, dir)...)
	}
	return slices.Compact(names)
}

func (r *evaluation) command(c command) {
	r.effects(c)
	if git, ok := c.Git(); ok {
		r.git(c, git)
		return
	}
	r.converts(c)
	r.unpacks(c)
	r.earlier.patched = r.earlier.patched || c.Program == "patch"
	r.scaffolds(c)
	r.permissions(c)
	r.disks(c)
	r.keys(c)
	r.setup(c)
	r.indirect(c)
	verdicts := remote.Check(c.Invocation, r.call.Host.Home, func(w shell.Word) (string, bool) { return r.text(c, w) })
	for _, v := range verdicts {
		r.authorize(r.call.Command, v)
	}
	if len(verdicts) == 0 {
		r.unlisted(c)
	}
}

// effects checks what a command does to files, and then remembers it.
func (r *evaluation) effects(c command) {
	var removals []removal
	effects := c.Effects()
	for _, effect := range effects {
		if effect.Op != shell.Append && effect.Op != shell.Touch {
			r.earlier.changes(effect.Target)
		}
		switch effect.Op {
		case shell.Delete:
			if !effect.Inline { // those are checked with the rest of their program
				removals = append(removals, r.removals(c, effect)...)
			}
		case shell.Move:
			for _, name := range r.paths(c, effect.Target) {
				r.move(c, name)
			}
		default:
			removals = append(removals, r.writes(c, effect)...)
		}
	}
	r.remove(removals)
	r.noteMade(c, effects)
}
