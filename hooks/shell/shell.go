// Package shell tells what a command line would run, without running it.
//
// [Analyze] turns a line into a flat list of [Invocation] values: each program
// with its expanded arguments, its directory and its redirections. It follows
// cd, variables and functions, and looks through wrappers such as sudo, xargs
// and sh -c. What cannot be known from the text stays marked unknown.
//
// A guard ranges over the list and asks each invocation what it needs:
//
//   - [Syntax.Parse] for options, [Invocation.Git] and [Invocation.Find] for
//     the two programs with a grammar of their own
//   - [Invocation.Effects] for the files that it writes, moves and deletes
//   - [Invocation.Path] and [Invocation.Paths] for where a word points
//   - [Invocation.Code] for inline Python, JavaScript, Perl or Ruby
//   - [Invocation.ScriptFile] and [Invocation.Analyze] to follow a script
//
// Nothing here does I/O. A [Script] never changes once returned, so guards may
// share it between goroutines; they must not modify it.
package shell

import (
	"errors"

	"github.com/hookharness/harness/hooks/internal/quote"
)

// Env is what is known of the shell before the command starts.
type Env struct {
	// Dir and Home are absolute paths, or empty when unknown.
	Dir, Home string
	// Vars holds known variables such as TMPDIR, never the whole process
	// environment. A variable that is absent is unknown, not unset.
	Vars map[string]string
	// Dialect is the language that the shell speaks.
	Dialect Dialect
}

// Script is the analysis of one command line.
type Script struct {
	// Invocations lists what may run, in execution order: a substitution comes
	// before the command that uses it, and every branch is included. The body
	// of a loop is listed again for each distinct form that it takes, and the
	// body of a function at each call.
	Invocations []*Invocation
	// UsesStatus reports that $? is expanded somewhere.
	UsesStatus bool
	// Err is the first syntax error, or wraps [ErrLimit]. The statements
	// before it are in Invocations; those after it may be missing.
	Err error
}

// ErrLimit marks a command that is too large or too deeply nested to analyse.
var ErrLimit = errors.New("the command is too complex to analyse")

// Invocation is one simple command, with its wrappers taken off.
//
// Builtins are invocations too, among them export, "[[" and "((". So are the
// statements that name no program: see [Invocation.Bare].
type Invocation struct {
	// Program is the base name of the program, or "" if that is unknown.
	Program string
	// Name is the word that names the program, such as /bin/rm or $EDITOR.
	Name Word
	// Args holds the arguments after Name.
	Args []Word
	// Assigns holds the leading assignments, and those given to env or sudo.
	Assigns []Assign
	// Redirects holds the command's own redirections, in order.
	Redirects []Redirect
	// Source is the text of the command as written, wrappers included.
	Source string

	// Dir is the absolute working directory if every earlier cd worked, or ""
	// if that is unknown.
	Dir string
	// OtherDirs lists where else the command may run, because a cd may have
	// failed or been skipped: "cd x; rm *" has one, "cd x && rm *" has none.
	// An entry is "" for an unknown directory.
	OtherDirs []string

	// Via names all that was looked through to reach the command, outermost
	// first: `sudo sh -c 'nice rm x'` gives rm the list sudo, sh, nice. A
	// function is listed by its name; a call of a function from within itself
	// is not followed, and has its own Program in Via.
	Via []string
	// Parent is the shell, eval, trap, watch, find or launcher (npx, uv run,
	// python -m) that runs this command, or nil. Those are listed themselves,
	// before what they run; plain wrappers such as sudo, env and xargs appear
	// in Via alone.
	Parent *Invocation
	// Opaque reports that this is a shell or eval whose commands are wholly or
	// partly unknown, as in `curl URL | sh` or `eval "$x"`.
	Opaque bool

	// Stdin is the text on standard input, from a heredoc, a here-string or a
	// pipe from echo, printf or cat of such text. It is nil for anything else.
	Stdin *Word
	// PipedFrom and PipedTo are the neighbours in a pipeline, or nil.
	PipedFrom, PipedTo *Invocation
	// Captured reports that standard output goes to a file, a pipe or a
	// substitution, also by way of an enclosing command, and so is not shown.
	Captured bool

	// InSubstitution is set inside $(...), backticks, <(...) and >(...).
	InSubstitution bool
	// InLoop is set in the condition and body of for, while, until and select.
	InLoop bool
	// InSubshell is set inside ( ... ).
	InSubshell bool
	// InBackground is set under & and coproc.
	InBackground bool

	origin origin
}

// Bare reports that the statement names no program. It is then made of
// assignments and redirections alone (`x=1`, `> file`), or holds the
// redirections of a compound command or function call (`{ a; b; } > file`).
func (inv *Invocation) Bare() bool {
	return inv.Program == "" && inv.Name.Source == "" && inv.Name.Text == ""
}

// Assign is a variable assignment.
type Assign struct {
	Name  string
	Value Word
}

// RedirectKind says what a redirection does with its target.
type RedirectKind int

// The kinds of redirection. Only the first four name a file.
const (
	ReadFile      RedirectKind = iota + 1 // <
	WriteFile                             // > >| &> and >&file
	AppendFile                            // >> &>>
	ReadWriteFile                         // <>
	Descriptor                            // 2>&1 >&- <&3, and to or from a process substitution
	HereText                              // << <<- <<<; the target is the text
)

// Redirect is one redirection.
type Redirect struct {
	Kind RedirectKind
	// FD is the descriptor that is redirected: "0", "1", "2", "{name}" and so
	// on, or "&" for standard output and standard error together.
	FD string
	// Op is the operator as written, without a descriptor.
	Op     string
	Target Word
}

// IsFile reports whether the target names a file. /dev/null is one.
func (r Redirect) IsFile() bool { return r.Kind >= ReadFile && r.Kind <= ReadWriteFile }

// Quote returns word as one POSIX sh word, unquoted when it is plain.
func Quote(word string) string { return quote.Word(word) }
