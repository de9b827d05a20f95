package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/stamp/tilde"
)

// Language is a language of inline code.
type Language string

// The languages whose inline code is recognised.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Perl       Language = "perl"
	Ruby       Language = "ruby"
)

// Code is a program that is written in the command line itself.
type Code struct {
	Language Language
	// Text is the program. It is not Known if the shell fills in a part.
	Text Word
}

// Code returns the program given to python -c, node -e, perl -e or ruby -e, or
// fed to one of them as [Invocation.Stdin]. Text on standard input is data when
// the interpreter has a script, a module or other code to run.
func (inv *Invocation) Code() (Code, bool) {
	run, ok := inv.Interpreter()
	if !ok || run.Code == nil || run.Language == "" {
		return Code{}, false
	}
	return Code{run.Language, *run.Code}, true
}

// Effects lists what the program plainly does to files: the writes, copies,
// moves and deletes whose paths can be worked out without running it. Paths
// below the home are left out if home is "".
func (c Code) Effects(home string) (effects []Effect) {
	paths := codePaths{home: home, dir: "."}
	for _, action := range code.Scan(code.Language(c.Language), c.source()) {
		if action.Op == code.Enters {
			paths.dir = paths.resolve(action.Text)
			continue
		}
		target := paths.resolve(action.Text)
		if !action.Known || target == "" {
			continue
		}
		effect := Effect{Target: Literal(target), By: string(c.Language), Inline: true}
		switch action.Op {
		case code.Deletes, code.DeletesTree:
			effect.Op, effect.Recursive = Delete, action.Op == code.DeletesTree
			effects = append(effects, effect)
		case code.Writes:
			effects = append(effects, writeEffects(effect, action.Mode, paths.resolve(action.From))...)
		default: // changes no file
		}
	}
	return effects
}

// Writes lists those of [Code.Effects] that write to a file.
func (c Code) Writes() []Effect {
	return slices.DeleteFunc(c.Effects(""), func(e Effect) bool { return e.Op == Delete || e.Op == Move })
}

// source returns the program, with a mark for each part that the shell fills in.
func (c Code) source() string {
	var source strings.Builder
	for _, p := range c.Text.parts() {
		if p.is(unknown) {
			source.WriteString(code.Unknown)
		} else {
			source.WriteString(p.text)
		}
	}
	return source.String()
}

// writeEffects completes a write. The source of a copy or a move is "" if it is not known.
func writeEffects(write Effect, mode code.Mode, source string) []Effect {
	write.Op = Write
	switch mode {
	case code.Appending:
		write.Op = Append
	case code.Editing:
		write.Op = Edit
	case code.Copying, code.Moving:
		write.Sources = []Word{{Text: code.Computed}}
		if source != "" {
			write.Sources[0] = Literal(source)
		}
	case code.Replacing: // a plain write
	}
	if mode == code.Moving && source != "" {
		return []Effect{{Op: Move, Target: Literal(source), By: write.By, Recursive: true, Inline: true}, write}
	}
	return []Effect{write}
}

// codePaths holds what the paths in a program start from. Either is "" if it is not known.
type codePaths struct{ home, dir string }

// resolve returns a path that is absolute, or relative to the directory in which the
// interpreter started. It returns "" if the path is unknown.
func (p codePaths) resolve(name string) string {
	start := p.dir
	switch {
	case name == "", strings.Contains(name, "$"):
		return ""
	case path.IsAbs(name):
		return name
	case tilde.Has(name):
		start, name = p.home, strings.TrimPrefix(name[1:], "/")
	}
	switch start {
	case "":
		return ""
	case ".":
		return name
	}
	return path.Join(start, name)
}
