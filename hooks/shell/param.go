package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parameter returns the value of $name or ${...}.
func (w *walker) parameter(exp *syntax.ParamExp, mode quoting) []piece {
	inner := *w
	if !exp.Short {
		inner = w.nested()
	}
	defer func() { w.vars = inner.vars }()
	name, modelled := "", inner.visitOperands(exp)
	if exp.Param != nil {
		name = exp.Param.Value
	}
	w.script.UsesStatus = w.script.UsesStatus || name == "?"
	pieces, set := inner.lookup(name, exp)
	operand := inner.operand(exp.Exp, mode)
	switch {
	case exp.Length || exp.IsSet:
		return []piece{{text: w.source(exp), flags: unknown}}
	case modelled && exp.Exp == nil:
		return pieces
	}
	current := w.finish(pieces, "")
	if modelled {
		if result, ok := inner.operate(exp, current, set, operand); ok {
			return result
		}
	}
	vars := union(current.Vars, operand.Vars)
	return []piece{{text: w.source(exp), flags: unknown | mayBeEmpty, vars: vars, from: current.From}}
}

// operand expands the word after the operator of an expansion.
func (w *walker) operand(exp *syntax.Expansion, mode quoting) Word {
	if exp == nil || exp.Word == nil {
		return Literal("")
	}
	if exp.Op == syntax.AssignUnset || exp.Op == syntax.AssignUnsetOrNull {
		return w.whole(exp.Word)
	}
	pieces := w.parts(nil, exp.Word.Parts, mode)
	for i, p := range pieces {
		if !p.is(globs) {
			pieces[i].flags |= protected
		}
	}
	return w.finish(pieces, w.source(exp.Word))
}

// visitOperands walks the parts of an expansion that matter only for the substitutions
// in them. It reports whether the expansion is simple enough to work out its value.
func (w *walker) visitOperands(exp *syntax.ParamExp) (simple bool) {
	if exp.NestedParam != nil {
		w.part(nil, exp.NestedParam, unsplit)
	}
	if exp.Index != nil {
		w.visit(exp.Index)
	}
	if exp.Slice != nil {
		for _, expr := range []syntax.ArithmExpr{exp.Slice.Offset, exp.Slice.Length} {
			if expr != nil {
				w.visit(expr)
			}
		}
	}
	if exp.Repl != nil {
		for _, word := range []*syntax.Word{exp.Repl.Orig, exp.Repl.With} {
			if word != nil {
				w.whole(word)
			}
		}
	}
	editsValue := exp.Slice != nil || exp.Repl != nil || exp.Excl
	usesZshForms := exp.Flags != nil || exp.Modifiers != nil
	return exp.Param != nil && !editsValue && !usesZshForms
}

// lookup returns the selected elements of a variable, each piece marked with
// its name, and whether the variable may be set.
func (w *walker) lookup(name string, exp *syntax.ParamExp) (pieces []piece, set bool) {
	elems, index := w.selection(name, exp)
	vars := []string{name}
	for i, elem := range elems {
		w.spend(pieceCost * (len(elem) + 1))
		if i > 0 && index == "*" {
			pieces = append(pieces, piece{text: " "})
		} else if i > 0 {
			pieces = append(pieces, piece{flags: boundary})
		}
		for _, p := range elem {
			w.spend(32 * len(p.vars))
			p.vars = union(vars, p.vars)
			pieces = append(pieces, p)
		}
	}
	if len(pieces) == 0 && index != "@" {
		pieces = []piece{{vars: vars}}
	}
	return pieces, len(elems) > 0
}

