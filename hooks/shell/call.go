package shell

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call walks a simple command.
func (w *walker) call(stmt *syntax.Stmt, cmd *syntax.CallExpr) outcome {
	start := len(w.script.Invocations)
	argv := w.words(cmd.Args)
	inv := &Invocation{Source: w.stmtSource(stmt)}
	outer := w.vars
	for _, assign := range cmd.Assigns {
		inv.Assigns = append(inv.Assigns, w.assign(assign))
	}
	if len(argv) > 0 {
		w.vars = outer
	}
	inv.Redirects = w.redirect(stmt.Redirs)
	if len(argv) == 0 {
		w.emit(inv)
		if len(w.script.Invocations) == start+1 && len(inv.Redirects) == 0 {
			return w.succeeded()
		}
		return w.either()
	}
	f := w.function(w.funcs, argv[0].Text)
	if f.body == nil || slices.Contains(w.calls, f.body) {
		return w.execute(inv, argv)
	}
	if f.maybe {
		program := *w
		return w.joinOutcomes(program.execute(inv, argv), w.callFunction(f, inv.Assigns, argv))
	}
	if len(inv.Redirects) > 0 {
		w.emit(inv)
	}
	return w.callFunction(f, inv.Assigns, argv)
}

// execute records the program that argv runs, without its wrappers, and follows what it does.
func (w *walker) execute(inv *Invocation, argv []Word) outcome {
	before := w.state
	argv, sameShell := w.unwrap(inv, argv)
	inv.Program, inv.Name, inv.Args = programName(argv[0]), argv[0], argv[1:]
	w.emit(inv)
	if sameShell && inv.Name.Text == inv.Program {
		if result, ok := w.builtin(inv); ok {
			return result.of(inv)
		}
	}
	w.follow(inv)
	return before.either().of(inv)
}

// programName returns the base name of a program, or "" if it is unknown. It also
// understands "$dir"/bin/rm and $(which rm).
func programName(name Word) string {
	if name.Known && !name.Glob {
		return foldCase(name.Text[strings.LastIndexByte(name.Text, '/')+1:])
	}
	pieces := name.parts()
	last := pieces[len(pieces)-1]
	slash := strings.LastIndexByte(last.text, '/')
	if slash >= 0 && !last.is(unknown) && !strings.ContainsAny(last.text[slash:], "*?[") {
		return last.text[slash+1:]
	}
	if from := last.from; len(pieces) == 1 && from != nil && len(from.Args) > 0 {
		asked := from.Args[len(from.Args)-1]
		if asked.Known && slices.Contains([]string{"which", "command", "type"}, from.Program) {
			return programName(asked)
		}
	}
	return ""
}

// foldCase reads RM as rm, which it is on a disk that ignores case. A name keeps
// its capitals unless it is a wrapper's, or the system has that program in lower case.
func foldCase(program string) string {
	lower := strings.ToLower(program)
	if lower == program || len(program) == 1 { // r is another program than R
		return program
	}
	if findWrapper(lower) != nil {
		return lower
	}
	for _, dir := range []string{"/usr/bin/", "/bin/", "/usr/sbin/", "/usr/local/bin/", "/opt/homebrew/bin/"} {
		if _, err := os.Stat(dir + lower); err == nil {
			return lower
		}
	}
	return program
}

func (w *walker) define(decl *syntax.FuncDecl) outcome {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs a function that has no name at once
		return w.stmt(decl.Body)
	}
	for _, name := range names {
		w.spend(pieceCost)
		w.funcs = w.funcs.with(name.Value, value{body: decl.Body, text: w.text})
	}
	return w.succeeded()
}

func (w *walker) callFunction(f value, assigns []Assign, argv []Word) outcome {
	inner := w.nested()
	inner.text, inner.via, inner.calls = f.text, appended(w.via, argv[0].Text), appended(w.calls, f.body)
	inner.loopExits, inner.callExits = nil, &exits{locals: []string{"@"}}
	inner.setArgs(argv[1:])
	inner.exportAll(assigns)
	for _, assign := range assigns {
		inner.callExits.locals = append(inner.callExits.locals, assign.Name)
	}
	result := inner.stmt(f.body)
	leave := func(s state) state {
		s = w.joinExits(s, inner.callExits)
		for _, name := range inner.callExits.locals {
			w.spend(pieceCost)
			s.vars = s.vars.with(name, w.variable(w.vars, name))
		}
		return s
	}
	return outcome{leave(result.ok), leave(result.failed)}
}

func (w *walker) exportAll(assigns []Assign) {
	for _, assign := range assigns {
		w.spend(pieceCost)
		w.vars = w.vars.with(assign.Name, value{elems: [][]piece{assign.Value.parts()}, exported: true})
	}
}

