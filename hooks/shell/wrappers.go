package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/internal/list"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	names       string
	short, long string   // as in Syntax
	skip        int      // operands before the command
	inert       []string // options with which it runs nothing
	chdir       []string // options whose value is the command's directory
	assigns     bool     // NAME=value may come before the command
	sameShell   bool     // a builtin under it still changes the shell
}

var wrappers = []wrapper{
	{names: "command", inert: []string{"-v", "-V"}, sameShell: true},
	{names: "builtin noglob nocorrect", sameShell: true},
	{names: "repeat", skip: 1, sameShell: true},
	{names: "exec", short: "a:"},
	{
		names: "env genv", short: "a:u:C:P:S:", long: "argv0: unset: chdir: split-string: ignore-environment",
		chdir: []string{"-C", "--chdir"}, assigns: true,
	},
	{
		names: "sudo", short: "a:C:c:D:g:h:p:R:r:T:t:U:u:",
		long: "chdir: chroot: close-from: command-timeout: edit group: host: list login other-user: prompt: " +
			"role: shell type: user: validate",
		inert: []string{"-e", "--edit", "-l", "--list", "-v", "--validate", "-V", "-K"},
		chdir: []string{"-D", "--chdir"}, assigns: true,
	},
	{names: "doas", short: "a:C:u:", inert: []string{"-C", "-L"}},
	{names: "nohup setsid busybox chronic unbuffer"},
	{names: "time gtime", short: "f:o:", long: "format: output:"},
	{names: "timeout gtimeout", short: "k:s:", long: "kill-after: signal:", skip: 1},
	{names: "nice", short: "n:", long: "adjustment:"},
	{names: "ionice", short: "c:n:", long: "class: classdata:", inert: []string{"-p", "-P", "-u"}},
	{names: "caffeinate", short: "t:w:"},
	{names: "stdbuf gstdbuf", short: "e:i:o:", long: "error: input: output:"},
	{
		names: "xargs gxargs", short: "a:d:E:e::I:i::J:L:l::n:P:R:S:s:",
		long: "arg-file: delimiter: max-args: max-chars: max-lines max-procs: null process-slot-var: replace",
	},
}

func findWrapper(program string) *wrapper {
	for i := range wrappers {
		if list.Has(wrappers[i].names, program) {
			return &wrappers[i]
		}
	}
	return nil
}

// unwrap takes the wrappers off argv, and notes in the walker and in inv what
// they change. A wrapper that is given no command is the command.
func (w *walker) unwrap(inv *Invocation, argv []Word) (command []Word, sameShell bool) {
	sameShell = true
	for depth := w.depth + 1; ; depth++ {
		program := programName(argv[0])
		wrap := findWrapper(program)
		if wrap == nil {
			return argv, sameShell
		}
		checkDepth(depth)
		opts := Syntax{Short: wrap.short, Long: wrap.long, Prefixes: true, InOrder: true}.Parse(argv[1:])
		rest, assigns := w.wrapped(wrap, opts)
		if len(rest) == 0 || opts.Has(wrap.inert...) || opts.Has("--help", "--version") {
			return argv, sameShell
		}
		if dir, ok := opts.Value(wrap.chdir...); ok {
			w.keepRedirects(inv)
			w.dirs = w.enter(dir)
		}
		if strings.HasSuffix(program, "xargs") {
			rest = w.xargs(opts, rest)
		}
		inv.Assigns = append(inv.Assigns, assigns...)
		switchesUser := program == "sudo" || program == "doas"
		dropsVars := wrap.assigns && opts.Has("-i", "--ignore-environment", "-u", "--unset")
		inv.origin.cleanEnv = inv.origin.cleanEnv || switchesUser || dropsVars
		argv, w.via, sameShell = rest, appended(w.via, program), sameShell && wrap.sameShell
	}
}

// keepRedirects lists inv's redirections apart, in the directory where the
// shell opens them, before a wrapper moves to another.
func (w *walker) keepRedirects(inv *Invocation) {
	if len(inv.Redirects) > 0 {
		w.emit(&Invocation{Redirects: inv.Redirects, Source: inv.Source})
		inv.Redirects = nil
	}
}

// wrapped returns the command among a wrapper's operands.
func (w *walker) wrapped(wrap *wrapper, opts Options) (rest []Word, assigns []Assign) {
	rest = opts.Operands[min(wrap.skip, len(opts.Operands)):]
	if len(rest) > 0 && rest[0].Is("{") { // zsh's "repeat 2 { cmd }", as bash reads it
		rest = rest[1:]
	}
	if !wrap.assigns {
		return rest, nil
	}
	if text, ok := opts.Value("-S", "--split-string"); ok {
		w.spend(pieceCost * len(rest))
		rest = append(w.splitString(text), rest...)
	}
	for ; len(rest) > 0; rest = rest[1:] {
		if assign, ok := asAssign(rest[0]); ok {
			assigns = append(assigns, assign)
		} else if !rest[0].Is("-", "--") {
			break
		}
	}
	return rest, assigns
}

// splitString reads the value of env -S, which is quoted as in a shell.
func (w *walker) splitString(text Word) []Word {
	inner := w.forked()
	source, stmts, err := w.parser.Statements(sanitize("env " + w.withHoles(text)))
	inner.text = source
	if err == nil && len(stmts) == 1 {
		if call, ok := stmts[0].Cmd.(*syntax.CallExpr); ok {
			return inner.words(call.Args[1:])
		}
	}
	return []Word{{Text: text.Text, Source: text.Source}}
}

// xargs returns argv with the items from standard input in place.
func (w *walker) xargs(opts Options, argv []Word) []Word {
	items := []Word{newWord([]piece{{text: "{}", flags: unknown, from: w.pipedFrom}}, "")}
	splitsStdinAtBlanks := !opts.Has("-0", "--null", "-d", "--delimiter", "-a", "--arg-file")
	if in := w.stdin; in != nil && splitsStdinAtBlanks && !strings.ContainsAny(in.Text, `'"\`) {
		fields := w.split(nil, w.result(nil, in.parts(), unquoted), in.Source, blanks)
		runsOnce := !opts.Has("-I", "-i", "--replace", "-n", "--max-args", "-L", "-l", "--max-lines")
		if len(fields) == 1 || len(fields) > 0 && runsOnce {
			items = fields
		}
	}
	w.stdin = nil
	w.spend(pieceCost * len(argv))
	if !opts.Has("-I", "-i", "-J", "--replace") {
		return slices.Concat(argv, items)
	}
	marker, ok := opts.Value("-I", "-i", "-J", "--replace")
	if !ok {
		marker = Literal("{}")
	}
	return w.replace(argv, marker.Text, items[0].parts())
}

// replace puts item wherever marker stands in words.
func (w *walker) replace(words []Word, marker string, item []piece) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		w.spend(pieceCost + len(word.Text))
		if marker == "" || !strings.Contains(word.Text, marker) {
			continue
		}
		var pieces []piece
		for _, p := range word.parts() {
			for !p.is(unknown) && strings.Contains(p.text, marker) {
				before, after, _ := strings.Cut(p.text, marker)
				if before != "" {
					pieces = append(pieces, piece{text: before, flags: p.flags, vars: p.vars})
				}
				pieces, p.text = w.result(pieces, item, inQuotes), after
			}
			if p.text != "" {
				pieces = append(pieces, p)
			}
		}
		words[i] = w.finish(pieces, word.Source)
	}
	return words
}
