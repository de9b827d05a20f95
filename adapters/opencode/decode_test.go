package opencode_test

import (
	"testing"

	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/opencode"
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
	})
}

func FuzzDecode(f *testing.F) { adaptertest.FuzzDecode(f, opencode.Frontend{}) }
