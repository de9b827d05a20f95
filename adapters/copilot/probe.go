package copilot

import (
	"bytes"
	"fmt"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Probe prepares a call through the command that Render registers.
func (f Frontend) Probe(req frontend.Request, shellCommand, _ string) (frontend.Probe, error) {
	probe, err := command.Probe(f, req, commandFor(req, hooks.PreToolUse), shellCommand)
	probe.Read = readReply
	return probe, err
}

// readReply reads a reply to PreToolUse as Copilot CLI does. The registered command exits with 0 even
// if harness fails, so only its standard error shows a failure.
func readReply(reply frontend.Reply) (hooks.Decision, string, error) {
	if stderr := bytes.TrimSpace(reply.Stderr); reply.Status != 0 || len(stderr) > 0 {
		return hooks.Pass, "", fmt.Errorf("the registered command failed: %s", stderr)
	}
	var r payload.Reader
	var answer hooks.Object
	for line := range bytes.Lines(reply.Stdout) {
		if fields := r.Open(line); fields.String("type") != progressType {
			answer = fields
		}
	}
	return command.ReadDecision(&r, answer)
}
