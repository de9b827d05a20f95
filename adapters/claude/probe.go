package claude

import (
	"bytes"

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

// readReply reads a reply to PreToolUse as Claude Code does. A reply that Claude Code would ignore,
// letting the call run, is an error.
func readReply(reply frontend.Reply) (hooks.Decision, string, error) {
	switch {
	case reply.Status == wire.Refusal:
		return hooks.Deny, string(bytes.TrimSpace(reply.Stderr)), nil
	case reply.Status != 0:
		return hooks.Pass, "", command.Failed(reply)
	case len(bytes.TrimSpace(reply.Stdout)) == 0:
		return hooks.Pass, "", nil
	}
	var r payload.Reader
	specific := r.Object(r.Open(reply.Stdout), "hookSpecificOutput")
	if len(specific) > 0 && specific.String("hookEventName") != hooks.PreToolUse {
		r.Fail("hookEventName is not %s", hooks.PreToolUse)
	}
	return command.ReadDecision(&r, specific)
}
