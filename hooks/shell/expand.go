package shell

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/shell/internal/escape"
)

// quoting says how a part of a word is read.
type quoting int

const (
	unquoted quoting = iota
	unsplit          // unquoted, where the shell neither splits nor globs
	inQuotes
	inHeredoc
	verbatim
)

// words expands the words of a command into its arguments.
func (w *walker) words(nodes []*syntax.Word) []Word {
	words := make([]Word, 0, len(nodes))
	for _, node := range nodes {
		w.spend(pieceCost)
		if text, ok := plainText(node); ok && len(w.holes) == 0 {
			w.spend(len(text))
			words = append(words, Literal(text))
			continue
		}
		source := w.source(node)
		for _, parts := range w.braces(node) {
			words = w.split(words, w.parts(nil, parts, unquoted), source, w.separators)
		}
	}
	return words
}

// plainText returns the text of a word in which the shell has nothing to expand.
func plainText(node *syntax.Word) (text string, ok bool) {
	lit, ok := node.Parts[0].(*syntax.Lit)
	if !ok || len(node.Parts) > 1 || strings.ContainsAny(lit.Value, `\~{*?[(`) {
		return "", false
	}
	return lit.Value, true
}

// whole expands a word that stays one word.
func (w *walker) whole(node *syntax.Word) Word {
	return w.finish(flatten(w.parts(nil, node.Parts, unsplit)), w.source(node))
}

// assigned expands the value of an assignment, which may be absent.
func (w *walker) assigned(node *syntax.Word) Word {
	if node == nil {
		return Literal("")
	}
	word := w.whole(node)
	for i := range word.pieces {
		word.pieces[i].flags &^= workDir
	}
	return word
}

func (w *walker) finish(pieces []piece, source string) Word {
	for _, p := range pieces {
		w.spend(pieceCost + len(p.text) + 16*len(p.vars))
	}
	return newWord(pieces, source)
}

// flatten joins the elements of an array with spaces.
func flatten(pieces []piece) []piece {
	for i, p := range pieces {
		if p.is(boundary) {
			pieces[i] = piece{text: " "}
		}
	}
	return pieces
}

func (w *walker) separators() string {
	if v, ok := w.find(w.vars, "IFS"); ok && len(v.elems) == 1 {
		if ifs := w.finish(v.elems[0], ""); ifs.Known && len(ifs.Text) < 16 {
			return ifs.Text
		}
	}
	return blanks()
}

func blanks() string { return " \t\n" }

// split appends the fields that pieces fall into.
func (w *walker) split(words []Word, pieces []piece, source string, separators func() string) []Word {
	var field []piece
	end := func() {
		if len(field) > 0 {
			words = append(words, w.finish(field, source))
		}
		field = nil
	}
	for _, p := range pieces {
		splitting := p.is(splits) && !p.is(unknown)
		p.flags &^= splits
		switch {
		case p.is(boundary):
			end()
			continue
		case !splitting:
			field = append(field, p)
			continue
		}
		for rest, chars := p.text, separators(); rest != ""; {
			i := strings.IndexAny(rest, chars)
			if i < 0 {
				i = len(rest)
			}
			if i > 0 {
				p.text = rest[:i]
				field = append(field, p)
			}
			if i < len(rest) {
				end()
			}
			w.spend(stepCost)
			rest = rest[min(i+1, len(rest)):]
		}
	}
	end()
	return words
}

func (w *walker) parts(out []piece, parts []syntax.WordPart, mode quoting) []piece {
	for i, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok && i == 0 && mode <= unsplit {
			out, part = w.tilde(out, lit, len(parts) == 1)
		}
		out = w.part(out, part, mode)
	}
	return out
}

// tilde expands a leading ~, also after NAME=, and returns what is left.
func (w *walker) tilde(out []piece, lit *syntax.Lit, alone bool) ([]piece, syntax.WordPart) {
	before, after, found := strings.Cut(lit.Value, "~")
	name, assigns := strings.CutSuffix(before, "=")
	user, _, slash := strings.Cut(after, "/")
	startsValue := before == "" || assigns && syntax.ValidName(name)
	isWholeUser := (slash || alone) && !strings.Contains(user, `\`)
	if !found || !startsValue || !isWholeUser {
		return out, lit
	}
	if before != "" {
		out = append(out, piece{text: before})
	}
	switch home := w.home(); {
	case user == "+":
		out = append(out, w.dirs[0].piece("PWD"))
	case user == "-":
		out = append(out, w.previousDirs()[0].piece("OLDPWD"))
	case user == "" && home.Known:
		out = append(out, piece{text: home.Text})
		w.spend(len(home.Text))
	case user != "" && w.env.Home != "" && user == path.Base(w.env.Home):
		out = append(out, piece{text: w.env.Home})
	default:
		out = append(out, piece{text: "~" + user, flags: unknown})
	}
	return out, &syntax.Lit{Value: after[len(user):]}
}

func (w *walker) part(out []piece, part syntax.WordPart, mode quoting) []piece {
	w.spend(pieceCost)
	switch part := part.(type) {
	case *syntax.Lit:
		return w.literal(out, part.Value, mode)
	case *syntax.SglQuoted:
		text := part.Value
		if part.Dollar {
			text, _, _ = strings.Cut(escape.ANSI(text), "\x00")
		}
		return w.fillHoles(out, piece{text: text})
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			return append(out, piece{})
		}
		return w.parts(out, part.Parts, inQuotes)
	case *syntax.ParamExp:
		return w.result(out, w.parameter(part, mode), mode)
	case *syntax.CmdSubst:
		return w.result(out, w.substitute(part), mode)
	case *syntax.ProcSubst:
		commands := w.substitution(part.Stmts, part.Op != syntax.CmdOut)
		p := piece{text: w.source(part), flags: unknown | pipeName}
		if len(commands) > 0 {
			p.from = supplier(commands)
		}
		return append(out, p)
	case *syntax.ExtGlob:
		w.extGlob(part)
		return append(out, piece{text: w.source(part), flags: globs})
	case *syntax.ArithmExp:
		inner := w.nested()
		if part.X != nil {
			inner.visit(part.X)
			w.vars = inner.vars
		}
	}
	return append(out, piece{text: w.source(part), flags: unknown})
}

// extGlob finds the substitutions in a pattern that the parser keeps as text.
func (w *walker) extGlob(glob *syntax.ExtGlob) {
	if text := glob.Pattern.Value; strings.Contains(text, "$(") || strings.Contains(text, "`") {
		inner := w.forked()
		inner.run("<<\x01\n" + text + "\n\x01\n")
	}
}

