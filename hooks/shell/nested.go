package shell

import (
	"slices"
	"strings"
)

// ScriptFile returns the file of commands that inv runs: x.sh in `bash x.sh`,
// `bash < x.sh` and `source x.sh`, or any program that is named by a path, as
// in ./x.sh, which may as well be a binary or in another language. Read it,
// and hand shell text to [Invocation.Analyze]. An earlier command on the line
// may be what writes it: see [Effect.Content].
func (inv *Invocation) ScriptFile() (Word, bool) {
	if file := inv.shellRun().file; file != nil {
		return *file, true
	}
	return Word{}, false
}

// shellRun says where a shell takes its commands from.
type shellRun struct {
	text    *Word
	file    *Word
	stdin   bool
	errexit bool
	args    []Word // $1 and on
	zero    *Word  // $0
}

func (inv *Invocation) sources() bool { return inv.Program == "source" || inv.Program == "." }

func (inv *Invocation) shellRun() shellRun {
	switch {
	case inv.sources() && len(inv.Args) > 0:
		return inv.fileRun(inv.Args)
	case IsShell(inv.Program):
		return inv.parseShellArgs()
	case inv.Program == "su":
		opts := Syntax{Short: "c:g:G:s:", Long: "command: group: shell:"}.Parse(inv.Args)
		if text, ok := opts.Value("-c", "--command"); ok {
			return shellRun{text: &text}
		}
	case strings.Contains(inv.Name.Text, "/"):
		return shellRun{file: &inv.Name, args: inv.Args}
	}
	return shellRun{}
}

// parseShellArgs does not use Syntax: a shell has +o, and its -c takes the
// first operand wherever that comes.
func (inv *Invocation) parseShellArgs() (run shellRun) {
	args, letters := inv.Args, map[rune]bool{}
	for len(args) > 0 && args[0].Known && strings.IndexAny(args[0].Text, "-+") == 0 {
		arg := args[0]
		args = args[1:]
		if arg.Is("-", "--") {
			break
		}
		switch {
		case arg.Is("--version", "--help"):
			return shellRun{}
		case arg.Is("--rcfile", "--init-file"):
			args = args[min(1, len(args)):]
		case !strings.HasPrefix(arg.Text, "--"):
			for _, letter := range "cens" {
				letters[letter] = letters[letter] || arg.Text[0] == '-' && strings.ContainsRune(arg.Text, letter)
			}
			args = args[min(strings.Count(strings.ToLower(arg.Text), "o"), len(args)):]
		}
	}
	switch {
	case letters['n'], letters['c'] && len(args) == 0: // it runs nothing
	case letters['c'] && len(args) > 1:
		run = shellRun{text: &args[0], zero: &args[1], args: args[2:]}
	case letters['c']:
		run = shellRun{text: &args[0]}
	case letters['s'] || len(args) == 0:
		run = inv.stdinRun(args)
	default:
		run = inv.fileRun(args)
	}
	run.errexit = letters['e']
	return run
}

func (inv *Invocation) fileRun(args []Word) shellRun {
	file := &args[0]
	switch {
	case file.Is("/dev/stdin", "/dev/fd/0"):
		return inv.stdinRun(args[1:])
	case file.starts(pipeName):
		return shellRun{text: file, args: args[1:]}
	}
	return shellRun{file: file, args: args[1:]}
}

func (inv *Invocation) stdinRun(args []Word) shellRun {
	run := shellRun{text: inv.Stdin, stdin: true, args: args}
	for i, r := range inv.Redirects {
		if r.FD == "0" && r.Kind == ReadFile && inv.Stdin == nil {
			run.file = &inv.Redirects[i].Target
		}
	}
	return run
}

// follow walks the commands that inv runs in another process, or later.
func (w *walker) follow(inv *Invocation) {
	switch inv.Program {
	case "find", "gfind":
		w.findCommands(inv)
	case "pwsh", "powershell":
		w.powerShell(inv)
	case "trap":
		if args := (Syntax{InOrder: true}).Parse(inv.Args).Operands; len(args) > 1 && !args[0].Is("-") {
			inner := w.child(inv)
			inner.runWord(inv, args[0])
		}
	case "watch":
		opts := Syntax{Short: "d::n:q:", Long: "exec interval: equexit:", Prefixes: true, InOrder: true}.Parse(inv.Args)
		if !opts.Has("-x", "--exec") {
			text := w.finish(joinWords(opts.Operands), "")
			w.runShell(inv, shellRun{text: &text})
		} else {
			inner := w.child(inv)
			if len(opts.Operands) > 0 {
				inner.execute(&Invocation{Source: inv.Source}, opts.Operands)
			}
		}
	default:
		w.runShell(inv, inv.shellRun())
		w.launch(inv)
	}
}

// child returns a walker for what inv runs.
func (w *walker) child(inv *Invocation) walker {
	inner := *w
	inner.scope = w.under(inv)
	return inner.nested()
}

func (w *walker) runShell(inv *Invocation, run shellRun) {
	if run.text == nil {
		inv.Opaque = run.stdin && run.file == nil && inv.PipedFrom != nil
		return
	}
	inner := w.child(inv)
	if run.stdin {
		inner.stdin, inner.pipedFrom = nil, nil
	}
	if !inv.sources() {
		inner.startShell(inv)
	}
	inner.errexit = run.errexit
	w.spend(pieceCost * len(run.args))
	inner.setArgs(run.args)
	if run.zero != nil {
		inner.set("0", run.zero.parts())
	}
	inner.runWord(inv, *run.text)
}

// startShell leaves the walker with what a new shell inherits from inv.
func (w *walker) startShell(inv *Invocation) {
	barrier := childShell
	if inv.origin.cleanEnv {
		barrier = cleanShell
	}
	w.vars = w.vars.with(barrier, value{})
	for _, assign := range inv.Assigns {
		w.vars = w.vars.with(assign.Name, value{elems: [][]piece{assign.Value.parts()}, exported: true})
	}
	// Only export -f hands a function on, so each may or may not be there.
	var funcs []*binding
	for f := w.funcs; f != nil; f = f.next {
		funcs = append(funcs, f)
	}
	w.work += pieceCost * (len(funcs) + len(inv.Assigns))
	w.funcs = nil
	for _, f := range slices.Backward(funcs) {
		w.funcs = w.funcs.with(f.name, value{body: f.body, text: f.text, maybe: true})
	}
	w.pushed, w.errexit, w.tested = nil, false, false
}

func (w *walker) eval(inv *Invocation) outcome {
	inner := w.child(inv)
	inner.loopExits, inner.callExits = w.loopExits, w.callExits
	inner.exportAll(inv.Assigns)
	args := inv.Args
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	return inner.runWord(inv, w.finish(joinWords(args), ""))
}

// runWord walks the shell code in a word. Where parts of it are unknown, the
// rest is still read.
func (w *walker) runWord(inv *Invocation, code Word) outcome {
	inv.Opaque = !code.Known
	return w.run(w.withHoles(code))
}
