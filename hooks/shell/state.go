package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// state is what one statement hands to the next. It is a value: nothing that
// it points to ever changes, so a branch or a subshell just keeps a copy.
type state struct {
	dirs    []directory // never empty; the likeliest comes first
	oldDirs []directory
	pushed  [][]directory
	vars    *binding
	funcs   *binding
	given   *result
	errexit bool
	// dead marks a path that cannot be taken, such as the one after exit.
	// Commands on it are still listed, but its state is ignored when paths join.
	dead bool
}

// outcome holds the states after a statement has succeeded and has failed.
type outcome struct{ ok, failed state }

func (s state) either() outcome { return outcome{s, s} }

func (s state) succeeded() outcome { return outcome{s, s.unreachable()} }

func (s state) unreachable() state {
	s.dead = true
	return s
}

// value is a variable, or a function.
type value struct {
	elems    [][]piece // one for a plain variable, none when unset
	exported bool
	body     *syntax.Stmt
	text     string // the text that body was parsed from
	maybe    bool   // the function may not be defined
}

// binding is a node of an immutable list; newer nodes hide older ones.
type binding struct {
	name string
	value
	next   *binding
	length int
}

// These names mark the start of a child shell in a list of bindings. Of the older
// variables, childShell lets through only the exported ones, and cleanShell only HOME.
const (
	childShell = " child"
	cleanShell = " clean"
)

func (b *binding) size() int {
	if b == nil {
		return 0
	}
	return b.length
}

func (b *binding) with(name string, v value) *binding {
	return &binding{name: name, value: v, next: b, length: b.size() + 1}
}

// find looks name up in a list, then in the environment.
func (a *analysis) find(list *binding, name string) (value, bool) {
	inherited := false
	for b := list; b != nil; b = b.next {
		a.spend(stepCost)
		switch {
		case b.name == name && inherited && !b.exported:
			return value{}, false
		case b.name == cleanShell && name != "HOME":
			return value{}, false
		case b.name == name:
			return b.value, true
		case b.name == childShell:
			inherited = true
		}
	}
	text, ok := a.env.Vars[name]
	if name == "HOME" && a.env.Home != "" {
		text, ok = a.env.Home, true
	}
	if !ok {
		return value{}, false
	}
	return value{elems: [][]piece{{{text: text}}}, exported: true}, true
}

// variable returns the elements of a variable. One that is not known has a
// single unknown piece.
func (a *analysis) variable(list *binding, name string) value {
	if v, ok := a.find(list, name); ok {
		return v
	}
	return value{elems: [][]piece{{unknownVariable(name, mayBeEmpty)}}}
}

func unknownVariable(name string, f flags) piece {
	return piece{text: "$" + name, flags: unknown | f}
}

// set gives a variable new elements. It stays exported if it was.
func (w *walker) set(name string, elems ...[]piece) {
	w.spend(pieceCost)
	old, _ := w.find(w.vars, name)
	w.vars = w.vars.with(name, value{elems: elems, exported: old.exported || name == "HOME"})
}

// forget makes a variable unknown.
func (w *walker) forget(name string, f flags, from *Invocation) {
	p := unknownVariable(name, f)
	p.from = from
	w.set(name, []piece{p})
}

func (w *walker) export(name string) {
	v := w.variable(w.vars, name)
	v.exported = true
	w.vars = w.vars.with(name, v)
}

// setArgs sets the positional parameters, which are kept as the array "@".
func (w *walker) setArgs(args []Word) { w.vars = w.vars.with("@", value{elems: elements(args)}) }

func elements(words []Word) [][]piece {
	elems := make([][]piece, len(words))
	for i, word := range words {
		elems[i] = word.parts()
	}
	return elems
}

// notEmpty records that a test or ${name:?} has shown a variable to hold text.
func (w *walker) notEmpty(name string) {
	v := w.variable(w.vars, name)
	if len(v.elems) == 1 && len(v.elems[0]) == 1 && v.elems[0][0].is(mayBeEmpty) {
		p := v.elems[0][0]
		p.flags &^= mayBeEmpty
		w.set(name, []piece{p})
	}
}

