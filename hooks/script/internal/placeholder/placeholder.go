// Package placeholder fills in the folders that a plugin's command line names,
// such as ${CLAUDE_PLUGIN_ROOT}.
//
// Claude Code replaces the text, so plugins write a placeholder bare, in double
// quotes and in single quotes. That breaks on a path with a space or a quote in it.
package placeholder

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Values maps the name of each placeholder to what it stands for.
type Values map[string]string

// InText fills in a text that no shell reads. A value is not searched for placeholders.
func (v Values) InText(text string) string {
	return v.replace(text, func(name string) string { return v[name] })
}

// InShell returns a command line in which each placeholder gives its value as
// plain text. The line must run with the values exported under their names.
func (v Values) InShell(line string) string {
	needsQuotes := func(value string) bool { return shell.Quote(value) != value }
	if !slices.ContainsFunc(slices.Collect(maps.Values(v)), needsQuotes) {
		return v.InText(line)
	}
	return v.asVariables(line)
}

func (v Values) replace(text string, with func(name string) string) string {
	var pairs []string
	for name := range v {
		pairs = append(pairs, "${"+name+"}", with(name))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// asVariables turns each placeholder into a quoted use of its variable.
func (v Values) asVariables(line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return line // the shell will say what is wrong with it
	}
	r := rewriter{values: v, line: line, settled: map[*syntax.Word]bool{}}
	syntax.Walk(file, r.visit)
	slices.SortFunc(r.edits, func(a, b edit) int { return b.from - a.from })
	for _, e := range r.edits {
		line = line[:e.from] + e.text + line[e.to:]
	}
	return line
}

// edit replaces a range of bytes.
type edit struct {
	from, to int
	text     string
}

type rewriter struct {
	values Values
	line   string
	edits  []edit
	// settled holds the words that are not to be rewritten as ordinary ones.
	settled map[*syntax.Word]bool
}

func (r *rewriter) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		for _, word := range codeWords(node.Args) {
			r.rewriteCode(word)
		}
	case *syntax.Redirect:
		r.rewriteHeredoc(node)
	case *syntax.Word:
		if !r.settled[node] {
			r.rewriteWord(node)
		}
	}
	return true
}

func (r *rewriter) source(node syntax.Node) string {
	return r.line[node.Pos().Offset():node.End().Offset()]
}

func (r *rewriter) put(node syntax.Node, text string) {
	r.edits = append(r.edits, edit{int(node.Pos().Offset()), int(node.End().Offset()), text})
}

func (r *rewriter) rewriteWord(word *syntax.Word) {
	for _, part := range word.Parts {
		if r.isVariable(part) {
			r.put(part, `"`+r.source(part)+`"`)
		} else if quoted, ok := part.(*syntax.SglQuoted); ok && !quoted.Dollar {
			r.put(part, r.values.replace(r.source(part), func(name string) string { return `'"${` + name + `}"'` }))
		}
	}
}

// isVariable reports whether a part is $NAME or ${NAME} for one of the values.
func (r *rewriter) isVariable(part syntax.WordPart) bool {
	param, ok := part.(*syntax.ParamExp)
	if !ok || param.Param == nil {
		return false
	}
	name := param.Param.Value
	_, known := r.values[name]
	return known && (param.Short || r.source(part) == "${"+name+"}")
}

// rewriteHeredoc leaves a body to the shell, unless a quoted delimiter keeps
// the shell from expanding it. Then a value of one line can be put in as it is.
func (r *rewriter) rewriteHeredoc(redirect *syntax.Redirect) {
	if redirect.Hdoc == nil {
		return
	}
	r.settled[redirect.Hdoc] = true
	if !strings.ContainsAny(r.source(redirect.Word), `'"\`) {
		return
	}
	r.put(redirect.Hdoc, r.values.replace(r.source(redirect.Hdoc), func(name string) string {
		return strings.ReplaceAll(r.values[name], "\n", " ")
	}))
}

// codeWords returns the arguments that a shell will read as a command line again.
func codeWords(args []*syntax.Word) []*syntax.Word {
	if len(args) > 0 && args[0].Lit() == "eval" {
		return args[1:]
	}
	inShell := false
	for i, word := range args {
		text := word.Lit()
		isShortOption := strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--")
		isCodeOption := isShortOption && strings.Contains(text, "c")
		switch {
		case list.Has("sh bash dash ksh zsh", path.Base(text)):
			inShell = true
		case inShell && isCodeOption && i+1 < len(args):
			return args[i+1 : i+2]
		case text == "" || strings.Contains(text, "/"):
			inShell = false // a script, whose own options follow
		}
	}
	return nil
}

// rewriteCode leaves the placeholders in a nested command line to the shell that reads it.
func (r *rewriter) rewriteCode(word *syntax.Word) {
	code, ok := r.text(word.Parts, false)
	if ok {
		r.settled[word] = true
		r.put(word, shell.Quote(r.values.asVariables(code)))
	}
}

// text takes the quotes off a word. It reports false if anything but a placeholder is expanded in it.
func (r *rewriter) text(parts []syntax.WordPart, inQuotes bool) (string, bool) {
	var all strings.Builder
	for _, part := range parts {
		piece, ok := r.source(part), r.isVariable(part)
		switch part := part.(type) {
		case *syntax.Lit:
			piece, ok = unescape(part.Value, inQuotes), true
		case *syntax.SglQuoted:
			piece, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			piece, ok = r.text(part.Parts, true)
		}
		if !ok {
			return "", false
		}
		all.WriteString(piece)
	}
	return all.String(), true
}

func unescape(text string, inQuotes bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		escapes := text[i] == '\\' && i+1 < len(text)
		if escapes && (!inQuotes || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
