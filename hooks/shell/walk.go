package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// list walks statements in order.
func (w *walker) list(stmts []*syntax.Stmt) outcome {
	result := w.succeeded()
	for i, stmt := range stmts {
		if i > 0 {
			w.state = w.after(result)
		}
		result = w.stmt(stmt)
		exitsOnFailure := result.failed.errexit && !w.tested && stopsOnError(stmt)
		if exitsOnFailure && !result.ok.dead {
			result.failed.dead = true
		}
	}
	return result
}

// stopsOnError reports whether set -e ends the shell when stmt fails.
func stopsOnError(stmt *syntax.Stmt) bool {
	_, simple := stmt.Cmd.(*syntax.CallExpr)
	return simple && !stmt.Negated
}

// from walks statements from a given state, as a part of a compound command.
func (w *walker) from(s state, stmts []*syntax.Stmt) outcome {
	inner := *w
	inner.state = s
	return inner.list(stmts)
}

// condition is like from, but for statements whose failure is tested, so that set -e does not apply.
func (w *walker) condition(s state, stmts []*syntax.Stmt) outcome {
	inner := *w
	inner.tested = true
	return inner.from(s, stmts)
}

func (w *walker) stmt(stmt *syntax.Stmt) outcome {
	w.spend(pieceCost)
	inner := *w
	detached := stmt.Background || stmt.Coprocess || stmt.Disown
	if detached {
		inner.background, inner.loopExits, inner.callExits = true, nil, nil
	}
	inner.tested = inner.tested || stmt.Negated
	result := inner.command(stmt)
	switch {
	case detached:
		return w.succeeded()
	case stmt.Negated:
		return outcome{result.failed, result.ok}
	}
	return result
}

func (w *walker) command(stmt *syntax.Stmt) outcome {
	switch cmd := stmt.Cmd.(type) {
	case nil:
		return w.call(stmt, &syntax.CallExpr{})
	case *syntax.CallExpr:
		return w.call(stmt, cmd)
	case *syntax.DeclClause:
		return w.declare(stmt, cmd)
	case *syntax.TestClause:
		return w.testClause(stmt, cmd)
	case *syntax.ArithmCmd, *syntax.LetClause:
		w.visit(cmd)
		w.emit(w.keyword(stmt, "((", nil))
		return w.either()
	}
	if len(stmt.Redirs) > 0 {
		w.emit(&Invocation{Redirects: w.redirect(stmt.Redirs), Source: w.stmtSource(stmt)})
	}
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		if isPipe(cmd) {
			return w.pipeline(chain(cmd))
		}
		return w.andOr(chain(cmd))
	}
	inner := w.nested()
	return inner.compound(stmt.Cmd)
}

func (w *walker) compound(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		return w.list(cmd.Stmts)
	case *syntax.Subshell:
		w.inSubshell, w.loopExits, w.callExits = true, nil, nil
		w.from(w.state, cmd.Stmts)
	case *syntax.IfClause:
		return w.ifClause(cmd)
	case *syntax.CaseClause:
		return w.caseClause(cmd)
	case *syntax.WhileClause:
		return w.whileClause(cmd)
	case *syntax.ForClause:
		return w.forClause(cmd)
	case *syntax.FuncDecl:
		return w.define(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.via = appended(w.via, "time")
			return w.stmt(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		w.background, w.loopExits, w.callExits = true, nil, nil
		w.stmt(cmd.Stmt)
	}
	return w.either()
}

// link is a statement of a pipeline or an and-or list, with the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// chain flattens a tree that is as deep as the list is long.
func chain(cmd *syntax.BinaryCmd) (links []link) {
	for {
		links = append(links, link{cmd.Op, cmd.Y})
		next, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		isSameKind := ok && isPipe(next) == isPipe(cmd)
		if !isSameKind || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			links = append(links, link{stmt: cmd.X})
			slices.Reverse(links)
			return links
		}
		cmd = next
	}
}

func (w *walker) andOr(links []link) (result outcome) {
	tested := w.tested
	for i, l := range links {
		w.tested = tested || i < len(links)-1
		switch {
		case i == 0:
			result = w.stmt(l.stmt)
		case l.op == syntax.AndStmt:
			w.state = result.ok
			next := w.stmt(l.stmt)
			result = outcome{next.ok, w.join(next.failed, result.failed)}
		default:
			w.state = result.failed
			next := w.stmt(l.stmt)
			result = outcome{w.join(result.ok, next.ok), next.failed}
		}
	}
	return result
}

func (w *walker) pipeline(links []link) outcome {
	stage := *w
	stage.loopExits, stage.callExits = nil, nil
	var writers []*Invocation
	for i, l := range links {
		stage.captured = w.captured || i < len(links)-1
		start := len(w.script.Invocations)
		stage.stmt(l.stmt)
		commands := w.since(start)
		for _, writer := range writers {
			if writer.PipedTo == nil && len(commands) > 0 {
				writer.PipedTo = commands[0]
			}
		}
		writers, stage.pipedFrom, stage.stdin = commands, nil, nil
		if len(commands) > 0 {
			stage.pipedFrom = supplier(commands)
		}
		if _, simple := l.stmt.Cmd.(*syntax.CallExpr); simple && len(commands) == 1 {
			stage.stdin = w.printed(commands[0])
		}
	}
	return w.either()
}