// join returns what holds on both of two paths. The first is the likelier.
func (a *analysis) join(x, y state) state {
	switch {
	case y.dead:
		return x
	case x.dead:
		return y
	}
	x.dirs = joinDirs(x.dirs, y.dirs)
	x.oldDirs = joinDirs(x.oldDirs, y.oldDirs)
	if len(x.pushed) != len(y.pushed) && len(x.pushed) > 0 {
		// On one path popd goes elsewhere, or fails and stays.
		top := len(x.pushed) - 1
		a.spend(top * 24)
		x.pushed = appended(x.pushed[:top], joinDirs(x.pushed[top], y.dirs))
	}
	x.vars = a.joinBindings(x.vars, y.vars, a.joinVariable)
	x.funcs = a.joinBindings(x.funcs, y.funcs, a.joinFunction)
	x.given = x.given.shared(y.given)
	x.errexit = x.errexit && y.errexit
	return x
}

func (a *analysis) after(o outcome) state { return a.join(o.ok, o.failed) }

func (a *analysis) joinOutcomes(x, y outcome) outcome {
	return outcome{a.join(x.ok, y.ok), a.join(x.failed, y.failed)}
}

// joinBindings rebinds each name that either list has set since they parted.
func (a *analysis) joinBindings(x, y *binding, join func(name string, x, y *binding) value) *binding {
	if x == y {
		return x
	}
	var names []string
	common, other := x, y
	for common != other {
		if common.size() < other.size() {
			common, other = other, common
		}
		a.spend(pieceCost)
		names = append(names, common.name)
		common = common.next
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		common = common.with(name, join(name, x, y))
	}
	return common
}

func (a *analysis) joinVariable(name string, xs, ys *binding) value {
	x, y := a.variable(xs, name), a.variable(ys, name)
	x.exported = x.exported && y.exported
	if slices.EqualFunc(x.elems, y.elems, a.samePieces) {
		return x
	}
	joined, temp := unknownVariable(name, 0), false
	onlyTemp := true
	for _, v := range []value{x, y} {
		word := newWord(slices.Concat(v.elems...), "")
		a.spend(len(word.Text) + pieceCost*len(word.pieces))
		joined.vars = union(joined.vars, word.Vars)
		empty, ok := word.IfEmpty()
		if word.Text == "" || ok && empty.Text == "" {
			joined.flags |= mayBeEmpty
		}
		// A path is still temporary if, on the other branch, the variable was never assigned.
		temp = temp || word.isTemp()
		isUnassigned := word.Text == "" || word.Text == joined.text && word.From == nil
		onlyTemp = onlyTemp && (word.isTemp() || isUnassigned)
	}
	if temp && onlyTemp {
		joined.flags |= temporary
	}
	return value{elems: [][]piece{{joined}}, exported: x.exported}
}

func (a *analysis) samePieces(x, y []piece) bool {
	a.spend(stepCost * (1 + len(x)))
	return slices.EqualFunc(x, y, func(p, q piece) bool {
		a.spend(len(p.text) / 16)
		return p.text == q.text && p.flags == q.flags && p.from == q.from
	})
}

func (a *analysis) function(list *binding, name string) value {
	for b := list; b != nil; b = b.next {
		a.spend(stepCost)
		if b.name == name {
			return b.value
		}
	}
	return value{}
}

func (a *analysis) joinFunction(name string, xs, ys *binding) value {
	x, y := a.function(xs, name), a.function(ys, name)
	maybe := x.maybe || y.maybe || x.body != y.body
	if x.body == nil {
		x = y
	}
	x.maybe = maybe
	return x
}

// exits gathers the states that leave a loop or a function early.
type exits struct {
	states []state
	locals []string
}

func (a *analysis) joinExits(s state, e *exits) state {
	for _, exit := range e.states {
		s = a.join(s, exit)
	}
	return s
}
