package bundle

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/process"
)

// rootMark replaces ${CLAUDE_PLUGIN_ROOT} in a word.
const rootMark = "\x00"

// programs is what a plugin's command line starts.
type programs struct {
	// needed lists the programs that must be on the machine.
	needed []string
	// own lists the plugin's files that are run as programs.
	own []file
}

// programsOf reads a command line. A program that the line first looks for, or
// has a fallback for, is not needed.
func (b *Bundle) programsOf(commandLine string) programs {
	var found programs
	parsed, err := syntax.NewParser().Parse(strings.NewReader(commandLine), "")
	if err != nil {
		return found
	}
	var optional []string
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt && !isBuiltinCall(node.Y) {
				optional = append(optional, firstWord(node.X), firstWord(node.Y))
			}
		case *syntax.FuncDecl:
			optional = append(optional, node.Name.Value)
		case *syntax.CallExpr:
			words := wordsOf(node)
			if len(words) > 1 && slices.Contains([]string{"command", "which", "type", "hash"}, words[0]) {
				optional = append(optional, words...)
			}
			b.addProgram(&found, words)
		}
		return true
	})
	found.needed = slices.DeleteFunc(found.needed, func(name string) bool { return slices.Contains(optional, name) })
	return found
}

func (b *Bundle) addProgram(found *programs, words []string) {
	isPrefix := func(word string) bool { return word == "exec" || word == "env" || strings.Contains(word, "=") }
	for len(words) > 0 && isPrefix(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 || isShellBuiltin(words[0]) {
		return
	}
	program := words[0]
	if rel, inPlugin := strings.CutPrefix(program, rootMark+"/"); inPlugin {
		script, ok := b.lookUp(path.Clean(rel))
		if !ok {
			return // it may be made at run time
		}
		found.own = append(found.own, script)
		program = process.Needs(b.copyOf(script, "").head())
	}
	isRelative := strings.Contains(program, "/") && !path.IsAbs(program)
	isLiteral := program != "" && program[0] != '-' && !strings.ContainsAny(program, "$~"+rootMark)
	if isLiteral && !isRelative {
		found.needed = append(found.needed, program)
	}
}

func isShellBuiltin(name string) bool {
	const builtins = ": . [ break cd command continue echo eval exit export false hash kill printf pwd read " +
		"return set shift source test trap true type ulimit umask unset wait"
	return slices.Contains(strings.Fields(builtins), name)
}

func isBuiltinCall(stmt *syntax.Stmt) bool { return isShellBuiltin(firstWord(stmt)) }

func firstWord(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return wordsOf(call)[0]
	}
	return ""
}

func wordsOf(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = textOf(word.Parts)
	}
	return words
}

// textOf joins the parts of a word, with rootMark for the plugin's folder and "$" for all that is unknown.
func textOf(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(strings.ReplaceAll(part.Value, "${CLAUDE_PLUGIN_ROOT}", rootMark))
		case *syntax.DblQuoted:
			text.WriteString(textOf(part.Parts))
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "CLAUDE_PLUGIN_ROOT" {
				text.WriteString(rootMark)
			} else {
				text.WriteByte('$')
			}
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}
