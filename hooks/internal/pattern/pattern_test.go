package pattern

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/shell"
)

func TestPatterns(t *testing.T) {
	tool := Tool{Programs: "x", Valued: "-n", Harmless: "--plan"}
	for _, c := range []struct{ pattern, matches, differs string }{
		{"state rm|push", "x state push a", "x state list"},
		{"rm", "x --region a rm", "x -n rm list"},
		{"... delete", "x a b delete", "x a b"},
		{"sync $", "x sync", "x sync a"},
		{"down -v", "x down -tv", "x down -=v"},
		{"--env=prod*", "x --env production", "x --env=dev"},
		{"--force", "x --force", "x --force=false"},
		{"tag !--list", "x tag", "x tag --list"},
		{"rm ...", "x rm", "y rm"},
		{"", "x", "x --plan"},
		{"", "x a", "x a --dry-run"},
	} {
		for command, want := range map[string]bool{c.matches: true, c.differs: false} {
			words := strings.Fields(command)
			var args []shell.Word
			for _, word := range words[1:] {
				args = append(args, shell.Literal(word))
			}
			line, ok := tool.Read(words[0], args)
			if got := ok && line.Matches(c.pattern); got != want {
				t.Errorf("%q against %q = %v, want %v", command, c.pattern, got, want)
			}
		}
	}
}
