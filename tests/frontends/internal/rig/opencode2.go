//go:build frontends && linux

package rig

import (
	"cmp"
	"errors"
	"net"
	"strings"
)

type opencode2 struct{}

func (opencode2) setUp(m *Machine) {
	m.setUpOpenCode("@opencode/cli-linux-*/bin/opencode", object{})
}

// UseService makes OpenCode 2 work as it does by default: the first session starts a background
// service, which serves the later ones too. Otherwise each session has a server of its own.
func (m *Machine) UseService() {
	m.t.Helper()
	m.service = true
	// The default port is fixed, and machines run side by side.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	m.must(err)
	_, port, err := net.SplitHostPort(listener.Addr().String())
	m.must(errors.Join(err, listener.Close()))
	m.Program("service", "set", "port", port)
	m.t.Cleanup(func() { m.Program("service", "stop") })
}

func (opencode2) shell(command string) Call { return Call{"shell", object{"command": command}} }

func (opencode2) write(path, content string) Call {
	return Call{"write", object{"path": path, "content": content}}
}

func (opencode2) skill(name string) Call { return Call{"skill", object{"id": name}} }

func (opencode2) subagent(agent string) Call {
	return Call{"subagent", object{"agent": cmp.Or(agent, "general"), "description": "Help", "prompt": SubagentTask}}
}

func (opencode2) args(m *Machine, args ...string) []string {
	if m.service {
		return args
	}
	return append(args, "--standalone")
}

func (o opencode2) unattended(m *Machine) []string { return o.args(m, "run", prompt) }

// attend types the prompt. With --prompt, OpenCode may send it to a model of its own before it has read the config.
func (o opencode2) attend(m *Machine) user {
	m.t.Helper()
	term := m.openTerminal("Allow once", o.args(m)...)
	m.must(term.proc.until(func() bool { return strings.Contains(term.shown(), "· m1") }))
	m.must(term.enter(prompt, func() bool {
		heard, _ := m.model.transcript()
		return heard.Context != ""
	}))
	return haltingTerminal{term}
}
