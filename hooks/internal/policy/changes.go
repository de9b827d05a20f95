package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/options"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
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
			e.addFound(c, effect)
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

// addFound adds the files that an effect gets from a find, as with -delete, -exec or xargs.
func (e *evaluation) addFound(c command, effect shell.Effect) {
	from, narrowed := place.Lister(effect.Target)
	if _, isFind := c.Find(); isFind && effect.Op == shell.Delete {
		from = c.Invocation
	}
	if from == nil || effect.By == "mkdir" {
		return
	}
	find, _ := from.Find()
	// The -delete of find itself takes only empty folders.
	takesFolders := effect.Op == shell.Move || effect.Recursive && from != c.Invocation
	for _, root := range find.Roots {
		for _, dir := range e.Dirs(c.script, from) {
			for _, start := range e.expand(root, dir) {
				e.removes(start, false)
				if narrowed {
					continue
				}
				for _, name := range e.FindMatches(find, start) {
					e.removes(name, takesFolders)
				}
			}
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
	short, long, _ := options.Git(git.Subcommand)
	opts := shell.Syntax{Short: short, Long: long, Prefixes: true}.Parse(git.Args)
	files := opts.Operands
	// A folder that is put back to another commit may change throughout.
	recursive := opts.Has("-r", "-s", "--source")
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
	case git.Subcommand == "checkout":
		files = e.checkedOut(opts, git.Dir)
		recursive = len(files) < len(opts.Operands)
	case git.Subcommand != "rm" && git.Subcommand != "restore":
		return
	}
	for _, file := range files {
		e.addEffect(shell.Effect{Op: shell.Delete, Target: file, Recursive: recursive}, git.Dir)
	}
}

// checkedOut returns the files among the operands of git checkout. Without "--", the
// first operand is taken for a commit unless a file has that name.
func (e *evaluation) checkedOut(opts shell.Options, dir string) []shell.Word {
	switch {
	case opts.Dashes >= 0:
		return opts.Operands[opts.Dashes:]
	case len(opts.Operands) == 0 || opts.Has("-b", "-B", "--orphan"):
		return nil
	case slices.ContainsFunc(e.Expand(opts.Operands[0], dir), safefs.Exists):
		return opts.Operands
	}
	return opts.Operands[1:]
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
