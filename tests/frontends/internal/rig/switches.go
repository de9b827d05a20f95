//go:build frontends && linux

package rig

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
)

// script puts a shell script on the machine's PATH, which runs argv with its own arguments added.
func (m *Machine) script(name string, argv []string) {
	m.t.Helper()
	text := "#!/bin/sh\nexec"
	for _, word := range argv {
		text += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	path := m.Path("~/../bin/" + name)
	m.must(os.RemoveAll(path)) // it may be a link to the real program
	m.Write(path, text+` "$@"`+"\n")
}

// ClaudeOnPath lets harness find the machine's Claude Code.
func (m *Machine) ClaudeOnPath() {
	m.t.Helper()
	m.script("claude", m.program)
}

// UseOldClaude replaces Claude Code by the old release in package.json, on the PATH too.
func (m *Machine) UseOldClaude() {
	m.t.Helper()
	node, err := exec.LookPath("node")
	m.must(err)
	m.program = []string{node, module(m.t, "claude-code-old/cli.js")}
	m.ClaudeOnPath()
}

// Manage gives Claude Code and harness an administrator's settings file. Each of them then runs
// in a mount namespace of its own, with another /etc/claude-code; the real /etc is not written.
func (m *Machine) Manage(settings string) {
	m.t.Helper()
	const mount = `mount -t overlay overlay -o "lowerdir=$0:/etc" /etc &&
		mount --bind "$0/claude-code" /etc/claude-code && exec "$@"`
	m.Write("~/../etc/claude-code/managed-settings.json", settings)
	private := func(argv ...string) []string {
		unshare := []string{"unshare", "--mount", "--propagation", "private", "sh", "-c", mount, m.Path("~/../etc")}
		return append(unshare, argv...)
	}
	m.program = private(m.program...)
	m.script("harness", private(os.Getenv(binaryVar)))
}

// RunWith is Run with more flags for the frontend.
func (m *Machine) RunWith(flags []string, calls ...Call) Transcript {
	m.t.Helper()
	return m.runAs(append(m.Frontend.driver().unattended(m), flags...), calls)
}

// RunOldClaude is Run without the flags that the old release lacks.
func (m *Machine) RunOldClaude(calls ...Call) Transcript {
	m.t.Helper()
	return m.runAs(claude{}.args("-p"), calls)
}

func (m *Machine) runAs(args []string, calls []Call) Transcript {
	m.t.Helper()
	m.model.load(calls)
	return m.transcript(calls, m.Program(args...))
}

// A Checkup is the outcome of `harness doctor`.
type Checkup struct {
	Failed bool
	// Codes are those of its findings.
	Codes  []string
	Output string
}

// Doctor runs `harness doctor`, which may fail.
func (m *Machine) Doctor() Checkup {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := m.command([]string{"harness", "doctor", "--json"})
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	failed := m.spawn(cmd).wait() != nil
	var report struct {
		Roots []struct{ Findings []struct{ Code string } }
	}
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		m.t.Fatalf("harness doctor: %v\n%s%s", err, &stdout, &stderr)
	}
	checkup := Checkup{Failed: failed, Output: stdout.String()}
	for _, root := range report.Roots {
		for _, finding := range root.Findings {
			checkup.Codes = append(checkup.Codes, finding.Code)
		}
	}
	return checkup
}
