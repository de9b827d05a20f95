package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
)

const (
	abc     = "a\nb\nc\n"
	unknown = "?"
)

func apply(result Result, old string) string {
	if result != nil {
		if text, known := result(old); known {
			return text
		}
	}
	return unknown
}

// bare resolves a path or a hashline header to the name alone.
func bare(path string) string {
	name, _, _ := strings.Cut(strings.Trim(path, "[]"), "#")
	return name
}

// summary words operations on files that start out as abc.
func summary(ops []hooks.FileOp) string {
	var parts []string
	for _, op := range ops {
		part := fmt.Sprintf("%s %s", op.Action, op.Path)
		if op.From != "" {
			part += " from " + op.From
		}
		if op.Action == hooks.Write {
			part += "=" + apply(op.Result, abc)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name      string
		result    Result
		old, want string
	}{
		{"one match", Replace("b", "x", false), abc, "a\nx\nc\n"},
		{"no match", Replace("z", "x", true), abc, unknown},
		{"two matches", Replace("a", "x", false), "aa", unknown},
		{"all matches", Replace("a", "x", true), "aa", "xx"},
		{"too large", Replace("a", strings.Repeat("x", 1<<20), true), strings.Repeat("a", 1<<20), unknown},
		{"new file", Replace("", "x", false), "", "x"},
		{"nothing to match", Replace("", "x", true), abc, unknown},
		{"chain", Chain(Content("p"), Replace("p", "q", false)), abc, "q"},
		{"broken chain", Chain(Replace("p", "q", false), Content("p")), abc, unknown},
		{"create from a diff", Create("+a\n++b"), "", "a\n+b\n"},
		{"create from text", Create("+a\nb"), "", "+a\nb\n"},
		{"hunk", Hunks("@@ -1,2 +1,2 @@\n a\n-b\n+x\n"), abc, "a\nx\nc\n"},
		{"two hunks", Hunks("@@\n-a\n@@\n-c\n+x"), "a\nb\nc", "b\nx"},
		{"ambiguous hunk", Hunks("-a\n+x"), "a\nf\na\n", unknown},
		{"anchored hunk", Hunks("@@ f\n-a\n+x"), "a\nf\na\n", "a\nf\nx\n"},
		{"appending hunk", Hunks("@@\n+x"), abc, abc + "x\n"},
		{"unreadable hunk", Hunks("@@\nb"), abc, unknown},
		{"carriage returns", Hunks("-a\n+x"), "a\nb\r\n", unknown},
	} {
		if got := apply(c.result, c.old); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

var formats = []struct {
	list       func(string, Resolve) []hooks.FileOp
	text, want string
}{
	{Patch, "*** Begin Patch\n*** Add File: n\n+x\n*** Delete File: d\n*** End Patch", "write n=x\n; delete d"},
	{Patch, "*** Update File: f\n*** Move to: g\n@@\n-b\n+x\n*** End Patch\n", "delete f; write g from f=a\nx\nc\n"},
	{Patch, "*** Add File: n\n+*** Delete File: d\n", "write n=*** Delete File: d\n"},
	{Patch, "no patch", ""},
	{Hashline, "[f#1A]\nPUT 2.=2:\n+x\n+y\nPUT <1:\n+top\n", "write f=top\na\nx\ny\nc\n"},
	{Hashline, "[f#1A]\nCUT 1.=2\nPUT >$:\n+z\n[g#2B]\nREM\n", "write f=c\nz\n; delete g"},
	{Hashline, "[f#1A]\nPUT >1:\n+REM\nMV 'g h'\n", "delete f; write g h from f=a\nREM\nb\nc\n"},
	{Hashline, "[f#1A]\nCUT 1.=2\nCUT 2.=3\n", "write f=?"},
	{Hashline, "[f#1A]\nCUT 3.=4\n", "write f=?"},
	{Hashline, "[f#1A]\nPUT 1*:\n+x\n", "write f=?"},
	{Sloppy, "<sm:edit all=true FILE = 'a' />\n  <SM:EDIT path=b/>", "write a=?; write b=?"},
	{Sloppy, "*** SM:EDIT a b all\n*** SM:FIND\nx\n*** SM:EDIT\n*** SM:EDIT all\n\t***  sm:edit c\r\n", "write a b=?; write c=?"},
	{Sloppy, "*** Edit File: a\n*** Find\nx\n*** Edit File:\n*** edit file: \"b\\u0020all\" all\n", "write a=?; write b all=?"},
	{Sloppy, "*** Edit File: a\n*** Replace\nsee *** Edit File: b\n// <SM:EDIT path=c>\n", "write a=?"},
	{Sloppy, "<SM:EDIT><SM:EDIT path='a'>", "write a=?"},
	{Sloppy, "<SM:EDIT path=\"a b\">x</SM:EDIT><SM:EDIT path=c>\n<SM:EDIT>", "write a b=?; write c=?"},
}

func TestFormats(t *testing.T) {
	for _, c := range formats {
		if got := summary(c.list(c.text, bare)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzFormats(f *testing.F) {
	for _, c := range formats {
		f.Add(c.text, abc)
	}
	f.Fuzz(func(t *testing.T, text, old string) {
		for _, list := range []func(string, Resolve) []hooks.FileOp{Patch, Hashline, Sloppy} {
			for _, op := range list(text, bare) {
				if first := apply(op.Result, old); op.Path == "" || apply(op.Result, old) != first {
					t.Fatalf("%+v has no path, or no stable result", op)
				}
			}
		}
	})
}
