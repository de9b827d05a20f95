package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// policies times tool calls with no policy and with 200.
func policies() {
	const n = 200
	without, with := newHome(), newHome()
	with.write(".config/harness/config.toml", policyConfig(n))
	without.install().run()
	with.install().run()
	for _, call := range []struct{ tool, key, value string }{
		{"Bash", "command", "git status"},
		{"Bash", "command", "cd src && grep -rn 'func main' . | sort | head -20"},
		{"Bash", "command", "go test ./... > test.log"},
		{"Write", "file_path", "src/main.go"},
	} {
		timed := func(name string, h home) job {
			event, err := json.Marshal(map[string]any{
				"session_id": "bench", "hook_event_name": "PreToolUse", "cwd": h.project(),
				"tool_name": call.tool, "tool_input": map[string]string{call.key: call.value},
			})
			check(err)
			j := h.installed("dispatch", "claude")
			j.name, j.stdin = name, string(event)
			return j
		}
		compare(call.tool+" "+call.value, 501, timed("no policy", without), timed(fmt.Sprint(n, " policies"), with))
	}
}

// policyConfig has, of each ten policies, six for commands, two for paths, one for tools and one exception.
func policyConfig(n int) string {
	kinds := []string{
		`command = "git task%d --force"`, `command = "npm run task%d"`, `command = "tool%d"`,
		`command = "tool%d deploy"`, `command = "kubectl delete kind%d"`, `command = "make target%d"`,
		`paths = ["generated%d/**"]`, `paths = ["**/*.gen%d"]`, `tools = ["mcp__server%d__*"]`,
	}
	var config strings.Builder
	for i := range n {
		config.WriteString("[[policy]]\n")
		if i%10 == len(kinds) {
			fmt.Fprintf(&config, "rule = \"remote.push\"\nin = \"~/src/app%d\"\ndecision = \"pass\"\n", i)
			continue
		}
		fmt.Fprintf(&config, kinds[i%10]+"\n", i)
		config.WriteString("decision = \"deny\"\nmessage = \"Use the team's script for this instead.\"\n")
	}
	return config.String()
}
