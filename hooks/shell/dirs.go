package shell

import (
	"path"
	"slices"
	"strings"
)

// directory is a working directory. The zero value is an unknown one.
type directory struct {
	path string
	temp bool // unknown, but made by mktemp
}

// joinDirs lists the directories of both. A full list ends in an unknown one.
func joinDirs(x, y []directory) []directory {
	for _, d := range y {
		if len(x) >= maxDirs-1 && !slices.Contains(x, d) {
			d = directory{}
		}
		if !slices.Contains(x, d) {
			x = appended(x, d)
		}
	}
	return x
}

// enter returns where a change to target leads from each possible directory.
func (w *walker) enter(target Word) (dirs []directory) {
	for _, from := range w.dirs {
		w.spend(len(from.path) + len(target.Text))
		to := directory{temp: target.isTemp() || from.temp && target.staysBelow()}
		if full, ok := target.In(from.path); ok && !target.Glob {
			to = directory{path: path.Clean(full)}
		}
		dirs = joinDirs(dirs, []directory{to})
	}
	return dirs
}

// chdir follows cd or pushd to the operands in args.
func (w *walker) chdir(args []Word) outcome {
	operands := Syntax{InOrder: true}.Parse(args).Operands
	moved := w.state
	moved.oldDirs = w.dirs
	switch {
	case len(operands) == 0:
		moved.dirs = w.enter(w.home())
	case operands[0].Is("-"):
		moved.dirs = w.previousDirs()
	default:
		moved.dirs = joinDirs(w.enter(operands[0]), w.enterIfEmpty(operands[0]))
	}
	if w.exists(moved.dirs[0], operands) {
		if moved.dirs[0].temp { // mktemp may have failed, so [Invocation.Given] must not count on this
			return moved.either()
		}
		return moved.succeeded()
	}
	return outcome{moved, w.state}
}

// enterIfEmpty covers cd "$X", which stays, and cd $X, which goes home.
func (w *walker) enterIfEmpty(target Word) []directory {
	empty, ok := target.IfEmpty()
	switch {
	case !ok:
		return nil
	case empty.Text != "":
		return w.enter(empty)
	case strings.Contains(target.Source, `"`):
		return w.dirs
	}
	return w.enter(w.home())
}

func (w *walker) home() Word {
	return newWord(slices.Concat(w.variable(w.vars, "HOME").elems...), "~")
}

func (w *walker) previousDirs() []directory {
	if len(w.oldDirs) == 0 {
		return []directory{{}}
	}
	return w.oldDirs
}

// exists reports whether a change to d is sure to work: mktemp has just made
// it, or it is the home or the starting directory, or lies above one of them.
func (w *walker) exists(d directory, operands []Word) bool {
	if d.temp {
		return len(operands) == 1 && len(operands[0].pieces) == 1 && operands[0].isTemp()
	}
	if len(operands) > 0 && len(w.dirs) > 1 && !path.IsAbs(operands[0].Text) {
		return operands[0].Is("-", ".", "..")
	}
	isAbove := within(w.env.Dir, d.path) || within(w.env.Home, d.path) || within(w.dirs[0].path, d.path)
	return d.path != "" && isAbove
}

func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

func (w *walker) pushd(args []Word) outcome {
	if len(args) == 0 || rotates(args[0]) {
		return w.lostInStack()
	}
	result := w.chdir(args)
	w.spend(24 * len(w.pushed))
	result.ok.pushed = appended(w.pushed, w.dirs)
	return result
}

func (w *walker) popd(args []Word) outcome {
	if len(args) > 0 || len(w.pushed) == 0 {
		return w.lostInStack()
	}
	top := len(w.pushed) - 1
	w.dirs, w.oldDirs, w.pushed = w.pushed[top], w.dirs, w.pushed[:top]
	return w.succeeded()
}

func rotates(arg Word) bool {
	return !arg.Is("-", "--") && (strings.HasPrefix(arg.Text, "+") || strings.HasPrefix(arg.Text, "-"))
}

// lostInStack handles a use of the directory stack that the analysis does not follow.
// Afterwards the shell may be in any directory.
func (w *walker) lostInStack() outcome {
	moved := w.state
	moved.dirs = joinDirs([]directory{{}}, w.dirs)
	for _, dirs := range w.pushed {
		moved.dirs = joinDirs(moved.dirs, dirs)
	}
	moved.pushed = nil
	return outcome{moved, w.state}
}

// piece returns the directory as the value of $PWD or $OLDPWD.
func (d directory) piece(name string) piece {
	switch {
	case d.temp:
		return unknownVariable(name, temporary)
	case d.path == "":
		return unknownVariable(name, 0)
	case name == "PWD":
		return piece{text: d.path, flags: workDir}
	}
	return piece{text: d.path}
}
