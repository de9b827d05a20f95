// Package change works out what a file tool would do: which files it touches and, if the call alone
// determines it, what they would contain afterwards.
//
// Tools fall back on fuzzy matching when text is not found as given. A result
// is reported as known only where the match is exact and unambiguous.
package change

import (
	"strings"

	"github.com/hookharness/harness/hooks"
)

// Result is the type of hooks.FileOp.Result.
type Result = func(old string) (string, bool)

// maxResult keeps a short call from multiplying a file beyond memory.
const maxResult = 2 * hooks.MaxEvent

// Content is the result of writing a whole file.
func Content(text string) Result {
	return func(string) (string, bool) { return text, true }
}

// Replace is the result of replacing the only occurrence of a text, or all of them. An empty text
// matches only an empty file.
func Replace(from, to string, all bool) Result {
	return func(old string) (string, bool) {
		if from == "" && old == "" {
			return to, true
		}
		n := strings.Count(old, from)
		isFound := from != "" && n > 0
		isAmbiguous := n > 1 && !all
		size := len(old) + n*(len(to)-len(from))
		if !isFound || isAmbiguous || size > maxResult {
			return "", false
		}
		return strings.ReplaceAll(old, from, to), true
	}
}

// Chain is the result of several changes in turn.
func Chain(steps ...Result) Result {
	return func(text string) (string, bool) {
		for _, step := range steps {
			next, known := step(text)
			if !known {
				return "", false
			}
			text = next
		}
		return text, true
	}
}

// Read returns the operation that reads a file. Like Delete and Write, it returns none if the path is "".
func Read(path string) []hooks.FileOp { return only(hooks.FileOp{Action: hooks.Read, Path: path}) }

// Delete returns the operation that deletes a file.
func Delete(path string) []hooks.FileOp { return only(hooks.FileOp{Action: hooks.Delete, Path: path}) }

// Write returns the operation that changes a file.
func Write(path string, result Result) []hooks.FileOp {
	return only(hooks.FileOp{Action: hooks.Write, Path: path, Result: result})
}

// Move returns the operations that change a file and move it. If to is "", the file is only changed.
func Move(from, to string, result Result) []hooks.FileOp {
	if to == "" || to == from {
		return Write(from, result)
	}
	return append(Delete(from), hooks.FileOp{Action: hooks.Write, Path: to, From: from, Result: result})
}

func only(op hooks.FileOp) []hooks.FileOp {
	if op.Path == "" {
		return nil
	}
	return []hooks.FileOp{op}
}

// splitLines cuts text into lines, and returns the function that joins lines
// with the same final newline. It reports false for text with a carriage
// return, which each tool treats in its own way.
func splitLines(text string) (lines []string, join func([]string) string, ok bool) {
	body, ended := strings.CutSuffix(text, "\n")
	if text != "" {
		lines = strings.Split(body, "\n")
	}
	join = func(lines []string) string {
		if len(lines) > 0 && (ended || text == "") {
			return strings.Join(lines, "\n") + "\n"
		}
		return strings.Join(lines, "\n")
	}
	return lines, join, !strings.Contains(text, "\r")
}
