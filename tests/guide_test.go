package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// TestTheBundleGuide follows the guide: it runs each session, and adds each
// other block to the file that the line above it names.
func TestTheBundleGuide(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../docs/bundles.md")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	runSession(t, home, `
$ git init -q --bare -b main remotes/hooks.git
$ git config --global "url.$HOME/remotes/.insteadOf" https://git.example.com/acme/`)
	blocks := regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)(\n.*?)\n```").FindAllStringSubmatch(string(text), -1)
	for _, block := range blocks {
		name, language, body := block[1], block[2], block[3]
		if language == "console" {
			runSession(t, home, body)
			continue
		}
		path := filepath.Join(home, name)
		old, _ := os.ReadFile(path)
		if err := os.WriteFile(path, append(old, body[1:]+"\n"...), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(filepath.Join(home, ".claude/hooks/harness/team/checks/use-pnpm.sh")); err != nil {
		t.Errorf("the guide does not end in the upgrade: %v", err)
	}
}
