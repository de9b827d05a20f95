package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/guards"
)

// TestReadmeTranscript runs the README's session. "..." stands for any lines.
func TestReadmeTranscript(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, session, _ := strings.Cut(string(text), "```console")
	session, _, _ = strings.Cut(session, "\n```")
	runSession(t, t.TempDir(), session)
}

// runSession runs the commands of a transcript in a home, and compares what they print.
func runSession(t *testing.T, home, session string) {
	t.Helper()
	steps := strings.Split(session, "\n$ ")[1:]
	if len(steps) == 0 {
		t.Fatal("there is no session")
	}
	for _, step := range steps {
		command, want, _ := strings.Cut(step+"\n", "\n")
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = home, environ(home)
		got, _ := cmd.CombinedOutput() // a refusal and drift are part of the session
		pattern := strings.ReplaceAll(regexp.QuoteMeta(want), "\\.\\.\\.\n", "(?:.*\n)*")
		if !regexp.MustCompile(`\A` + pattern + `\z`).Match(got) {
			t.Errorf("$ %s\ngot:\n%s\nthe page says:\n%s", command, got, want)
		}
	}
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	link := regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), found[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheManualHasEveryRule(t *testing.T) {
	var manual string
	for _, page := range []string{"hooks.md", "guardrail.md"} {
		text, err := os.ReadFile("../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		manual += string(text)
	}
	for _, hook := range guards.All() {
		for _, rule := range hook.Rules {
			if !strings.Contains(manual, "| `"+rule.ID+"` |") {
				t.Errorf("the rule %s of %s has no row", rule.ID, hook.Name)
			}
		}
	}
}
