package change

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// Hashline lists what a text of "[path#TAG]" sections does. Resolve is given
// each header whole, and the target of each move.
func Hashline(text string, resolve Resolve) []hooks.FileOp {
	var ops []hooks.FileOp
	for header, body := range sections(text, isHashlineHeader) {
		if path := resolve(header); removes(body) {
			ops = append(ops, Delete(path)...)
		} else {
			ops = append(ops, Move(path, resolve(unquote(directive(body, "MV "))), lineEdits(body))...)
		}
	}
	return ops
}

// IsHashline reports whether a text starts as that format does, inside a patch's envelope or not.
func IsHashline(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line != "*** Begin Patch" {
			return isHashlineHeader(line)
		}
	}
	return false
}

func isHashlineHeader(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
}

func removes(body string) bool {
	if !strings.Contains(body, "REM") {
		return false
	}
	for line := range strings.Lines(body) {
		if strings.TrimSpace(line) == "REM" {
			return true
		}
	}
	return false
}

func unquote(s string) string {
	startsWithQuote := strings.HasPrefix(s, `"`) || strings.HasPrefix(s, "'")
	if startsWithQuote && len(s) > 1 && s[0] == s[len(s)-1] {
		return s[1 : len(s)-1]
	}
	return s
}

// splice replaces the original lines [from, to), counted from 0.
type splice struct {
	from, to int
	lines    []string
}

func lineEdits(body string) Result {
	return func(old string) (string, bool) {
		lines, join, plain := splitLines(old)
		splices, readable := parseSplices(body, len(lines))
		if !plain || !readable {
			return "", false
		}
		slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
		var done []string
		at := 0
		for _, s := range splices {
			if s.from < at || s.to < s.from || s.to > len(lines) {
				return "", false
			}
			done = append(done, lines[at:s.from]...)
			done = append(done, s.lines...)
			at = s.to
		}
		return join(append(done, lines[at:]...)), true
	}
}

// parseSplices reads the edits of one section. It reports false for an edit whose result the file's
// text does not determine: one that names a syntax block, or pastes from a register.
func parseSplices(body string, count int) ([]splice, bool) {
	var splices []splice
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		verb, position, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case strings.HasPrefix(line, "+") && len(splices) > 0:
			last := &splices[len(splices)-1]
			last.lines = append(last.lines, line[1:])
		case verb == "PUT" && strings.HasSuffix(position, ":"), verb == "CUT":
			s, ok := parsePosition(strings.TrimSuffix(position, ":"), count)
			if !ok {
				return nil, false
			}
			splices = append(splices, s)
		case verb != "" && verb != "MV" && verb != "***":
			return nil, false
		}
	}
	return splices, true
}

func parsePosition(position string, count int) (splice, bool) {
	if position == ">$" {
		return splice{from: count, to: count}, true
	}
	if first, last, ok := strings.Cut(position, ".="); ok {
		from, badFrom := strconv.Atoi(first)
		to, badTo := strconv.Atoi(last)
		return splice{from: from - 1, to: to}, badFrom == nil && badTo == nil && from <= to
	}
	n, err := strconv.Atoi(strings.TrimLeft(position, "<>"))
	if strings.HasPrefix(position, "<") {
		return splice{from: n - 1, to: n - 1}, err == nil
	}
	return splice{from: n, to: n}, err == nil && strings.HasPrefix(position, ">")
}
