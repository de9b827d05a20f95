// Package unified writes the difference between two files as git does.
package unified

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	context = 3
	// maxLines is the most changed lines that are compared one by one, which
	// takes quadratic time. A longer stretch is shown as replaced whole.
	maxLines = 30_000
)

// Side is one version of a file.
type Side struct {
	Data []byte
	Mode fs.FileMode
	// Binary says that Data is left out, and differs from the other side's.
	Binary bool
}

// Diff returns the patch from one version to another, or "" if they are the
// same. A nil side is a file that does not exist.
func Diff(path string, before, after *Side) string {
	switch {
	case before == nil && after == nil:
		return ""
	case before != nil && after != nil && before.Mode.Type() != after.Mode.Type():
		// No patch turns a link into a file: git removes one and adds the other.
		return patch(path, before, nil) + patch(path, nil, after)
	}
	return patch(path, before, after)
}

func patch(path string, before, after *Side) string {
	var out strings.Builder
	from, to := quote("a/"+path), quote("b/"+path)
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	header := out.Len()
	switch {
	case before == nil:
		fmt.Fprintf(&out, "new file mode %s\n", gitMode(after.Mode))
		before, from = &Side{}, "/dev/null"
	case after == nil:
		fmt.Fprintf(&out, "deleted file mode %s\n", gitMode(before.Mode))
		after, to = &Side{}, "/dev/null"
	case before.Mode != after.Mode:
		fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", gitMode(before.Mode), gitMode(after.Mode))
	}
	switch {
	case !before.Binary && !after.Binary && bytes.Equal(before.Data, after.Data):
		// The content is the same, so the header says it all.
	case before.isBinary() || after.isBinary():
		fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
	default:
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", endName(from), endName(to))
		writeHunks(&out, compare(string(before.Data), string(after.Data)))
	}
	if out.Len() == header {
		return ""
	}
	return out.String()
}

func (s *Side) isBinary() bool { return s.Binary || bytes.IndexByte(s.Data, 0) >= 0 }

func gitMode(mode fs.FileMode) string {
	if mode&fs.ModeSymlink != 0 {
		return "120000"
	}
	return fmt.Sprintf("100%03o", mode.Perm())
}

// quote spells a path with control characters as git does.
func quote(path string) string {
	if !strings.ContainsFunc(path, needsEscape) {
		return path
	}
	var out strings.Builder
	for _, b := range []byte(path) {
		if needsEscape(rune(b)) {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

func needsEscape(r rune) bool {
	isControl := r < ' ' || r == 0x7f
	return isControl || r == '"' || r == '\\'
}

// endName marks the end of a name with a space in it, for patch.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// line is a line of either side, with its mark: ' ', '-' or '+'.
type line struct {
	mark byte
	text string
}

func compare(before, after string) []line {
	old, fresh := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	head, tail := 0, 0
	for head < min(len(old), len(fresh)) && old[head] == fresh[head] {
		head++
	}
	for tail < min(len(old), len(fresh))-head && old[len(old)-1-tail] == fresh[len(fresh)-1-tail] {
		tail++
	}
	return slices.Concat(
		marked(' ', old[:head]),
		compareMiddle(old[head:len(old)-tail], fresh[head:len(fresh)-tail]),
		marked(' ', old[len(old)-tail:]))
}

func compareMiddle(old, fresh []string) []line {
	if len(old)+len(fresh) > maxLines {
		return slices.Concat(marked('-', old), marked('+', fresh))
	}
	dmp := diffmatchpatch.New()
	dmp.DiffTimeout = 0 // a timeout coarsens the result in silence
	a, b, texts := dmp.DiffLinesToRunes(strings.Join(old, ""), strings.Join(fresh, ""))
	var lines []line
	for _, d := range dmp.DiffCharsToLines(dmp.DiffMainRunes(a, b, false), texts) {
		mark := byte(' ')
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			mark = '-'
		case diffmatchpatch.DiffInsert:
			mark = '+'
		}
		lines = append(lines, marked(mark, slices.Collect(strings.Lines(d.Text)))...)
	}
	return lines
}

func marked(mark byte, texts []string) []line {
	lines := make([]line, len(texts))
	for i, text := range texts {
		lines[i] = line{mark, text}
	}
	return lines
}

func writeHunks(out *strings.Builder, lines []line) {
	oldAt, newAt, done := 0, 0, 0
	for i := 0; i < len(lines); i++ {
		if lines[i].mark == ' ' {
			continue
		}
		start, last := max(i-context, done), i
		for ; i < len(lines) && i <= last+2*context+1; i++ {
			if lines[i].mark != ' ' {
				last = i
			}
		}
		end := min(last+context+1, len(lines))
		oldAt, newAt = oldAt+start-done, newAt+start-done
		oldAt, newAt = writeHunk(out, lines[start:end], oldAt, newAt)
		done, i = end, end-1
	}
}

// writeHunk takes and returns the number of lines passed on each side.
func writeHunk(out *strings.Builder, lines []line, oldAt, newAt int) (oldEnd, newEnd int) {
	oldEnd, newEnd = oldAt, newAt
	for _, l := range lines {
		if l.mark != '+' {
			oldEnd++
		}
		if l.mark != '-' {
			newEnd++
		}
	}
	fmt.Fprintf(out, "@@ -%s +%s @@\n", span(oldAt, oldEnd), span(newAt, newEnd))
	for _, l := range lines {
		out.WriteByte(l.mark)
		out.WriteString(l.text)
		if !strings.HasSuffix(l.text, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return oldEnd, newEnd
}

func span(at, end int) string {
	return fmt.Sprintf("%d,%d", min(at+1, end), end-at)
}
