//go:build frontends && linux

package rig

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
)

// Copilot is GitHub Copilot CLI.
const Copilot Frontend = "copilot"

type copilot struct{}

// unpackCopilot keeps two first starts from each unpacking the program.
var unpackCopilot sync.Once

func (copilot) setUp(m *Machine) {
	m.Root = m.Path("~/.copilot")
	m.program = []string{module(m.t, "@github/copilot-linux-*/copilot")}
	m.must(os.Symlink(m.program[0], m.Path("~/../bin/copilot")))
	m.Env = append(m.Env, "COPILOT_OFFLINE=true", "COPILOT_MODEL=m1",
		"COPILOT_PROVIDER_BASE_URL="+m.model.url+"/v1", "COPILOT_PROVIDER_API_KEY=dummy")
	m.TrustInCopilot(m.Home)

	// The program unpacks 235 MB into its cache, which all machines share, beside the installed packages.
	cache := filepath.Join(filepath.Dir(os.Getenv(modulesVar)), "copilot-cache")
	m.must(os.MkdirAll(cache, 0o755))
	m.must(os.MkdirAll(m.Path("~/.cache"), 0o755))
	m.must(os.Symlink(cache, m.Path("~/.cache/copilot")))
	unpackCopilot.Do(func() { m.Program("--help") })
}

// TrustInCopilot makes these the only folders that the user has trusted. At first that is all of Home.
func (m *Machine) TrustInCopilot(folders ...string) {
	m.t.Helper()
	m.Write("~/.copilot/config.json", toJSON(object{"trustedFolders": append([]string{}, folders...)}))
}

func (copilot) shell(command string) Call {
	return Call{"bash", object{"command": command, "description": "Run it"}}
}

func (copilot) write(path, content string) Call {
	return Call{"create", object{"path": path, "file_text": content}}
}

func (copilot) skill(name string) Call { return Call{"skill", object{"skill": name}} }

func (copilot) subagent(agent string) Call {
	return Call{"task", object{
		"agent_type": cmp.Or(agent, "general-purpose"), "name": "helper", "description": "Help", "prompt": SubagentTask,
	}}
}

func (copilot) unattended(*Machine) []string {
	return []string{"--allow-all-tools", "--allow-all-paths", "-p", prompt}
}

func (copilot) attend(m *Machine) user {
	return m.openTerminal("esc to cancel", "--allow-all-tools", "--allow-all-paths", "-i", prompt)
}
