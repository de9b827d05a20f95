package tests

import (
	"encoding/json"
	"strings"
	"testing"
)

// Each test here does what one page of the manual tells its reader to do. The
// test itself supplies only what the page assumes, and what the agent would do.

// publishMarketplace stands in for the public marketplace that the manual names.
func publishMarketplace(w world) {
	const dir = "remotes/claude-plugins-official/"
	w.write(dir+".claude-plugin/marketplace.json", `{"plugins": [{"name": "hookify", "source": "./hookify"}]}`)
	w.write(dir+"hookify/hooks/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "command": "python3 \"${CLAUDE_PLUGIN_ROOT}/hooks/pretooluse.py\""}]}]}}`)
	w.write(dir+"hookify/hooks/pretooluse.py", "# first\n")
	w.commit(dir)
	redirectToRemotes(w, "https://github.com/anthropics/")
}

// publishEmptyRepository stands in for https://git.example.com/acme/NAME.
func publishEmptyRepository(w world, name string) {
	w.using("git").must("init", "-q", "--bare", "-b", "main", w.path("remotes/"+name))
	redirectToRemotes(w, "https://git.example.com/acme/")
}

func redirectToRemotes(w world, urlPrefix string) {
	w.using("git").must("config", "--global", "--add", "url."+w.path("remotes")+"/.insteadOf", urlPrefix)
}

// agentTries shows a shell command to the installed hooks, as Claude Code would. It is not run.
func agentTries(w world, folder, command string) result {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "guide", "cwd": w.path(folder),
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	w.check(err)
	return w.using(w.path(claudeBinary)).pipe(string(event), "dispatch", "claude")
}

func TestReadmeTranscript(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	publishMarketplace(w)

	openPage(t, w, "README.md").followToEnd()

	wantCount(w, w.read(claudeSettings), "hookify@harness", 1)
	wantCount(w, agentTries(w, ".", "git add -A").stderr, "[stage.all]", 1)
}

func TestTheGettingStartedGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)

	openPage(t, w, "docs/getting-started.md").followToEnd()

	if w.exists(".claude") {
		t.Error("the guide does not end with an uninstall")
	}
}

func TestThePluginGuide(t *testing.T) {
	t.Parallel()
	const script = "hookify/hooks/pretooluse.py"
	w := newWorld(t)
	publishMarketplace(w)
	guide := openPage(t, w, "docs/plugins.md")

	guide.followUntil("## Upgrade it")
	w.write("remotes/claude-plugins-official/"+script, "# second\n")
	w.commit("remotes/claude-plugins-official")
	guide.followUntil("## Remove it")
	wantCount(w, w.must("history"), "  install  ", 2)
	wantCount(w, w.read(".claude/hooks/harness/"+script), "# first", 1)
	guide.followToEnd()

	wantCount(w, w.read(claudeSettings), "hookify", 0)
}

func TestThePolicyGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.using("git").must("init", "-q", w.path("app"))

	openPage(t, w, "docs/policies.md").followToEnd()

	wantCount(w, agentTries(w, "app", "npm install").stderr, "This team uses pnpm.", 1)
}

func TestTheBundleGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	publishEmptyRepository(w, "hooks.git")

	openPage(t, w, "docs/bundles.md").followToEnd()

	wantCount(w, agentTries(w, ".", "yarn add left-pad").stderr, "This team uses pnpm.", 1)
}

func TestTheTeamGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	git := w.using("git")
	publishMarketplace(w)
	publishEmptyRepository(w, "app.git")
	git.must("config", "--global", "init.defaultBranch", "main")
	git.must("clone", "-q", "https://git.example.com/acme/app.git", w.path("app"))
	guide := openPage(t, w, "docs/teams.md")

	guide.followUntil("## Change the hooks")
	if notice := w.inFolder("app").must("session-start"); !strings.Contains(notice, "--project") {
		t.Errorf("a clone that lacks the hooks gives no notice: %s", notice)
	}
	guide.followToEnd()

	if changes := git.inFolder("teammate/app").must("status", "--porcelain"); changes != "" {
		t.Errorf("git sees the install:\n%s", changes)
	}
	git.inFolder("teammate/app").must("worktree", "add", "-q", "../fix")
	wantCount(w, agentTries(w, "teammate/fix", "./deploy --env prod").stderr, "the release pipeline", 1)
	wantCount(w, agentTries(w, ".", "npm install").stderr, "pnpm", 0)
}

func TestTheBlockedGuide(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.using("git").must("init", "-q", w.path("app"))
	w.must("install", "--apply")
	agentTries(w, "app", "git add -A")

	openPage(t, w, "docs/blocked.md").followToEnd()

	if answer := agentTries(w, "app", "git add -A"); answer != (result{}) {
		t.Errorf("the agent is still stopped: %+v", answer)
	}
}

func TestTheIsItWorkingGuide(t *testing.T) {
	t.Parallel()
	const harmlessPush = "git push no-such-remote main"
	w := newWorld(t)
	w.must("install", "--apply")
	guide := openPage(t, w, "docs/is-it-working.md")

	guide.followUntil("## 3. Try it in the agent")
	agentTries(w, ".", harmlessPush)
	w.write("quiet.toml", `preset = "quiet"`)
	wantCount(w, w.must("explain", "--config", w.path("quiet.toml"), harmlessPush), "Result: ask", 1)
	guide.followUntil("## If a script or a plugin does nothing")

	w.write("mine/harness.toml", `name = "mine"
[[hook]]
name = "lint"
on = ["PreToolUse"]
run = "hooks/lint.sh"
`)
	w.write("mine/hooks/lint.sh", "#!/bin/sh\nruff check\n")
	w.must("bundle", "add", w.path("mine"))
	w.must("install", "--apply")
	agentTries(w, ".", "ls")
	guide.followToEnd()
}
