package codex

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/hooks"
)

// Probe prepares a call through the command that Render registers.
func (f Frontend) Probe(req frontend.Request, shellCommand, _ string) (frontend.Probe, error) {
	probe, err := command.Probe(f, req, newHandler(req.Site, hooks.PreToolUse).Command, shellCommand)
	probe.Read = readReply
	return probe, err
}

// readReply reads a reply to PreToolUse as Codex does. A reply that Codex would ignore, letting the
// call run, is an error.
func readReply(reply frontend.Reply) (hooks.Decision, string, error) {
	if reply.Status != 0 {
		return hooks.Pass, "", command.Failed(reply)
	}
	if len(bytes.TrimSpace(reply.Stdout)) == 0 {
		return hooks.Pass, "", nil
	}
	var out output
	decoder := json.NewDecoder(bytes.NewReader(reply.Stdout))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&out)
	switch {
	case err != nil:
		return hooks.Pass, "", command.InvalidAnswer(err)
	case out.Specific.Permission == hooks.Deny:
		return hooks.Deny, out.Specific.Reason, nil
	case bytes.Contains(reply.Stdout, []byte(command.CannotRun)):
		stderr := bytes.TrimSpace(reply.Stderr)
		return hooks.Pass, "", fmt.Errorf("the registered command could not run harness: %s", stderr)
	}
	return hooks.Pass, "", nil
}
