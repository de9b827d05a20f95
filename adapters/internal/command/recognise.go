package command

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks"
)

// IsOurs reports whether a command has a form that Line, OrPrint, OrExit or OrCat returns, for any
// root and with any quoting. A command that the user has extended counts as theirs.
func (h Hook) IsOurs(command string) bool {
	if !strings.Contains(command, "dispatch") {
		return false
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	stmt := file.Stmts[0]
	or, isBinary := stmt.Cmd.(*syntax.BinaryCmd)
	hasAlternative := isBinary && or.Op == syntax.OrStmt && !stmt.Background
	if hasAlternative && isFallback(words(or.Y)) {
		stmt = or.X
	}
	w := words(stmt)
	if len(w) != 3 {
		return false
	}
	_, isCopy := hooks.RootOfCopy(w[0])
	return isCopy && w[1] == "dispatch" && w[2] == h.Frontend
}

func isFallback(w []string) bool {
	if len(w) == 2 {
		return w[0] == "exit" || w[0] == "cat"
	}
	return len(w) == 3 && w[0] == "printf"
}

// words returns the words of a plain command, and nil for anything else.
func words(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background {
		return nil
	}
	if len(stmt.Redirs) > 0 || len(call.Assigns) > 0 {
		return nil
	}
	texts := make([]string, len(call.Args))
	for i, word := range call.Args {
		texts[i] = unquoted(word.Parts)
	}
	return texts
}

// unquoted joins the parts of a word, with "$" for each expansion.
func unquoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquoted(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}
