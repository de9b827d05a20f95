package omp_test

import (
	"fmt"
	"testing"

	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/omp"
)

func TestToolsThatRunOrChangeSomething(t *testing.T) {
	const skill = "/home/user/.omp/agent/managed-skills/x/SKILL.md"
	for _, c := range []struct{ tool, input, want string }{
		{"edit", `{"input": "*** SM:EDIT AGENTS.md\n*** SM:FIND\n[a]\n"}`, "Edit write:./AGENTS.md"},
		{"edit", `{"input": "*** Edit File: AGENTS.md all\n*** Find\na\n"}`, "Edit write:./AGENTS.md"},
		{"apply_patch", `{"input": "*** Delete File: a\n"}`, "Edit delete:./a"},
		{"edit", `{"input": "=== AGENTS.md\n[section]\n"}`, "Edit unseen"},
		{"edit", `{"target": "AGENTS.md"}`, "Edit unseen"},
		{"edit", `{"input": "*** Edit File: a\n*** Edit File: ssh://host/b\n"}`, "Edit write:./a unseen"},
		{"edit", `{"input": "[local://plan.md#1A2B]\n"}`, "Edit"},
		{"ast_edit", `{"ops": []}`, "ast_edit unseen"},

		{"write", `{"path": "proc://svc", "content": "ls\rgit push"}`, `Write "ls\ngit push" in .`},
		{"write", `{"path": "PROC://svc/", "content": "git push"}`, `Write "git push" in .`},
		{"write", `{"path": "proc://svc/mode", "content": "persist"}`, "Write"},
		{"write", `{"path": "ssh://host/etc/hosts", "content": ""}`, "Write unseen"},
		{"write", `{"path": "local://notes.md", "content": "git push"}`, "Write"},
		{"write", `{"path": "agent://Main", "content": "git push"}`, "Write"},
		{"hub", `{"op": "send", "name": "svc", "text": "git push"}`, `hub "git push" in .`},
		{"hub", `{"op": "send", "to": "Main", "message": "git push"}`, "hub"},

		{"debug", `{"action": "launch", "program": "/bin/rm", "args": ["a b"]}`, `debug "/bin/rm 'a b'" in .`},
		{"debug", `{"action": "launch", "program": "app.py", "cwd": "s"}`, `debug "python3 app.py" in ./s`},
		{"debug", `{"action": "evaluate", "expression": "shell git push"}`, `debug "git push" in .`},
		{"debug", `{"action": "custom_request", "command": "restart"}`, "debug"},
		{"lsp", `{"action": "rename_file", "file": "a", "new_name": "AGENTS.md"}`, "lsp delete:./a write:./AGENTS.md"},
		{"lsp", `{"action": "rename", "file": "a.go", "new_name": "b"}`, "lsp write:./a.go"},
		{"lsp", `{"action": "rename", "file": "a.go", "apply": false}`, "lsp"},
		{"lsp", `{"action": "request", "query": "workspace/executeCommand"}`, "lsp unseen"},
		{"lsp", `{"action": "references", "file": "a.go"}`, "lsp"},
		{"manage_skill", `{"action": "create", "name": "x"}`, "manage_skill write:" + skill},
		{"manage_skill", `{"action": "delete", "name": "../../x"}`, "manage_skill delete:" + skill},
		{"learn", `{"memory": "m", "skill": {"action": "update", "name": "x"}}`, "learn write:" + skill},
		{"learn", `{"memory": "m"}`, "learn"},
		{"github", `{"op": "pr_create", "title": "t"}`, `github "gh pr create --title t" in .`},
		{"github", `{"op": "repo_view"}`, "github"},
		{"sandbox_exec", `{"cmd": "git push"}`, `sandbox_exec "git push" in .`},
	} {
		data := fmt.Sprintf(`{"event": {"type": "tool_call", "toolName": %q, "input": %s}}`, c.tool, c.input)
		e := omp.Frontend{}.Decode([]byte(data), adaptertest.Env("/home/user", nil))
		if got := adaptertest.Summary(e); got != "PreToolUse "+c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.tool, c.input, got, c.want)
		}
	}
}
