package script

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/protocol/wire"
	"github.com/hookharness/harness/stamp/bom"
)

// maxComplaint is how many bytes of a failed script's output are shown.
const maxComplaint = 1000

// read turns a finished run into an answer.
func (j job) read(r process.Result) (hooks.Answer, error) {
	if j.Event == hooks.WorktreeCreate || j.Event == hooks.WorktreeRemove {
		return readWorktree(r), nil
	}
	if r.End != process.Exited {
		return hooks.Answer{}, failure(r)
	}
	answer, err := j.readOutput(r)
	switch {
	case r.Status == wire.Refusal && answer.Decision() != hooks.Deny:
		answer.Add(wire.Verdict(hooks.Deny, string(r.Stderr)))
		return answer, nil
	case r.Status != 0 && answer.Decision() != hooks.Deny:
		return answer, failure(r)
	}
	return answer, err
}

// readWorktree reads the events whose script does the work itself, so that any
// failure is a refusal, and whose output is a path.
func readWorktree(r process.Result) hooks.Answer {
	if r.Err != nil {
		return hooks.Answer{Verdicts: []hooks.Verdict{wire.Verdict(hooks.Deny, failure(r).Error())}}
	}
	return hooks.Answer{Output: strings.TrimSpace(string(r.Stdout))}
}

func (j job) readOutput(r process.Result) (hooks.Answer, error) {
	if j.Hook.Handler != nil {
		return j.readHandlerOutput(r)
	}
	out := trimOutput(r.Stdout)
	opens := bytes.HasPrefix(out, []byte("{"))
	hasDecision := bytes.Contains(out, []byte(`"permissionDecision"`)) || bytes.Contains(out, []byte(`"decision"`))
	switch {
	case opens && len(r.Stdout) == j.Command.MaxOutput:
		return hooks.Answer{}, fmt.Errorf("its answer is longer than %d bytes", len(r.Stdout))
	case opens && (bytes.HasSuffix(out, []byte("}")) || !outputIsContext(j.Event)):
		return wire.Read(j.Event, out, string(r.Stderr))
	case hasDecision && r.Status == 0 && !outputIsContext(j.Event):
		return hooks.Answer{}, errors.New("it printed text before its JSON answer; send that text to stderr")
	}
	return j.plainAnswer(r.Status, out), nil
}

// plainAnswer reads an output that is not JSON.
func (j job) plainAnswer(status int, out []byte) hooks.Answer {
	switch {
	case status != 0:
		return hooks.Answer{}
	case outputIsContext(j.Event):
		return hooks.Answer{Context: wire.Clip(string(out), wire.MaxContext)}
	}
	return hooks.Answer{Plain: wire.Clip(string(out), wire.MaxContext)}
}

func trimOutput(stdout []byte) []byte {
	return bytes.TrimSpace(bom.Trim(stdout))
}

// outputIsContext reports whether the model gets an event's plain output.
func outputIsContext(event string) bool {
	return event == hooks.SessionStart || event == hooks.UserPromptSubmit || event == "UserPromptExpansion"
}

// failure describes a failed run, with what the script printed on standard error.
func failure(r process.Result) error {
	if complaint := wire.Clip(string(r.Stderr), maxComplaint); complaint != "" {
		return fmt.Errorf("%w: %s", r.Err, complaint)
	}
	return r.Err
}
