package toolname

import (
	"fmt"
	"testing"
)

func TestCheckMatcher(t *testing.T) {
	for matcher, want := range map[string]string{
		"bash":              "[{bash Bash}]",
		"Edit|write":        "[{write Write}]",
		"Bsh, shell":        "[{Bsh Bash} { shell Bash}]",
		"web_search":        "[{web_search WebSearch}]",
		"apply_patch":       "[{apply_patch Edit}]",
		"Frobnicate":        "[{Frobnicate }]",
		"mcp__github":       "[{mcp__github mcp__github__.*}]",
		"^bash$":            "[{^bash$ Bash}]",
		"^(Edit|write)$":    "[{^write$ Write}]",
		"bash|mcp__.*":      "[{bash Bash}]",
		"Bash,mcp__.*":      "[{Bash,mcp__.* Bash|mcp__.*}]",
		"Edit | Notebook.*": "[{Edit  Edit} { Notebook.* Notebook.*}]",
	} {
		if got := fmt.Sprint(CheckMatcher(matcher, true)); got != want {
			t.Errorf("%q: got %s, want %s", matcher, got, want)
		}
	}
	for _, matcher := range []string{
		"", "*", ".*", "Bash", "Bash|bash", "Edit|Write|MultiEdit", "Task", "eval, lsp", "Notebook.*", "(?i)bash",
		"mcp__github__create_issue", "mcp__github__.*", "mcp__.*__(write|delete).*", ".*delete.*", "Web(Fetch|Search)",
	} {
		if got := CheckMatcher(matcher, true); got != nil {
			t.Errorf("%q: %v", matcher, got)
		}
	}
	if got := fmt.Sprint(CheckMatcher("startup|bash", false)); got != "[{bash Bash}]" {
		t.Errorf("beside SessionStart: %s", got)
	}
}

func TestCheckGlobs(t *testing.T) {
	got := CheckGlobs([]string{"bash", "Web*", "Task", "mcp__db", "mcp__git__*", "*delete*", "Read", "read"})
	if want := "[{bash Bash} {mcp__db mcp__db__*}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
