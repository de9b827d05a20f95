package command

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Sampler is the part of a frontend that builds an event in the frontend's own format.
type Sampler interface {
	Sample(e *hooks.Event) ([]byte, bool)
}

// Probe prepares to run a registered line on a PreToolUse event for a shell command. It runs the line
// as the frontend does: in /bin/sh, with the HOME of the request. The caller must set Read.
func Probe(f Sampler, req frontend.Request, line, shellCommand string) (frontend.Probe, error) {
	e := hooks.Event{
		Name: hooks.PreToolUse, Session: hooks.ProbeSession, Cwd: req.Cwd, Tool: "Bash", Input: hooks.Object{},
	}
	e.Input.Set("command", shellCommand)
	event, ok := f.Sample(&e)
	if !ok || !slices.Contains(req.Table.Events(), hooks.PreToolUse) {
		return frontend.Probe{}, errors.New("no installed hook runs before a tool call; turn one on in the config")
	}
	return frontend.Probe{Argv: []string{"/usr/bin/env", "HOME=" + req.Home, "/bin/sh", "-c", line}, Stdin: event}, nil
}

// ReadDecision returns the decision and the reason in an answer to PreToolUse, which r has read.
func ReadDecision(r *payload.Reader, answer hooks.Object) (hooks.Decision, string, error) {
	var decision hooks.Decision
	word := r.String(answer, "permissionDecision")
	if word != "" && decision.UnmarshalText([]byte(word)) != nil {
		r.Fail("%q is not a valid permissionDecision", word)
	}
	if r.Err != nil {
		return hooks.Pass, "", InvalidAnswer(r.Err)
	}
	return decision, answer.String("permissionDecisionReason"), nil
}

// InvalidAnswer returns the error for a reply that the frontend could not read.
func InvalidAnswer(cause error) error {
	return fmt.Errorf("the registered command printed no valid answer: %w", cause)
}

// Failed returns the error for a reply with an unexpected exit status.
func Failed(reply frontend.Reply) error {
	return fmt.Errorf("the registered command exited with status %d: %s", reply.Status, bytes.TrimSpace(reply.Stderr))
}
