package forge

// maxNesting bounds the recursion of the parser.
const maxNesting = 100

// selection is the top level of an operation or a fragment. What an inline
// fragment holds is on the level of that fragment.
type selection struct {
	fields, spreads []string
}

// parser reads an executable GraphQL document. After a fault it sees only the
// end of the text.
type parser struct {
	lexer
	token  string
	failed bool

	operations int
	mutated    selection
	fragments  map[string]*selection
}

// mutations returns the real names of the top-level fields of every mutation
// in a document, also those behind aliases and fragments. It reports false if
// the text is not a document with an operation.
func mutations(document string) (names []string, ok bool) {
	p := parser{lexer: lexer{document}, fragments: map[string]*selection{}}
	for p.advance(); p.token != endToken; {
		p.definition()
	}
	if p.failed || p.operations == 0 {
		return nil, false
	}
	names, pending := p.mutated.fields, p.mutated.spreads
	for i := 0; i < len(pending); i++ {
		fragment, defined := p.fragments[pending[i]]
		if !defined {
			return nil, false
		}
		names, pending = append(names, fragment.fields...), append(pending, fragment.spreads...)
		*fragment = selection{} // so that a cycle ends
	}
	return names, true
}

func (p *parser) advance() {
	if p.token = p.next(); p.token == invalidToken {
		p.fail()
	}
}

func (p *parser) fail() { p.failed, p.token, p.rest = true, endToken, "" }

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail()
	}
}

func (p *parser) name() string {
	name := p.token
	if !isName(name) {
		p.fail()
	}
	p.advance()
	return name
}

func (p *parser) definition() {
	var into *selection
	switch {
	case p.accept("fragment"):
		name := p.name()
		if p.fragments[name] == nil {
			p.fragments[name] = &selection{}
		}
		into = p.fragments[name]
		p.expect("on")
	case p.accept("mutation"):
		into = &p.mutated
		p.operations++
	case p.token == "{", p.accept("query"), p.accept("subscription"):
		p.operations++
	default:
		p.fail()
	}
	if isName(p.token) {
		p.advance()
	}
	p.skipArguments()
	p.selectionSet(into, 0)
}

// selectionSet reads { ... }, and notes its top level in into, if that is not nil.
func (p *parser) selectionSet(into *selection, depth int) {
	if depth > maxNesting {
		p.fail()
	}
	p.expect("{")
	for !p.failed {
		if p.accept("...") {
			p.fragment(into, depth)
		} else {
			p.field(into, depth)
		}
		if p.accept("}") {
			return
		}
	}
}

func (p *parser) field(into *selection, depth int) {
	name := p.name()
	if p.accept(":") {
		name = p.name()
	}
	if into != nil && name != "__typename" {
		into.fields = append(into.fields, name)
	}
	p.skipArguments()
	if p.token == "{" {
		p.selectionSet(nil, depth+1)
	}
}

// fragment reads what follows "...": a fragment's name, or an inline fragment.
func (p *parser) fragment(into *selection, depth int) {
	if p.accept("on") {
		p.name()
	} else if isName(p.token) {
		if name := p.name(); into != nil {
			into.spreads = append(into.spreads, name)
		}
		p.skipArguments()
		return
	}
	p.skipArguments()
	p.selectionSet(into, depth+1)
}

// skipArguments steps over any arguments, variable definitions and directives.
func (p *parser) skipArguments() {
	for open := 0; ; {
		switch {
		case p.accept("("):
			open++
		case open == 0 && p.accept("@"):
			p.name()
		case open == 0:
			return
		case p.accept(")"):
			open--
		case p.token == endToken:
			p.fail()
			return
		default:
			p.advance()
		}
	}
}