// supplier picks the command whose output a list of commands stands for: the
// last, or the find that runs it.
func supplier(commands []*Invocation) *Invocation {
	last := commands[len(commands)-1]
	if last.Parent != nil && last.Parent.Program == "find" && slices.Contains(commands, last.Parent) {
		return last.Parent
	}
	return last
}

func (w *walker) ifClause(clause *syntax.IfClause) outcome {
	rest := w.state
	result := rest.unreachable().either()
	for ; clause != nil; clause = clause.Else {
		cond := w.condition(rest, clause.Cond)
		result = w.joinOutcomes(result, w.from(cond.ok, clause.Then))
		rest = cond.failed
	}
	return w.joinOutcomes(result, rest.succeeded())
}

func (w *walker) caseClause(clause *syntax.CaseClause) outcome {
	w.whole(clause.Word)
	result, start := w.unreachable().either(), w.state
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			w.whole(pattern)
		}
		branch := w.from(start, item.Stmts)
		result, start = w.joinOutcomes(result, branch), w.state
		if item.Op != syntax.Break {
			start = w.join(w.after(branch), start)
		}
	}
	return w.joinOutcomes(result, w.succeeded())
}

func (w *walker) whileClause(clause *syntax.WhileClause) outcome {
	w.inLoop, w.loopExits = true, &exits{}
	return w.repeat(func(s state) state {
		cond := w.condition(s, clause.Cond)
		if clause.Until {
			cond = outcome{cond.failed, cond.ok}
		}
		return w.join(w.after(w.from(cond.ok, clause.Do)), cond.failed)
	})
}

func (w *walker) forClause(clause *syntax.ForClause) outcome {
	w.loopExits = &exits{}
	body := func(s state) state { return w.after(w.from(s, clause.Do)) }
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		w.inLoop = true
		w.visit(clause.Loop)
		return w.repeat(body)
	}
	items := elements(w.words(loop.Items))
	if !loop.InPos.IsValid() {
		items = w.variable(w.vars, "@").elems
	}
	w.inLoop, w.unrolled = true, max(w.unrolled, 1)*len(items)
	if w.unrolled == 0 || w.unrolled > maxUnrolled {
		w.unrolled = maxUnrolled
		w.forget(loop.Name.Value, 0, nil)
		return w.repeat(body)
	}
	for _, item := range items {
		w.set(loop.Name.Value, asItem(item))
		if word := w.finish(item, ""); word.Known && !word.Glob {
			w.state = w.joinExits(body(w.state), w.loopExits)
		} else {
			w.state = w.repeat(body).ok // it stands for any number of items
		}
		w.loopExits.states = nil
	}
	return w.either()
}

// asItem marks an item that is one unknown piece as not empty: a loop over an
// empty expansion does not run.
func asItem(item []piece) []piece {
	if len(item) != 1 {
		return item
	}
	p := item[0]
	p.flags &^= mayBeEmpty
	return []piece{p}
}

// repeat walks a loop that runs an unknown number of times: once from the
// state before it, and once more, if that pass changed anything, from what the
// two states share. The second pass adds only commands that look different.
func (w *walker) repeat(pass func(state) state) outcome {
	before, start := w.state, len(w.script.Invocations)
	later := w.join(before, w.joinExits(pass(before), w.loopExits))
	if len(later.dirs) > len(before.dirs) {
		later.dirs = joinDirs(later.dirs, []directory{{}})
	} else if later.vars == before.vars {
		return later.either()
	}
	middle := len(w.script.Invocations)
	later = w.join(later, w.joinExits(pass(later), w.loopExits))
	seen := make(map[string]bool)
	for _, inv := range w.script.Invocations[start:middle] {
		seen[w.fingerprint(inv)] = true
	}
	isRepeat := func(inv *Invocation) bool { return seen[w.fingerprint(inv)] }
	fresh := slices.DeleteFunc(w.script.Invocations[middle:], isRepeat)
	w.script.Invocations = w.script.Invocations[:middle+len(fresh)]
	return later.either()
}

func (w *walker) fingerprint(inv *Invocation) string {
	parts := append([]string{inv.Source, inv.Name.Text, inv.Dir}, inv.OtherDirs...)
	for _, arg := range inv.Args {
		parts = append(parts, arg.Text)
	}
	for _, r := range inv.Redirects {
		parts = append(parts, r.Target.Text)
	}
	key := strings.Join(parts, "\x00")
	w.spend(len(key) + pieceCost)
	return key
}

// visit walks arithmetic or a test for its substitutions and assignments, and
// returns its words.
func (w *walker) visit(node syntax.Node) (words []Word) {
	depth := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			depth--
			return true
		case *syntax.Word:
			words = append(words, w.whole(node))
			return false
		case *syntax.UnaryTest:
			words = append(words, Literal(node.Op.String()))
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				w.forgetNumber(node.X)
			}
		case *syntax.BinaryArithm:
			op := node.Op.String()
			if strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
				w.forgetNumber(node.X)
			}
		}
		depth++
		checkDepth(w.depth + depth/10) // a long sum is a deep tree
		return true
	})
	return words
}

func (w *walker) forgetNumber(target syntax.ArithmExpr) {
	if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		w.forget(word.Lit(), 0, nil)
	}
}