// result appends the value of an expansion, to be split if it was unquoted.
func (w *walker) result(out, pieces []piece, mode quoting) []piece {
	w.spend(pieceCost * len(pieces))
	for _, p := range pieces {
		if mode == unquoted && !p.is(protected) {
			p.flags |= splits | globs
		}
		p.flags &^= protected
		out = append(out, p)
	}
	return out
}

func (w *walker) literal(out []piece, text string, mode quoting) []piece {
	switch mode {
	case verbatim:
		return w.fillHoles(out, piece{text: text})
	case inHeredoc:
		return w.fillHoles(out, piece{text: escape.Quoted(text, "$`\\")})
	case inQuotes:
		return w.fillHoles(out, piece{text: escape.Quoted(text, "$`\\\"")})
	}
	var f flags
	if mode == unquoted {
		f = globs
	}
	for text != "" {
		w.spend(pieceCost)
		before, after, escaped := strings.Cut(text, `\`)
		if before != "" {
			out = w.fillHoles(out, piece{text: before, flags: f})
		}
		_, n := utf8.DecodeRuneInString(after)
		if n > 0 {
			out = w.fillHoles(out, piece{text: after[:n]})
		} else if escaped {
			out = append(out, piece{text: `\`})
		}
		text = after[n:]
	}
	return out
}

// substitution walks the commands of a substitution and returns them.
func (w *walker) substitution(stmts []*syntax.Stmt, captured bool) []*Invocation {
	inner := w.forked()
	inner.level++
	inner.captured, inner.errexit = captured || w.captured, false
	start := len(w.script.Invocations)
	inner.list(stmts)
	return inner.since(start)
}

// substitute returns the value of $(...).
func (w *walker) substitute(subst *syntax.CmdSubst) []piece {
	commands := w.substitution(subst.Stmts, true)
	p := piece{text: w.source(subst), flags: unknown | mayBeEmpty}
	if len(commands) == 0 {
		return []piece{p}
	}
	p.from = supplier(commands)
	if !slices.ContainsFunc(commands, func(inv *Invocation) bool { return inv.Program != "mktemp" }) {
		p.flags = unknown | temporary
	} else if printsKnownDir(commands, p.from) {
		return []piece{{text: p.from.Dir}}
	}
	if _, simple := subst.Stmts[0].Cmd.(*syntax.CallExpr); simple && len(commands) == 1 {
		if output := w.printed(p.from); output != nil {
			return trimNewlines(slices.Clone(output.parts()))
		}
	}
	return []piece{p}
}

// printsKnownDir recognises $(cd DIR && pwd) where the directory is certain.
func printsKnownDir(commands []*Invocation, last *Invocation) bool {
	isCdThenPwd := len(commands) == 2 && commands[0].Program == "cd" && last.Program == "pwd"
	return isCdThenPwd && len(last.OtherDirs) == 0 && last.Dir != ""
}

func trimNewlines(pieces []piece) []piece {
	for i := len(pieces) - 1; i >= 0 && !pieces[i].is(unknown); i-- {
		pieces[i].text = strings.TrimRight(pieces[i].text, "\n")
		if pieces[i].text != "" || i == 0 {
			break
		}
		pieces = pieces[:i]
	}
	return pieces
}

// When eval or sh -c parses a text a second time, each unknown piece in it is replaced
// by a placeholder, called a hole: one character of Unicode's last private-use plane.
const (
	firstHole = 0x100000
	maxHoles  = 0xfffe
)

func (w *walker) withHoles(word Word) string {
	var b strings.Builder
	for _, p := range word.parts() {
		w.spend(len(p.text) + stepCost)
		if !p.is(unknown) {
			b.WriteString(p.text)
			continue
		}
		if len(w.holes) == maxHoles {
			panic(abort("its expansions are too large"))
		}
		b.WriteRune(rune(firstHole + len(w.holes)))
		w.holes = append(w.holes, p)
	}
	return b.String()
}

// fillHoles appends a known piece, with the pieces that its holes stand for.
func (w *walker) fillHoles(out []piece, p piece) []piece {
	isHole := func(r rune) bool { return r >= firstHole && int(r-firstHole) < len(w.holes) }
	for len(w.holes) > 0 {
		i := strings.IndexFunc(p.text, isHole)
		if i < 0 {
			break
		}
		if i > 0 {
			out = append(out, piece{text: p.text[:i], flags: p.flags})
		}
		r, n := utf8.DecodeRuneInString(p.text[i:])
		out = append(out, w.holes[r-firstHole])
		w.spend(pieceCost + len(w.holes[r-firstHole].text))
		p.text = p.text[i+n:]
		if p.text == "" {
			return out
		}
	}
	return append(out, p)
}
