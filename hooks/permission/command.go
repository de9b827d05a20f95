package permission

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// TakesCommand reports whether the specifier may match one of the simple
// commands of a line. What cannot be known from the line's text matches anything.
func (r Rule) TakesCommand(script *shell.Script) bool {
	if script.Err != nil {
		return true
	}
	patterns := r.commandGlobs()
	for _, inv := range script.Invocations {
		if inv.Parent != nil || inv.Bare() {
			continue // Claude Code does not look into sh -c and the like
		}
		asWritten, unwrapped := Glob(inv.Source), wordsOf(inv)
		if slices.ContainsFunc(patterns, asWritten.Overlaps) || slices.ContainsFunc(patterns, unwrapped.Overlaps) {
			return true
		}
	}
	return false
}

// commandGlobs returns the globs of which a command must match one.
func (r Rule) commandGlobs() []Glob {
	specifier := strings.TrimSpace(r.Specifier)
	if prefix, legacy := strings.CutSuffix(specifier, ":*"); legacy {
		return []Glob{Glob(prefix), append(Glob(prefix+" "), Any)}
	}
	glob := parseEscaped(specifier)
	endsInArguments := strings.HasSuffix(specifier, " *") && slices.Index(glob, Any) == len(glob)-1
	if endsInArguments {
		return []Glob{glob, glob[:len(glob)-2]}
	}
	return []Glob{glob}
}

// parseEscaped is ParseGlob for a pattern in which a backslash makes a star, a
// parenthesis or a backslash literal.
func parseEscaped(pattern string) Glob {
	var glob Glob
	runes := []rune(pattern)
	for i := 0; i < len(runes); i++ {
		switch {
		case runes[i] == '\\' && i+1 < len(runes) && strings.ContainsRune(`*()\`, runes[i+1]):
			i++
			glob = append(glob, runes[i])
		case runes[i] == '*':
			glob = append(glob, Any)
		default:
			glob = append(glob, runes[i])
		}
	}
	return glob
}

// wordsOf returns a command as a glob, without its wrappers, redirections and quotes.
func wordsOf(inv *shell.Invocation) Glob {
	var glob Glob
	for i, word := range append([]shell.Word{inv.Name}, inv.Args...) {
		if i > 0 {
			glob = append(glob, ' ')
		}
		if word.Known {
			glob = append(glob, Glob(word.Text)...)
			continue
		}
		// Only the start of the word is sure: "$DIR"/build has none, and logs/$NAME has logs/.
		sure := max(0, strings.IndexAny(word.Text, "$`{<>~"))
		glob = append(append(glob, Glob(word.Text[:sure])...), Any)
	}
	return glob
}
