package main

import (
	"encoding/json"
	"path/filepath"
)

const repositoryConfig = `
[[bundle]]
source = "./team"

[[policy]]
command = "npm install"
decision = "deny"
message = "This team uses pnpm."

[[policy]]
paths = ["migrations/**"]
decision = "ask"
message = "Migrations need a review."

[rules]
"remote.push-shared" = "deny"
`

const teamManifest = `name = "team"

[[hook]]
name = "format"
on = ["PostToolUse"]
matcher = "Edit|Write"
run = "hooks/format.sh"
`

// repository times a call in a repository with an applied config, whose script does not take the call.
func repository() {
	with, without := newHome(), newHome()
	with.write("project/.harness/config.toml", repositoryConfig)
	with.write("project/.harness/team/harness.toml", teamManifest)
	with.write("project/.harness/team/hooks/format.sh", "#!/bin/sh\n")
	with.install().run()
	without.install().run()
	with.harness("install", "--apply", "--project", "--frontend", "claude").run()
	call := func(name string, h home, command string) job {
		event, err := json.Marshal(map[string]any{
			"session_id": "bench", "hook_event_name": "PreToolUse", "cwd": h.project(),
			"tool_name": "Bash", "tool_input": map[string]string{"command": command},
		})
		check(err)
		j := h.installed("dispatch", "claude")
		j.name, j.stdin = name, string(event)
		return j
	}
	refusal := call("", with, "npm install")
	refusal.status, refusal.says = 2, "pnpm"
	refusal.run()

	layered := call("with a layer", with, "git status")
	floor := with.job("Go, only reading its input", filepath.Join(*dir, "floor"))
	floor.stdin = layered.stdin
	compare("A call in a repository", 501, floor, call("without a layer", without, "git status"), layered)
}
