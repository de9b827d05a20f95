package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtin follows the commands that change the shell that runs them.
func (w *walker) builtin(inv *Invocation) (result outcome, ok bool) {
	switch inv.Program {
	case "cd":
		return w.chdir(inv.Args), true
	case "pushd":
		return w.pushd(inv.Args), true
	case "popd":
		return w.popd(inv.Args), true
	case "[", "test":
		return w.test(inv.Args), true
	case "eval":
		return w.eval(inv), true
	case "exit":
		return w.leave(nil), true
	case "return":
		return w.leave(w.callExits), true
	case "break", "continue":
		if w.loopExits != nil {
			return w.leave(w.loopExits), true
		}
	case ":", "true":
		return w.succeeded(), true
	case "set":
		w.setOptions(inv.Args)
	case "shift":
		w.shift(inv.Args)
	case "unset":
		w.unset(inv.Args)
	case "export":
		w.declareWords(inv.Args, true)
	case "read", "mapfile", "readarray", "getopts", "printf":
		w.read(inv)
	default:
		return outcome{}, false
	}
	return w.either(), true
}

func (w *walker) leave(to *exits) outcome {
	if to != nil {
		to.states = append(to.states, w.state)
	}
	return w.unreachable().either()
}

// test learns from [ -n "$X" ], [ -z "$X" ] and [ -d "$X" ] that X is not empty.
func (w *walker) test(args []Word) outcome {
	if n := len(args); n > 0 && args[n-1].Is("]") {
		args = args[:n-1]
	}
	negated := len(args) > 0 && args[0].Is("!")
	if negated {
		args = args[1:]
	}
	if len(args) != 2 || !args[0].Is("-n", "-z", "-d", "-e", "-f") {
		return w.either()
	}
	name := strings.TrimSuffix(strings.Trim(args[1].Source, `"${}`), ":-")
	if !syntax.ValidName(name) || !slices.Contains(args[1].Vars, name) {
		return w.either()
	}
	before := w.state
	w.notEmpty(name)
	if args[0].Is("-z") != negated {
		return outcome{before, w.state}
	}
	return outcome{w.state, before}
}

func (w *walker) setOptions(args []Word) {
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		switch {
		case text == "--":
			w.setArgs(args[i+1:])
			return
		case !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "+"):
			w.setArgs(args[i:])
			return
		}
		errexit := strings.Contains(text, "e")
		if strings.HasSuffix(text, "o") && i+1 < len(args) {
			i++
			errexit = errexit || args[i].Is("errexit")
		}
		if errexit {
			w.errexit = text[0] == '-'
		}
	}
}

func (w *walker) shift(args []Word) {
	n, err := 1, error(nil)
	if len(args) > 0 {
		n, err = strconv.Atoi(args[0].Text)
	}
	elems := w.variable(w.vars, "@").elems
	isInRange := err == nil && n >= 0 && n <= len(elems)
	if !isInRange || openEnded(elems) {
		w.forget("@", mayBeEmpty, nil)
		return
	}
	w.set("@", elems[n:]...)
}

// openEnded reports whether a list ends in an element that may stand for many.
func openEnded(elems [][]piece) bool {
	if len(elems) == 0 {
		return false
	}
	last := elems[len(elems)-1]
	return len(last) == 1 && last[0].is(unknown)
}

func (w *walker) unset(args []Word) {
	opts := Syntax{InOrder: true}.Parse(args)
	functions := opts.Has("-f")
	for _, name := range opts.Operands {
		if !functions {
			w.set(name.Text)
		}
		if w.funcs != nil {
			f := w.function(w.funcs, name.Text)
			f.maybe = true
			w.funcs = w.funcs.with(name.Text, f)
		}
	}
}

// read forgets the variables that a builtin fills at run time.
func (w *walker) read(inv *Invocation) {
	var names []Word
	switch inv.Program {
	case "printf":
		names = Syntax{Short: "v:", InOrder: true}.Parse(inv.Args).Values("-v")
	case "read":
		opts := Syntax{Short: "a:d:i:n:N:p:t:u:"}.Parse(inv.Args)
		names = slices.Concat(opts.Operands, opts.Values("-a"), []Word{Literal("REPLY")})
	default:
		names = Syntax{Short: "d:n:O:s:u:C:c:"}.Parse(inv.Args).Operands
	}
	f := mayBeEmpty
	if inv.InLoop {
		f = 0
	}
	for _, name := range names {
		if syntax.ValidName(name.Text) {
			w.forget(name.Text, f, inv.PipedFrom)
		}
	}
}
