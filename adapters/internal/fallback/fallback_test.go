package fallback_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/hooks"
)

func TestAToolThatNoAdapterKnows(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Exec", `{"command": "git push"}`, `"git push" in .`},
		{"Exec", `{"commandLine": "git push", "working_directory": "~/x"}`, `"git push" in /home/user/x`},
		{"Exec", `{"cmd": ["sh", "-c", "git push"], "cwd": "sub"}`, `"sh -c 'git push'" in ./sub`},
		{"Exec", `{"command": "git", "args": ["commit", "-m", "a; b"]}`, `"git commit -m 'a; b'" in .`},
		{"Exec", `{"program": "my tool", "arguments": ["x"]}`, `"'my tool' x" in .`},
		{"Exec", `{"commands": ["ls", ["git", "push"], {"cmd": "pwd"}]}`, `"ls\ngit push\npwd" in .`},
		{"Exec", `{"command": ["cd x", "git push"]}`, `"cd x\ngit push" in .`},
		{"mcp__box__call", `{"params": {"script": "git push"}}`, `"git push" in .`},
		{"mcp__tmux__send", `{"keys": "git push"}`, `"git push" in .`},
		{"mcp__search__run", `{"command": "git push"}`, `"git push" in .`},
		{"mcp__chat__send", `{"text": "git push"}`, ""},
		{"mcp__man__explain_command", `{"command": "git push"}`, ""},
		{"Exec", `{"command": 7, "cmd": null, "commands": {"a": 1}, "argv": [], "args": true}`, ""},

		{"FastEdit", `{"filePath": "a.go", "new_string": "x"}`, "write:./a.go"},
		{"apply_patch", `{"input": "*** Delete File: a.go\n"}`, "delete:./a.go"},
		{"FastEdit", `{"diff": "in a.go, swap x for y"}`, "unseen"},
		{"TodoWrite", `{"todos": []}`, ""},
		{"mcp__wiki__edit_page", `{"content": "x"}`, ""},
	} {
		env := adaptertest.Env("/home/user", nil)
		e := &hooks.Event{Cwd: env.Cwd, Tool: c.tool, MCP: strings.HasPrefix(c.tool, "mcp__")}
		adaptertest.Must(t, json.Unmarshal([]byte(c.input), &e.Input))
		fallback.Tool(e, env)
		if got := adaptertest.Summary(e); got != strings.TrimSpace(c.tool+" "+c.want) {
			t.Errorf("%s %s:\n got %s\nwant %s", c.tool, c.input, got, c.want)
		}
	}
}
