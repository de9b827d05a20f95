package change

import (
	"iter"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Resolve makes a path in a tool's input absolute. It returns "" if the path is not a file on this machine.
type Resolve func(path string) string

// sections yields each header line of a text with all that follows it up to
// the next. It stops just past the most files that a call may name.
func sections(text string, isHeader func(line string) bool) iter.Seq2[string, string] {
	return func(yield func(header, body string) bool) {
		header, start, at, count := "", 0, 0, 0
		for line := range strings.Lines(text) {
			if isHeader(line) {
				if header != "" && !yield(header, text[start:at]) {
					return
				}
				count++
				if count > payload.MaxItems+1 {
					return
				}
				header, start = strings.TrimSpace(line), at+len(line)
			}
			at += len(line)
		}
		if header != "" {
			yield(header, text[start:])
		}
	}
}

// directive returns what follows prefix on the last line that starts with it.
func directive(body, prefix string) (value string) {
	if !strings.Contains(body, prefix) {
		return ""
	}
	for line := range strings.Lines(body) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), prefix); ok {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}

// Patch lists what a text in the "*** Begin Patch" format does.
func Patch(text string, resolve Resolve) []hooks.FileOp {
	var ops []hooks.FileOp
	for header, body := range sections(text, isPatchHeader) {
		verb, name, _ := strings.Cut(header, ":")
		switch path := resolve(strings.TrimSpace(name)); verb {
		case "*** Add File":
			ops = append(ops, Write(path, added(body))...)
		case "*** Delete File":
			ops = append(ops, Delete(path)...)
		default:
			ops = append(ops, Move(path, resolve(directive(body, "*** Move to:")), Hunks(body))...)
		}
	}
	return ops
}

func isPatchHeader(line string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	verb, _, _ := strings.Cut(rest, ":")
	return ok && slices.Contains([]string{"Add File", "Update File", "Delete File"}, verb)
}

func added(body string) Result {
	return func(string) (string, bool) {
		var text strings.Builder
		for line := range strings.Lines(body) {
			if rest, ok := strings.CutPrefix(line, "+"); ok {
				text.WriteString(strings.TrimSuffix(rest, "\n") + "\n")
			}
		}
		return text.String(), true
	}
}

// Create is the result of a diff that creates a file. If every line starts with a plus sign, the signs
// are removed.
func Create(diff string) Result {
	return func(old string) (string, bool) {
		for line := range strings.Lines(diff) {
			if line[0] != '+' {
				return strings.TrimSuffix(diff, "\n") + "\n", true
			}
		}
		return added(diff)(old)
	}
}

// hunk replaces the lines before with the lines after, below the line anchor.
type hunk struct {
	anchor        string
	before, after []string
}

// Hunks is the result of "@@" hunks of context, removed and added lines.
func Hunks(diff string) Result {
	return func(old string) (string, bool) {
		hunks, readable := parseHunks(diff)
		rest, join, plain := splitLines(old)
		if !readable || !plain {
			return "", false
		}
		var done []string
		for _, h := range hunks {
			at, found := h.locate(rest)
			if !found {
				return "", false
			}
			done = append(append(done, rest[:at]...), h.after...)
			rest = rest[at+len(h.before):]
		}
		return join(append(done, rest...)), true
	}
}

func parseHunks(diff string) ([]hunk, bool) {
	var hunks []hunk
	for line := range strings.Lines(strings.TrimRight(diff, "\n")) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "*** ") {
			continue
		}
		if anchor, ok := strings.CutPrefix(line, "@@"); ok {
			anchor = strings.TrimSpace(anchor)
			if strings.HasPrefix(anchor, "-") && strings.Contains(anchor, "@@") {
				anchor = "" // a unified diff's line numbers are only a hint
			}
			hunks = append(hunks, hunk{anchor: anchor})
			continue
		}
		if len(hunks) == 0 {
			hunks = append(hunks, hunk{})
		}
		if !hunks[len(hunks)-1].add(line) {
			return nil, false
		}
	}
	return hunks, true
}

func (h *hunk) add(line string) bool {
	if line == "" {
		line = " "
	}
	if line[0] == ' ' || line[0] == '-' {
		h.before = append(h.before, line[1:])
	}
	if line[0] == ' ' || line[0] == '+' {
		h.after = append(h.after, line[1:])
	}
	return line[0] == ' ' || line[0] == '-' || line[0] == '+'
}

// locate finds the position in lines where the hunk applies. It reports false unless there is exactly one.
func (h hunk) locate(lines []string) (at int, found bool) {
	if len(h.before) == 0 {
		return len(lines), h.anchor == ""
	}
	start := 0
	if h.anchor != "" {
		start = slices.IndexFunc(lines, func(l string) bool { return strings.TrimSpace(l) == h.anchor })
		if start < 0 {
			return 0, false
		}
	}
	for i := start; i+len(h.before) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(h.before)], h.before) {
			if found {
				return 0, false
			}
			at, found = i, true
		}
	}
	return at, found
}
