//go:build frontends && linux

package rig

// Pi is the program that oh-my-pi was forked from.
const Pi Frontend = "pi"

// pi has oh-my-pi's shell and write tools, its flags and its RPC mode.
type pi struct{ omp }

// setUp runs pi under bun, since it needs a newer Node than the suite asks for.
func (pi) setUp(m *Machine) {
	m.Root = m.Path("~/.pi/agent")
	m.program = []string{
		module(m.t, "@oven/bun-linux-*/bin/bun"), module(m.t, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
	}
	m.Env = append(m.Env, "PI_OFFLINE=1")
	m.Write(m.Root+"/models.json", mockProvider(m))
	m.Write(m.Root+"/trust.json", toJSON(object{m.Home: true})) // as the user would answer in each project
}

// skill has the shell print a skill's page: pi's model reads it as a file, from the user's root or the project's.
func (p pi) skill(name string) Call {
	return p.shell("cat {~/.pi/agent,.pi}/skills/'" + name + "'/SKILL.md 2>/dev/null; true")
}

func (pi) subagent(string) Call { panic("pi has no subagents") }

// StartPiOnTerminal is Start with pi's terminal interface in place of RPC. The session can only be watched.
func (m *Machine) StartPiOnTerminal(calls ...Call) *Session {
	m.t.Helper()
	m.model.load(calls)
	return &Session{m: m, calls: calls, user: m.openTerminal("Suggest an alternative", "--model", "mock/m1", prompt)}
}
