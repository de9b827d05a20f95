package omp_test

import (
	"testing"

	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/omp"
)

func TestDecodeRecorded(t *testing.T) {
	adaptertest.Recorded(t, omp.Frontend{}, map[string]string{
		"before-agent-start":           "UserPromptSubmit go",
		"session-start":                "SessionStart startup",
		"session-switch":               "SessionStart clear",
		"session-stop":                 "Stop",
		"tool-approval-requested":      "PermissionRequest Bash",
		"tool-ast_edit":                "PreToolUse ast_edit write:./a.txt",
		"tool-bash":                    `PreToolUse Bash "touch BLOCKME" in .`,
		"tool-bash-cwd":                `PreToolUse Bash "pwd" in ./sub`,
		"tool-bash-from-eval":          `PreToolUse Bash "touch nested-BLOCKME" in .`,
		"tool-bash-subagent":           `PreToolUse Bash "touch child-BLOCKME" in .`,
		"tool-bash-tui":                `PreToolUse Bash "touch ASKME1" in .`,
		"tool-edit-apply_patch":        "PreToolUse Edit write:./n.txt write:./a.txt",
		"tool-edit-hashline-move":      "PreToolUse Edit delete:./a.txt write:./moved.txt",
		"tool-edit-hashline-two-files": "PreToolUse Edit write:./a.txt delete:./n.txt",
		"tool-edit-patch":              "PreToolUse Edit write:./p.txt",
		"tool-edit-replace":            "PreToolUse Edit write:./a.txt",
		"tool-eval-js":                 "PreToolUse eval javascript",
		"tool-eval-py":                 "PreToolUse eval python",
		"tool-hub":                     `PreToolUse Bash "touch hub-BLOCKME" in .`,
		"tool-mcp":                     "PreToolUse mcp__demo__echo_text",
		"tool-read":                    "PreToolUse Read read:./a.txt",
		"tool-task":                    "PreToolUse Agent",
		"tool-write":                   "PreToolUse Write write:./rel.txt",
		"tool-write-at-path":           "PreToolUse Write write:/home/user/at.txt",
		"tool-write-bracket-path":      "PreToolUse Write write:./br.txt",
		"tool-write-xd":                "PreToolUse xd",
	})
}

func FuzzDecode(f *testing.F) { adaptertest.FuzzDecode(f, omp.Frontend{}) }
