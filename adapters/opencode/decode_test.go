package opencode_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/opencode"
	"github.com/hookharness/harness/hooks"
)

func TestDecodeRecorded(t *testing.T) {
	adaptertest.Recorded(t, opencode.Frontend{}, map[string]string{
		"chat-message":       "UserPromptSubmit go",
		"permission-asked":   `PermissionRequest Bash "touch ask1" in .`,
		"session-created":    "SessionStart startup",
		"session-idle":       "Stop",
		"tool-after":         `PostToolUse Bash "pwd" in ./sub`,
		"tool-apply_patch":   "PreToolUse Edit write:./new.txt delete:./a.txt write:./b.txt",
		"tool-bash":          `PreToolUse Bash "touch BLOCKME" in .`,
		"tool-bash-bad-args": "PreToolUse Bash",
		"tool-bash-subagent": `PreToolUse Bash "touch child-BLOCKME" in .`,
		"tool-bash-workdir":  `PreToolUse Bash "pwd" in ./sub`,
		"tool-edit":          "PreToolUse Edit write:./a.txt",
		"tool-grep":          "PreToolUse Grep",
		"tool-invalid":       "PreToolUse invalid",
		"tool-mcp":           "PreToolUse mcp__demo__echo_text",
		"tool-read":          "PreToolUse Read read:./a.txt",
		"tool-task":          "PreToolUse Agent",
		"tool-write":         "PreToolUse Write write:./rel.txt",

		"v2-tool-edit":              "PreToolUse Edit write:./notes.txt",
		"v2-tool-execute":           "PreToolUse execute",
		"v2-tool-execute-inner-mcp": "PreToolUse mcp__my_srv__send-note",
		"v2-tool-patch":             "PreToolUse Edit write:./new.txt delete:./a.txt write:./b.txt delete:./notes.txt",
		"v2-tool-read-home":         "PreToolUse Read read:/home/user/outside.txt",
		"v2-tool-shell-workdir":     `PreToolUse Bash "pwd; cd /" in ./sub`,
		"v2-tool-skill":             "PreToolUse Skill",
		"v2-tool-subagent":          "PreToolUse Agent",
		"v2-tool-write":             "PreToolUse Write write:./notes.txt",
	})
}

func decodeCall(version, tool, args string) *hooks.Event {
	const form = `{"hook": "tool.execute.before", "version": %q, "servers": ["srv"],
		"input": {"tool": %q}, "output": {"args": %s}}`
	return f.Decode(fmt.Appendf(nil, form, version, tool, args), adaptertest.Env("/home/user", nil))
}

func TestDecodeByVersion(t *testing.T) {
	for _, c := range []struct{ version, tool, args, want string }{
		{"", "read", `{"filePath": "~/a"}`, "Read read:./~/a"},
		{"2.2.5", "shell", `{"command": "ls", "workdir": "~"}`, `Bash "ls" in /home/user`},
		{"3.0.0", "write", `{"path": "a"}`, "Write write:./a"},
		{"2.2.5", "write", `{"target": "a"}`, "Write unseen"},
		{"", "apply_patch", `{"patchText": "a new syntax"}`, "Edit unseen"},
		{"", "shell", `{"command": "ls"}`, `mcp__custom__shell "ls" in .`},
		{"2.2.5", "srv_run", `{"cmd": "ls"}`, `mcp__srv__run "ls" in .`},
		{"2.2.5", "multi_edit", `{"path": "a", "edits": []}`, "mcp__multi__edit write:./a"},
		{"2.2.5", "srv_edit", `{"path": "a", "edits": []}`, "mcp__srv__edit"},
		{
			"2.2.5", "opencode_worktree_remove", `{"directory": "w", "force": true}`,
			`mcp__opencode__worktree_remove "git worktree remove --force ./w" in .`,
		},
	} {
		if got := adaptertest.Summary(decodeCall(c.version, c.tool, c.args)); got != "PreToolUse "+c.want {
			t.Errorf("%s %s %s:\n got %s\nwant %s", c.version, c.tool, c.args, got, c.want)
		}
	}
}

// A hook sees Claude Code's names, and its rewrite goes back in those of the version that called.
func TestRewriteKeepsTheVersionsNames(t *testing.T) {
	for _, c := range []struct{ version, tool, args, seen string }{
		{"", "write", `{"content":"x","filePath":"/a"}`, "file_path"},
		{"2.2.5", "write", `{"content":"x","path":"/a"}`, "file_path"},
		{"", "skill", `{"name":"s"}`, "skill"},
		{"2.2.5", "skill", `{"id":"s"}`, "skill"},
		{"", "task", `{"subagent_type":"general"}`, "subagent_type"},
		{"2.2.5", "subagent", `{"agent":"general"}`, "subagent_type"},
	} {
		e := decodeCall(c.version, c.tool, c.args)
		reply := string(f.Encode(e, hooks.Answer{Input: e.Input}).Stdout)
		if e.Input.String(c.seen) == "" || !strings.Contains(reply, c.args) {
			t.Errorf("%s %s: the hook saw %s, and the reply is %s", c.version, c.tool, e.JSON(), reply)
		}
		sample, _ := f.Sample(e)
		again := f.Decode(sample, adaptertest.Env("/home/user", nil))
		if adaptertest.Summary(again) != adaptertest.Summary(e) {
			t.Errorf("%s came back as %s", sample, adaptertest.Summary(again))
		}
	}
}

func FuzzDecode(f *testing.F) { adaptertest.FuzzDecode(f, opencode.Frontend{}) }
