package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// withPlugins adds n plugins from git, each of the median size of published
// ones: 8 files and 44 kB. Each has three handlers, of which none takes a plain shell call.
func (h home) withPlugins(n int) home {
	const handlers = `{"hooks": {
  "PreToolUse": [
    {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/scripts/0.sh\""}]},
    {"matcher": "Bash", "hooks": [{"type": "command", "if": "Bash(git push:*)",
      "command": "sh \"${CLAUDE_PLUGIN_ROOT}/scripts/1.sh\""}]}
  ],
  "Stop": [{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/scripts/2.sh\""}]}]
}}`
	filler := strings.Repeat("# A line that stands for the text of a page or a script.\n", 128)
	for i := range n {
		dir := fmt.Sprintf("market/plugin%d/", i)
		h.write(dir+".claude-plugin/plugin.json", fmt.Sprintf(`{"name": "plugin%d", "version": "1.0.0"}`, i))
		h.write(dir+"hooks/hooks.json", handlers)
		for _, page := range []string{"skills/review/SKILL.md", "commands/review.md", "agents/reviewer.md"} {
			h.write(dir+page, "---\ndescription: Reviews a change\n---\n"+filler)
		}
		for script := range 3 {
			h.write(fmt.Sprintf("%sscripts/%d.sh", dir, script), filler)
		}
	}
	const commit = "cd ../market; " + commitAll
	h.job("", "sh", "-ec", commit).run()
	for i := range n {
		h.harness("bundle", "add", "file://"+h.path("market"), "--path", fmt.Sprintf("plugin%d", i)).run()
	}
	return h
}

// plugins times oh-my-pi's root, where harness runs the handlers itself, and Claude Code's.
func plugins() {
	with, without := newHome().withPlugins(10), newHome()
	for _, h := range []home{with, without} {
		h.harness("install", "--apply", "--frontend", "claude,omp").run()
	}
	const call = `"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git status"}`
	for _, f := range []struct{ name, root, call, start string }{
		{
			"claude", ".claude",
			`{"session_id": "bench", ` + call + `}`,
			`{"session_id": "bench", "hook_event_name": "SessionStart"}`,
		},
		{
			"omp", ".omp/agent",
			`{"ctx": {"sessionId": "bench"}, ` +
				`"event": {"type": "tool_call", "toolName": "bash", "input": {"command": "git status"}}}`,
			`{"ctx": {"sessionId": "bench"}, "event": {"type": "session_start"}}`,
		},
	} {
		dispatch := func(name string, h home, event string) job {
			j := h.job(name, h.path(f.root+"/hooks/harness/bin/harness"), "dispatch", f.name)
			j.stdin = event
			return j
		}
		floor := with.job("Go, only reading its input", filepath.Join(*dir, "floor"))
		floor.stdin = f.call
		compare(f.name+": a call that matches no handler", 501,
			floor, dispatch("no plugins", without, f.call), dispatch("ten plugins", with, f.call))
		compare(f.name+": session start", 101,
			dispatch("no plugins", without, f.start), dispatch("ten plugins", with, f.start))
	}
}
