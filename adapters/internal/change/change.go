// Package change works out what a file tool would do: which files it touches
// and, where the call alone tells, what they would hold afterwards.
//
// Tools fall back on fuzzy matching when text is not found as given. A result
// is reported as known only where the match is exact and has one reading.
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

// Replace is the result of replacing the one occurrence of a text, or all of
// them. An empty text stands for an empty file.
func Replace(from, to string, all bool) Result {
	return func(old string) (string, bool) {
		if from == "" && old == "" {
			return to, true
		}
		n := strings.Count(old, from)
		if from == "" || n == 0 || n > 1 && !all || len(old)+n*(len(to)-len(from)) > maxResult {
			return "", false
		}
		return strings.ReplaceAll(old, from, to), true
	}
}

// Chain is the result of several changes in turn.
func Chain(steps ...Result) Result {
	return func(text string) (string, bool) {
		for _, step := range steps {
			var known bool
			if text, known = step(text); !known {
				return "", false
			}
		}
		return text, true
	}
}

// Read lists the reading of a file. Like the others, it takes "" for no file.
func Read(path string) []hooks.FileOp { return only(hooks.FileOp{Action: hooks.Read, Path: path}) }

// Delete lists the deletion of a file.
func Delete(path string) []hooks.FileOp { return only(hooks.FileOp{Action: hooks.Delete, Path: path}) }

// Write lists a change of a file.
func Write(path string, result Result) []hooks.FileOp {
	return only(hooks.FileOp{Action: hooks.Write, Path: path, Result: result})
}

// Move lists a change of a file that ends up at another path, unless that is "".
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
	return lines, func(lines []string) string {
		if len(lines) > 0 && (ended || text == "") {
			return strings.Join(lines, "\n") + "\n"
		}
		return strings.Join(lines, "\n")
	}, !strings.Contains(text, "\r")
}
