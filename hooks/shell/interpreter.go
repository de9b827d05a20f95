package shell

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// Interpreter says where an interpreter takes its program from. With a module,
// as in `python -m pytest`, or a subcommand, as in `deno fmt`, only Language is set.
type Interpreter struct {
	// Language is "" for PHP, whose code is not read.
	Language Language
	// Code is the program, if it stands in the command line; else nil.
	Code *Word
	// Script is the file that is run, or nil. Args holds the script's arguments.
	Script *Word
	Args   []Word
	// FromStdin reports that the program comes on standard input.
	FromStdin bool
}

// interpreter is a row of [interpreters].
type interpreter struct {
	// programs lists the names, without a version.
	programs    string
	language    Language
	short, long string // its options, as in Syntax
	// code lists the options whose value is the program, and print those that make it the first operand.
	code, print string
	// noScript lists the options with which no script is run.
	noScript string
	// subcommands reports that it has them, so that a script is told by its suffix.
	subcommands bool
}

const scriptSuffixes = ".js .mjs .cjs .jsx .ts .mts .cts .tsx"

var interpreters = [...]interpreter{
	{programs: "python pypy", language: Python, short: "c:m:W:X:", code: "-c", noScript: "-m"},
	{
		programs: "node nodejs", language: JavaScript, short: "C:e:r:",
		long: "conditions: disable-warning: env-file: env-file-if-exists: eval: experimental-loader: import: " +
			"input-type: loader: require: title: watch-path:",
		code: "-e --eval", print: "-p --print", noScript: "-c --check",
	},
	{
		programs: "bun", language: JavaScript, short: "d:e:F:r:",
		long: "conditions: cwd: define: env-file: eval: filter: import: loader: preload: require:",
		code: "-e --eval", print: "-p --print", subcommands: true,
	},
	{
		programs: "deno", language: JavaScript, short: "c:L:",
		long: "cert: config: ext: import-map: location: log-level: seed:", subcommands: true,
	},
	{programs: "perl", language: Perl, short: "C::D::e:E:F::i::I:m::M::V::x::", code: "-e -E", noScript: "-c"},
	{programs: "ruby", language: Ruby, short: "C:e:E:F::i::I:r:W::x::", code: "-e", noScript: "-c"},
	{programs: "php", short: "c:d:r:S:t:", code: "-r", noScript: "-l -S"},
}

func findInterpreter(program string) *interpreter {
	name := strings.TrimRight(program, "0123456789.")
	for i := range interpreters {
		if list.Has(interpreters[i].programs, name) {
			return &interpreters[i]
		}
	}
	return nil
}

// LanguageOf returns the language that a program interprets, or "".
func LanguageOf(program string) Language {
	if row := findInterpreter(program); row != nil {
		return row.language
	}
	return ""
}

// IsShell reports whether a program reads the language of the POSIX shell.
func IsShell(program string) bool { return list.Has("sh bash zsh dash ash ksh mksh", program) }

// Interpreter reads a call of python, node, bun, deno, perl, ruby or php. For a
// shell, see [Invocation.ScriptFile].
func (inv *Invocation) Interpreter() (Interpreter, bool) {
	row := findInterpreter(inv.Program)
	if row == nil {
		return Interpreter{}, false
	}
	run := Interpreter{Language: row.language}
	opts := row.parse(inv.Args)
	run.Code = row.inlineCode(inv, opts)
	if run.Code != nil || opts.Has(strings.Fields(row.noScript)...) {
		return run, true
	}
	operands := opts.Operands
	if row.subcommands && len(operands) > 0 && operands[0].Is("run") {
		operands = row.parse(operands[1:]).Operands
	}
	switch {
	case len(operands) == 0 || operands[0].Is("-", "/dev/stdin"):
		run.FromStdin, run.Code = true, inv.Stdin
	case !row.subcommands || list.Has(scriptSuffixes, path.Ext(operands[0].Text)):
		run.Script, run.Args = &operands[0], operands[1:]
	}
	return run, true
}

func (row *interpreter) parse(args []Word) Options {
	return Syntax{Short: row.short, Long: row.long, InOrder: true}.Parse(args)
}

// inlineCode returns the program that is among the arguments, or nil.
func (row *interpreter) inlineCode(inv *Invocation, opts Options) *Word {
	var lines []piece
	for _, opt := range opts.List {
		isCode := opt.HasValue && list.Has(row.code, opt.Name)
		// In Python, what follows -c or -m is for the program.
		switch {
		case row.language == Python && opt.Name == "-m":
			return nil
		case row.language == Python && isCode:
			return &opt.Value
		case isCode:
			lines = append(lines, opt.Value.parts()...)
			lines = append(lines, piece{text: "\n"})
		}
	}
	operands := opts.Operands
	switch {
	case lines != nil:
		joined := newWord(lines[:len(lines)-1], inv.Source)
		return &joined
	case inv.Program == "deno" && len(operands) > 1 && operands[0].Is("eval"):
		return &operands[len(operands)-1]
	case len(operands) > 0 && opts.Has(strings.Fields(row.print)...):
		return &operands[0]
	}
	return nil
}

// inPlaceEdits returns the files that perl -i and ruby -i edit.
func (inv *Invocation) inPlaceEdits() []Effect {
	row := findInterpreter(inv.Program)
	if row.language != Perl && row.language != Ruby {
		return nil
	}
	opts := row.parse(inv.Args)
	if !opts.Has("-i") {
		return nil
	}
	files := opts.Operands
	if len(files) > 0 && !opts.Has(strings.Fields(row.code)...) {
		files = files[1:]
	}
	return each(Effect{Op: Edit}, files)
}
