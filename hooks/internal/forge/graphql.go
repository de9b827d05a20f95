package forge

import (
	"regexp"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// maxTokens bounds the memory that a document takes. The parser has its own
// bound on nesting, [parser.MaxNestingDepth].
const maxTokens = 50_000

// MutationFields returns the real names of the top-level fields of every
// mutation in a GraphQL document, also those behind aliases and fragments. It
// reports false if the text is not a document with an operation, or is too
// large or too deep.
//
// The text may come from a command line: a part that the shell fills in is
// taken for a value, and where no value can stand it makes the text unreadable.
func MutationFields(text string) (names []string, ok bool) {
	document, err := parse(text)
	if err != nil {
		document, err = parse(withPlainValues(text))
	}
	if err != nil || len(document.Operations) == 0 {
		return nil, false
	}

	fragments := map[string]ast.SelectionSet{}
	for _, fragment := range document.Fragments {
		fragments[fragment.Name] = append(fragments[fragment.Name], fragment.SelectionSet...)
	}
	var pending ast.SelectionSet
	for _, operation := range document.Operations {
		if operation.Operation == ast.Mutation {
			pending = append(pending, operation.SelectionSet...)
		}
	}
	for i := 0; i < len(pending); i++ {
		switch selection := pending[i].(type) {
		case *ast.Field:
			if selection.Name != "__typename" {
				names = append(names, selection.Name)
			}
		case *ast.InlineFragment:
			pending = append(pending, selection.SelectionSet...)
		case *ast.FragmentSpread:
			fields, defined := fragments[selection.Name]
			if !defined {
				return nil, false
			}
			pending = append(pending, fields...)
			fragments[selection.Name] = nil // so that a cycle ends
		}
	}
	return names, true
}

func parse(text string) (*ast.QueryDocument, error) {
	return parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxTokens)
}

// withPlainValues replaces the values that the parser refuses though a server
// may not. A part that the shell fills in becomes a number. A string is
// emptied, since it may hold such a part, or a line break.
func withPlainValues(text string) string {
	const (
		comment      = `#[^\n\r]*`
		blockString  = `"""(?:\\"""|.)*?"""`
		plainString  = `"(?:\\.|[^"\\])*"`
		substitution = `\$\((?:[^()]|\([^()]*\))*\)|` + "`[^`]*`"
		parameter    = `\$\{[^}]*\}|\$[0-9]`
	)
	parts := regexp.MustCompile("(?s)" + comment + "|" + blockString + "|" + plainString + "|" +
		substitution + "|" + parameter)
	return parts.ReplaceAllStringFunc(text, func(part string) string {
		switch part[0] {
		case '#':
			return ""
		case '"':
			return ` "" `
		}
		return " 0 "
	})
}
