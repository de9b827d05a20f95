package code

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// maxDepth bounds recursion. Deeper brackets are read as if they were not there.
const maxDepth = 100

// program is what the readers of a text and of the code in its strings share.
type program struct {
	language Language
	names    map[string]value
	actions  []Action
	// budget is how many more bytes may be copied from variables or read as nested code.
	// Without it, a long value that is used often would take quadratic time.
	budget int
	depth  int
}

// reader evaluates a text, with one token of lookahead after the current one.
type reader struct {
	*program
	lexer            lexer
	prev, tok, ahead token
}

// nested reads text as code, and returns the value of its only expression.
func (r *reader) nested(text string) value {
	r.budget -= len(text)
	if r.budget < 0 || r.depth > maxDepth {
		return computed()
	}
	inner := reader{program: r.program, lexer: lexer{language: r.language, rest: text}}
	inner.take()
	inner.take()
	return only(inner.sequence(""))
}

func only(list value) value {
	if len(list.items) == 1 {
		return list.items[0]
	}
	return list
}

func (r *reader) take() token {
	r.prev, r.tok, r.ahead = r.tok, r.ahead, r.lexer.next()
	return r.prev
}

// is reports whether t is a name or a symbol in the table.
func (t token) is(table string) bool {
	return (t.kind == symbol || t.kind == name) && list.Has(table, t.text)
}

func (r *reader) accept(table string) bool {
	ok := r.tok.is(table)
	if ok {
		r.take()
	}
	return ok
}

// sequence reads items or statements up to a closing bracket, which it takes.
// With ";" it reads the arguments of a call that has no brackets.
func (r *reader) sequence(closer string) value {
	r.depth++
	defer func() { r.depth-- }()
	list := computed()
	for r.tok.kind != end {
		switch {
		case closer == ";" && r.tok.is(argumentsEnd):
			return list
		case r.accept(") ] }"):
			if closer != "" {
				return list
			}
		case r.accept(", ;"): // skip the separator
		case r.tok.kind != symbol && r.ahead.kind == symbol && r.labels(closer):
			key := r.take().text
			r.take()
			if list.named == nil {
				list.named = map[string]value{}
			}
			list.named[key] = r.item(closer)
		default:
			list.items = append(list.items, r.item(closer))
		}
	}
	return list
}

const argumentsEnd = "; ) ] } or and if unless for foreach do || &&"

// labels reports whether the current token is the name of an argument or field.
func (r *reader) labels(closer string) bool {
	switch r.language {
	case Python:
		return closer == ")" && r.ahead.text == "="
	case JavaScript:
		return closer == "}" && r.ahead.text == ":"
	}
	return closer != "" && r.ahead.is(": =>")
}

// item reads up to a separator. Its value is known only if it is one expression.
func (r *reader) item(closer string) value {
	v := r.expression()
	for !r.atSeparator() && (closer != ";" || !r.tok.is(argumentsEnd)) {
		v = derived(v, r.expression())
	}
	return v
}

func (r *reader) atSeparator() bool { return r.tok.kind == end || r.tok.is(", ; ) ] }") }

// expression reads operands and the operators that build strings and paths.
func (r *reader) expression() value {
	r.depth++
	defer func() { r.depth-- }()
	v := r.operand()
	for {
		r.budget -= len(v.text) / 16
		switch {
		case r.budget < 0 && r.tok.is("+ . / %"):
			return computed()
		case r.accept("+"), r.language == Perl && r.accept("."), r.joinsWithoutOperator():
			v = add(v, r.operand())
		case r.accept("/"):
			v = joinPath(true, v, r.operand())
		case r.accept("%"):
			args := r.operand()
			if args.items == nil {
				args.items = []value{args}
			}
			v = fill(v.text, "%s", args.items)
		case r.tok.is("as") && r.ahead.kind == name:
			r.take()
			r.names[r.take().text] = v
		default:
			return v
		}
	}
}

// joinsWithoutOperator reports whether the current token continues the string before it.
func (r *reader) joinsWithoutOperator() bool {
	if r.prev.kind != quoted {
		return false
	}
	return r.tok.kind == quoted || r.language == Awk && r.tok.kind == name
}

func add(a, b value) value {
	if a.items == nil || a.oneOf || len(a.items)+len(b.items) > 256 {
		return concat(a.text, b.text)
	}
	if b.items == nil {
		b.items = []value{b}
	}
	return value{text: unknown, items: append(append([]value{}, a.items...), b.items...)}
}

func (r *reader) operand() value {
	for r.tok.is("await new const let var my our return") {
		r.take()
	}
	if r.atSeparator() {
		return computed()
	}
	previous, t := r.prev, r.take()
	v := computed()
	switch {
	case r.depth > maxDepth:
		return v
	case t.kind == quoted:
		v = r.literal(t)
	case t.kind == command:
		r.add(Runs, r.literal(t), "backticks")
	case t.kind == words:
		for word := range strings.FieldsSeq(t.text) {
			v.items = append(v.items, value{text: word})
		}
	case t.kind == name && (r.declaration(t) || r.assignment(previous, t)):
		return v
	case t.kind == name:
		v = r.lookup(t.text)
	case t.is("("):
		v = only(r.sequence(")"))
	case t.is("["):
		v = r.sequence("]")
	case t.is("{"):
		return value{text: unknown, named: r.sequence("}").named}
	case t.is(".") && r.language != Perl && r.tok.kind == name: // a chain that goes on from the line above
		v.ref = "." + r.take().text
	default:
		return v
	}
	return r.suffixes(v)
}

