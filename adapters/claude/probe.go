package claude

import (
	"bytes"
	"fmt"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// Probe prepares a call through the command that Render registers.
func (f Frontend) Probe(req frontend.Request, shellCommand, _ string) (frontend.Probe, error) {
	probe, err := command.Probe(f, req, newHandler(req, hooks.PreToolUse).Command, shellCommand)
	probe.Read = readReply
	return probe, err
}

// readReply takes a reply to PreToolUse as Claude Code does. What it would
// drop, letting the call run, is an error.
func readReply(reply frontend.Reply) (hooks.Decision, string, error) {
	switch stderr := bytes.TrimSpace(reply.Stderr); {
	case reply.Status == wire.Refusal:
		return hooks.Deny, string(stderr), nil
	case reply.Status != 0:
		return hooks.Pass, "", fmt.Errorf("the registered command exited with status %d: %s", reply.Status, stderr)
	case len(bytes.TrimSpace(reply.Stdout)) == 0:
		return hooks.Pass, "", nil
	}
	var r payload.Reader
	specific := r.Object(r.Open(reply.Stdout), "hookSpecificOutput")
	if len(specific) > 0 && specific.String("hookEventName") != hooks.PreToolUse {
		r.Fail("hookEventName is not %s", hooks.PreToolUse)
	}
	var decision hooks.Decision
	if name := r.String(specific, "permissionDecision"); name != "" && decision.UnmarshalText([]byte(name)) != nil {
		r.Fail("%q is no decision", name)
	}
	if r.Err != nil {
		return hooks.Pass, "", fmt.Errorf("the registered command printed no valid answer: %w", r.Err)
	}
	return decision, specific.String("permissionDecisionReason"), nil
}
