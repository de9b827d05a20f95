package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// followGuide runs each session of a page, and adds each other block to the
// file that the line above it names, if it names one.
func followGuide(t *testing.T, home, page string) {
	t.Helper()
	blocks := regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)(\n.*?)\n```").FindAllStringSubmatch(page, -1)
	for _, block := range blocks {
		name, language, body := block[1], block[2], block[3]
		if language == "console" {
			runSession(t, home, body)
			continue
		}
		if name == "" {
			continue
		}
		path := filepath.Join(home, name)
		old, _ := os.ReadFile(path)
		if err := os.WriteFile(path, append(old, body[1:]+"\n"...), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func readPage(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheBundleGuide(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	runSession(t, home, `
$ git init -q --bare -b main remotes/hooks.git
$ git config --global "url.$HOME/remotes/.insteadOf" https://git.example.com/acme/`)
	followGuide(t, home, readPage(t, "docs/bundles.md"))
	if _, err := os.Stat(filepath.Join(home, ".claude/hooks/harness/team/checks/use-pnpm.sh")); err != nil {
		t.Errorf("the guide does not end in the upgrade: %v", err)
	}
}

// publishMarketplace stands in for the public marketplace that the manual names.
func publishMarketplace(w world) {
	const dir = "remotes/claude-plugins-official/"
	w.write(dir+".claude-plugin/marketplace.json", `{"plugins": [{"name": "hookify", "source": "./hookify"}]}`)
	w.write(dir+"hookify/hooks/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "command": "python3 \"${CLAUDE_PLUGIN_ROOT}/hooks/pretooluse.py\""}]}]}}`)
	w.write(dir+"hookify/hooks/pretooluse.py", "# first\n")
	w.commit(dir)
	w.using("git").must("config", "--global", "url."+w.path("remotes")+"/.insteadOf", "https://github.com/anthropics/")
}

func TestThePluginGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	publishMarketplace(w)
	install, upgrade, _ := strings.Cut(readPage(t, "docs/plugins.md"), "## Upgrade")

	followGuide(t, w.home, install)
	w.write("remotes/claude-plugins-official/hookify/hooks/pretooluse.py", "# second\n")
	w.commit("remotes/claude-plugins-official")
	followGuide(t, w.home, upgrade)

	wantCount(w, w.must("history"), "  install  ", 2)
	wantCount(w, w.read(".claude/hooks/harness/hookify/hooks/pretooluse.py"), "# first", 1)
}

func TestThePolicyGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	followGuide(t, w.home, readPage(t, "docs/policies.md"))
	wantCount(w, w.read(".config/harness/config.toml"), "[[policy]]", 3)
}

func TestTheTeamGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	publishMarketplace(w)
	runSession(t, w.home, `
$ git init -q --bare -b main remotes/app.git
$ git config --global --add "url.$HOME/remotes/.insteadOf" https://git.example.com/acme/
$ git config --global init.defaultBranch main
$ git clone -q https://git.example.com/acme/app.git lead 2>/dev/null`)

	followGuide(t, w.home, readPage(t, "docs/teams.md"))

	wantCount(w, w.read("app/.claude/hooks/harness/team/no-prod.sh"), "the release pipeline", 1)
}