func (r *reader) lookup(name string) value {
	v, ok := r.names[name]
	if !ok {
		return value{text: unknown, ref: name}
	}
	r.budget -= len(v.text) + len(v.items)
	for i := 0; i < len(v.items) && r.budget >= 0; i++ {
		r.budget -= len(v.items[i].text) + len(v.items[i].items)
	}
	if r.budget < 0 {
		return value{text: unknown, ref: v.ref}
	}
	return v
}

// suffixes reads the members, calls and indexes that follow an operand.
func (r *reader) suffixes(v value) value {
	receiver := computed()
	scripting := r.language == Perl || r.language == Ruby
	for {
		switch {
		case r.ahead.kind == name && r.atMemberOperator():
			r.take()
			receiver, v = v, member(v, r.take().text)
		case r.accept("("):
			v = r.call(v.ref, receiver, r.sequence(")"))
		case scripting && r.prev.kind == name && r.takesBareArguments(v.ref):
			v = r.call(v.ref, receiver, r.sequence(";"))
		case r.accept("["):
			v = index(v, r.sequence("]"))
		case v.ref == "$ENV" && r.accept("{"):
			v = index(v, r.sequence("}"))
		default:
			if v.text == temporary && r.language == Ruby {
				r.blockParameter(v)
			}
			return v
		}
	}
}

// atMemberOperator reports whether the current token selects a member, as the dot in a.b does.
func (r *reader) atMemberOperator() bool {
	switch {
	case r.tok.is("->"):
		return r.language == Perl || r.language == Ruby
	case r.tok.is("."):
		return r.language != Perl
	}
	return r.tok.is(":: ?.")
}

// blockParameter gives v to the x of a block that starts "do |x|" or "{ |x|".
func (r *reader) blockParameter(v value) {
	if r.tok.is("do {") && r.ahead.is("|") {
		l := r.lexer
		r.names[l.next().text] = v
	}
}

// assignment reads the rest of a statement that gives a value to target.
func (r *reader) assignment(previous, target token) bool {
	old, bound := r.names[target.text]
	switch {
	case r.accept("+= .="):
		r.names[target.text] = add(r.lookup(target.text), r.expression())
	case r.tok.is("=>") && r.language == JavaScript:
		r.names[target.text] = computed()
	case r.accept("="):
		v := r.expression()
		hasMore := !r.atSeparator() && !r.tok.is("do { or")
		unpacks := previous.is(",") && r.language == Python
		if hasMore || unpacks {
			v = derived(v)
		}
		// If a branch gives the variable another value, we cannot tell which one it ends up with.
		onBranch := target.indented || previous.is(": { ) else")
		changes := bound && old.text != v.text && old.text != unknown
		if onBranch && changes && !strings.HasPrefix(v.text, temporary) {
			v = computed()
		}
		r.names[target.text] = v
	default:
		return false
	}
	return true
}

// declaration reads a construct that binds names, if keyword starts one.
func (r *reader) declaration(keyword token) bool {
	switch {
	case keyword.is("def function sub lambda"):
		for !r.tok.is("; ) { :") && r.tok.kind != end {
			if t := r.take(); t.kind == name {
				r.names[t.text] = computed()
			}
		}
		r.accept(")")
	case keyword.is("for") && r.language == Python:
		r.loop()
	case r.tok.is("of") && r.language == JavaScript:
		r.take()
		r.names[keyword.text] = element(r.expression())
	case keyword.is("from") && r.language == Python:
		r.imports()
	default:
		return false
	}
	return true
}

func (r *reader) loop() {
	var variables []string
	for ; !r.tok.is("in ;") && r.tok.kind != end; r.take() {
		if r.tok.kind == name {
			variables = append(variables, r.tok.text)
		}
	}
	v := computed()
	if r.accept("in") {
		v = element(r.expression())
	}
	if len(variables) > 1 {
		v = derived(v)
	}
	for _, variable := range variables {
		r.names[variable] = v
	}
}

// element returns the value of the variable of a loop over list.
func element(list value) value {
	if len(list.items) == 0 {
		return derived(list)
	}
	return value{text: derived(list.items[0]).text, items: list.items, oneOf: true}
}

// imports reads what follows "from" in "from os import remove as rm, system".
func (r *reader) imports() {
	if !r.ahead.is("import .") {
		return
	}
	module := r.take().text
	for r.accept(".") {
		module = member(value{ref: module}, r.take().text).ref
	}
	for r.accept("import ( ,") {
		if r.tok.kind != name {
			continue
		}
		alias := r.take().text
		v := member(value{ref: module}, alias)
		if r.accept("as") {
			alias = r.take().text
		}
		r.names[alias] = v
	}
}