// assign carries out an assignment.
func (w *walker) assign(assign *syntax.Assign) Assign {
	name := assign.Name.Value
	var word Word
	var elems [][]piece
	indexed := assign.Index != nil
	if indexed {
		w.visit(assign.Index)
	}
	if assign.Array == nil {
		word = w.assigned(assign.Value)
		elems = [][]piece{word.parts()}
	} else {
		word = Word{Text: w.source(assign.Array), Source: w.source(assign.Array)}
		for _, elem := range assign.Array.Elems {
			if elem.Index != nil {
				indexed = true
				w.visit(elem.Index)
			}
			if elem.Value != nil {
				elems = append(elems, elements(w.words([]*syntax.Word{elem.Value}))...)
			}
		}
	}
	if assign.Append {
		elems = w.extended(name, elems, assign.Array != nil)
	}
	if indexed {
		w.forget(name, mayBeEmpty, nil)
	} else {
		w.set(name, elems...)
	}
	return Assign{Name: name, Value: word}
}

// extended returns the value of a variable after +=.
func (w *walker) extended(name string, more [][]piece, array bool) [][]piece {
	old := w.variable(w.vars, name).elems
	w.spend(24 * len(old))
	if array || len(old) == 0 {
		return slices.Concat(old, more)
	}
	w.spend(pieceCost * len(old[0]))
	return slices.Concat([][]piece{slices.Concat(old[0], more[0])}, old[1:])
}

// declare walks export, local, declare, typeset and readonly.
func (w *walker) declare(stmt *syntax.Stmt, decl *syntax.DeclClause) outcome {
	program := decl.Variant.Value
	var args []Word
	var letters string
	for _, assign := range decl.Args {
		var name string
		switch {
		case assign.Name == nil:
			words := w.words([]*syntax.Word{assign.Value})
			args = append(args, words...)
			letters += w.declareWords(words, program == "export")
			continue
		case assign.Naked:
			name = assign.Name.Value
			args = append(args, Literal(name))
			if program == "local" {
				w.set(name)
			}
		default:
			done := w.assign(assign)
			name = done.Name
			pieces := append([]piece{{text: name + "="}}, done.Value.parts()...)
			args = append(args, newWord(pieces, w.source(assign)))
		}
		w.declared(name, program, letters)
	}
	w.emit(w.keyword(stmt, program, args))
	return w.succeeded()
}

// declareWords handles the arguments of a declaration that only expansion
// reveals, such as "X=1", and returns the option letters among them.
func (w *walker) declareWords(words []Word, export bool) (letters string) {
	for _, word := range words {
		if assign, ok := asAssign(word); ok {
			w.set(assign.Name, assign.Value.parts())
			if export {
				w.export(assign.Name)
			}
		} else if strings.HasPrefix(word.Text, "-") && len(word.Text) < 16 {
			letters += word.Text
		}
	}
	w.spend(pieceCost * len(letters))
	return letters
}

func (w *walker) declared(name, program, letters string) {
	w.spend(len(letters))
	if strings.ContainsAny(letters, "Ailnu") || program == "nameref" { // these change what is stored
		w.forget(name, mayBeEmpty, nil)
	}
	if program == "export" || strings.Contains(letters, "x") {
		w.export(name)
	}
	isGlobal := program == "export" || program == "readonly" || strings.Contains(letters, "g")
	if w.callExits != nil && !isGlobal {
		w.callExits.locals = append(w.callExits.locals, name)
	}
}

// asAssign reads a word of the form NAME=value.
func asAssign(word Word) (Assign, bool) {
	name, _, ok := strings.Cut(word.Prefix(), "=")
	if !ok || !syntax.ValidName(name) {
		return Assign{}, false
	}
	rest, _ := word.CutPrefix(name + "=")
	return Assign{Name: name, Value: rest}, true
}

func (w *walker) testClause(stmt *syntax.Stmt, clause *syntax.TestClause) outcome {
	inv := w.keyword(stmt, "[[", w.visit(clause.X))
	w.emit(inv)
	return w.test(inv.Args).of(inv)
}

// keyword returns the invocation of a command that has a grammar of its own.
func (w *walker) keyword(stmt *syntax.Stmt, program string, args []Word) *Invocation {
	return &Invocation{
		Program: program, Name: Literal(program), Args: args,
		Redirects: w.redirect(stmt.Redirs), Source: w.stmtSource(stmt),
	}
}

// stmtSource leaves out the final ; or & and the bodies of heredocs.
func (w *walker) stmtSource(stmt *syntax.Stmt) string {
	end := stmt.Pos()
	if stmt.Cmd != nil {
		end = stmt.Cmd.End()
	}
	if n := len(stmt.Redirs); n > 0 && stmt.Redirs[n-1].Word.End().After(end) {
		end = stmt.Redirs[n-1].Word.End()
	}
	return w.between(stmt.Pos(), end)
}