func (w *walker) selection(name string, exp *syntax.ParamExp) (elems [][]piece, index string) {
	index = "0"
	if word, ok := exp.Index.(*syntax.Word); ok {
		index = word.Lit()
	} else if exp.Index != nil {
		index = ""
	}
	position, err := strconv.Atoi(name)
	switch {
	case name == "PWD":
		return [][]piece{{w.dirs[0].piece(name)}}, index
	case name == "OLDPWD":
		return [][]piece{{w.previousDirs()[0].piece(name)}}, index
	case slices.Contains([]string{"?", "$", "#", "RANDOM", "BASHPID", "PPID"}, name):
		return [][]piece{{unknownVariable(name, 0)}}, index
	case name == "@" || name == "*":
		name, index = "@", name
	case err == nil && position > 0:
		name, index = "@", strconv.Itoa(position-1)
	}
	v, bound := w.find(w.vars, name)
	i, err := strconv.Atoi(index)
	isPosition := err == nil && i >= 0
	switch {
	case bound && (index == "@" || index == "*"):
		return v.elems, index
	case bound && isPosition && i < len(v.elems):
		return v.elems[i : i+1], index
	case bound && isPosition && !openEnded(v.elems):
		return nil, index
	}
	p := piece{text: w.source(exp), flags: unknown | mayBeEmpty}
	if exp.Exp != nil {
		p.text = "$" + name
	}
	return [][]piece{{p}}, index
}

// operate applies the operator of ${name OP operand}, where it can.
func (w *walker) operate(exp *syntax.ParamExp, current Word, set bool, operand Word) ([]piece, bool) {
	op, name := exp.Exp.Op, exp.Param.Value
	colon := strings.HasPrefix(op.String(), ":")
	empty, mayBe := current.IfEmpty()
	missing := !set || colon && current.Text == ""
	undecided := mayBe && empty.Text == ""
	either := piece{text: w.source(exp), flags: unknown, from: current.From, vars: operand.Vars}
	switch op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if !colon || !undecided && !missing {
			return current.parts(), true
		}
		w.notEmpty(name)
		either.vars = current.Vars
		if current.isTemp() {
			either.flags |= temporary
		}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing {
			return []piece{{}}, true
		} else if !undecided {
			return operand.parts(), true
		}
		either.flags |= mayBeEmpty
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if !missing && !undecided {
			return current.parts(), true
		}
		result := operand.parts()
		if !missing {
			result = []piece{withDefault(either, current, operand)}
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			w.set(name, result)
		}
		return result, true
	default:
		text, ok := trim(op, current.Text, operand.Text)
		plain := !strings.ContainsAny(operand.Source, `"'\`) || !strings.Contains(operand.Text, "*")
		areKnown := current.Known && !current.Glob && operand.Known
		isScalar := exp.Index == nil && name != "@"
		isCertain := plain && areKnown && isScalar
		return []piece{{text: text, vars: current.Vars}}, ok && isCertain
	}
	return []piece{either}, true
}

// withDefault completes the unknown piece of ${name:-operand}.
func withDefault(p piece, current, operand Word) piece {
	p.vars = union(current.Vars, operand.Vars)
	if empty, ok := operand.IfEmpty(); ok {
		operand = empty
	}
	if operand.Known {
		p.flags |= mayBeEmpty
		p.fallback = operand.Text
	}
	return p
}

// trim works out #, ##, % and %% for a pattern that is plain text, with
// perhaps a star at its outer end: ${f%.txt}, ${f%/*}, ${f##*/}.
func trim(op syntax.ParExpOperator, text, pattern string) (string, bool) {
	suffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	if !suffix && op != syntax.RemSmallPrefix && op != syntax.RemLargePrefix {
		return "", false
	}
	plain, star := strings.CutPrefix(pattern, "*")
	if suffix {
		plain, star = strings.CutSuffix(pattern, "*")
	}
	i := strings.Index(text, plain)
	if op == syntax.RemSmallSuffix || op == syntax.RemLargePrefix {
		i = strings.LastIndex(text, plain)
	}
	switch {
	case strings.ContainsAny(plain, "*?[("):
		return "", false
	case !star && suffix:
		return strings.TrimSuffix(text, plain), true
	case !star:
		return strings.TrimPrefix(text, plain), true
	case i < 0:
		return text, true
	case suffix:
		return text[:i], true
	}
	return text[i+len(plain):], true
}
