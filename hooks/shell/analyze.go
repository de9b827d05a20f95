package shell

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/shell/internal/parse"
)

const (
	maxDepth       = 100
	maxInvocations = 20_000
	maxArgs        = 100_000
	maxWork        = 64 << 20 // roughly, in bytes built
	maxWordVars    = 64
	maxDirs        = 16
	maxUnrolled    = 256 // passes through the body of nested for loops

	// The work that is charged for one piece or word, and for one step along a list of variables.
	pieceCost = 160
	stepCost  = 4
)

// Analyze reads a command line as bash would, or as zsh if only zsh can, unless
// env names another dialect.
// It never fails outright: see [Script.Err]. NUL bytes are dropped, as shells
// drop them, and invalid UTF-8 becomes U+FFFD.
//
// Time and memory are bounded. Past 4 MiB of text, 100 levels of nesting,
// 20,000 invocations, 100,000 arguments in one or 64 MiB of expansions, Err
// wraps [ErrLimit].
func Analyze(command string, env Env) *Script {
	switch env.Dialect {
	case PowerShell:
		return analyzePowerShell(command, env)
	case Guessed:
		return analyzeGuess(command, env)
	default:
		return analyzePOSIX(command, env)
	}
}

func analyzePOSIX(command string, env Env) *Script {
	w := walker{analysis: &analysis{env: &env}}
	w.dirs = []directory{{}}
	if path.IsAbs(env.Dir) {
		w.dirs[0].path = path.Clean(env.Dir)
	}
	return w.analyze(command)
}

// Analyze reads text as shell code that inv runs: the content of its
// [Invocation.ScriptFile], or a string that inline code hands to os.system.
// The text starts in inv's directory, with its exported variables (all of
// them for source) and the script's arguments. The result is a separate
// Script, whose invocations have inv as their Parent.
func (inv *Invocation) Analyze(text string) *Script {
	w := walker{analysis: &analysis{env: inv.origin.env}, state: inv.origin.state, scope: inv.origin.scope}
	if w.env == nil {
		return Analyze(text, Env{Dir: inv.Dir})
	}
	w.scope = w.under(inv)
	w.depth++
	if !inv.sources() {
		w.startShell(inv)
	}
	if run := inv.shellRun(); run.file != nil {
		w.setArgs(run.args)
	}
	return w.analyze(text)
}

// analysis is what all the walkers of one command line share.
type analysis struct {
	env    *Env
	script Script
	parser parse.Parser
	work   int
	// holes holds the unknown pieces that placeholder characters stand for; see [firstHole].
	holes []piece
}

// walker follows one path through the command line. It is copied wherever the
// shell would fork or the scope changes.
type walker struct {
	*analysis
	state
	scope
}

// scope is what surrounds a statement. Unlike a state, it is passed down to nested
// statements and never on to the next one.
type scope struct {
	text      string // what the positions of the syntax tree refer to
	depth     int
	level     int // substitutions around the statement
	unrolled  int
	via       []string
	calls     []*syntax.Stmt // bodies of the functions being followed
	parent    *Invocation
	pipedFrom *Invocation
	stdin     *Word
	loopExits *exits
	callExits *exits

	tested     bool // set -e does not apply
	captured   bool
	inLoop     bool
	inSubshell bool
	background bool
}

// origin is where in the walk an invocation was found.
type origin struct {
	env *Env
	state
	scope
	cleanEnv bool // a wrapper dropped the environment
}

// abort unwinds the walk when it reaches a limit.
type abort string

func (w *walker) analyze(text string) (script *Script) {
	script = &w.script
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			script.Err = fmt.Errorf("%w: %s", ErrLimit, cause)
		default:
			script.Err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	w.run(text)
	return script
}

var errInternal = errors.New("the shell analysis failed")

// sanitize drops NUL bytes and replaces invalid UTF-8. An oversized text must stay too
// long for the parser, so it goes through strings.Map, which never shortens it.
func sanitize(text string) string {
	if len(text) > parse.MaxSize {
		return strings.Map(func(r rune) rune { return r }, text[:min(len(text), parse.MaxSize+4096)])
	}
	text = strings.ReplaceAll(text, "\x00", "")
	if utf8.ValidString(text) { // much faster than ToValidUTF8 on valid text
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// run parses text and walks it in the current shell.
func (w *walker) run(text string) outcome {
	inner := *w
	inner.text = sanitize(text)
	inner.spend(len(inner.text) + 8*pieceCost)
	source, stmts, err := w.parser.Statements(inner.text)
	inner.text = source
	result := inner.list(stmts)
	if limit, ok := errors.AsType[parse.LimitError](err); ok {
		panic(abort(limit))
	}
	if err != nil && w.script.Err == nil {
		w.script.Err = fmt.Errorf("shell syntax: %w", err)
	}
	return result
}

// spend counts work against [maxWork], and aborts the walk once that is used up.
func (a *analysis) spend(work int) {
	a.work += work
	if a.work > maxWork {
		panic(abort("its expansions are too large"))
	}
}

// nested returns a walker for something one level further in.
func (w *walker) nested() walker {
	inner := *w
	inner.depth++
	checkDepth(inner.depth)
	return inner
}

func checkDepth(depth int) {
	if depth > maxDepth {
		panic(abort("it is nested more than 100 levels deep"))
	}
}

// forked is like nested, but for a child process, which return and break cannot leave.
func (w *walker) forked() walker {
	inner := w.nested()
	inner.loopExits, inner.callExits = nil, nil
	return inner
}

// under returns the scope of the commands that inv runs.
func (w *walker) under(inv *Invocation) scope {
	s := w.scope
	s.parent, s.via = inv, appended(inv.Via, inv.Program)
	s.loopExits, s.callExits = nil, nil
	return s
}

// emit adds inv to the script, with the context that the walker has.
func (w *walker) emit(inv *Invocation) {
	if len(w.script.Invocations) == maxInvocations {
		panic(abort("it has more than 20,000 commands"))
	}
	if len(inv.Args) > maxArgs {
		panic(abort("a command has more than 100,000 arguments"))
	}
	w.spend(len(w.via) * 16)
	inv.Dir = w.dirs[0].path
	for _, d := range w.dirs[1:] {
		inv.OtherDirs = append(inv.OtherDirs, d.path)
	}
	inv.Via, inv.Parent = w.via, w.parent
	inv.Stdin, inv.PipedFrom, inv.Captured = w.stdin, w.pipedFrom, w.captured
	inv.InSubstitution, inv.InLoop = w.level > 0, w.inLoop
	inv.InSubshell, inv.InBackground = w.inSubshell, w.background
	inv.origin.env, inv.origin.state, inv.origin.scope = w.env, w.state, w.scope
	w.script.Invocations = append(w.script.Invocations, inv)
}

// since returns the commands emitted from index start on, without those in
// deeper substitutions.
func (w *walker) since(start int) (direct []*Invocation) {
	w.spend(stepCost * (len(w.script.Invocations) - start))
	for _, inv := range w.script.Invocations[start:] {
		if inv.origin.level == w.level && !inv.Bare() {
			direct = append(direct, inv)
		}
	}
	return direct
}

func (w *walker) source(node syntax.Node) string { return w.between(node.Pos(), node.End()) }

func (w *walker) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(w.text))
	text := w.text[min(int(from.Offset()), end):end]
	if len(w.holes) == 0 {
		return text
	}
	w.spend(len(text))
	return textOf(w.fillHoles(nil, piece{text: text}))
}

// appended appends to a copy, so that those who share the slice see no change.
func appended[T any](list []T, item T) []T { return append(slices.Clip(list), item) }
