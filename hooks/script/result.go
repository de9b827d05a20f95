package script

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
)

// refusal is the exit status by which a script refuses.
const refusal = 2

// How many bytes of a text reach the user or the model.
const (
	maxComplaint = 1000
	maxReason    = 10_000
	maxContext   = 64 << 10
)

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
	case r.Status == refusal && answer.Decision() != hooks.Deny:
		answer.Add(verdict(hooks.Deny, string(r.Stderr)))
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
		return hooks.Answer{Verdicts: []hooks.Verdict{verdict(hooks.Deny, failure(r).Error())}}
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
		return readJSON(j.Event, out, string(r.Stderr))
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
		return hooks.Answer{Context: clip(string(out), maxContext)}
	}
	return hooks.Answer{Plain: clip(string(out), maxContext)}
}

func trimOutput(stdout []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte("\xef\xbb\xbf")))
}

// outputIsContext reports whether the model gets an event's plain output.
func outputIsContext(event string) bool {
	return event == hooks.SessionStart || event == hooks.UserPromptSubmit || event == "UserPromptExpansion"
}

// failure words a bad end, with the script's own complaint.
func failure(r process.Result) error {
	if complaint := clip(string(r.Stderr), maxComplaint); complaint != "" {
		return fmt.Errorf("%w: %s", r.Err, complaint)
	}
	return r.Err
}

func verdict(d hooks.Decision, reason string) hooks.Verdict {
	return hooks.Verdict{Decision: d, Reason: cmp.Or(clip(reason, maxReason), "the hook gave no reason")}
}

// clip makes a script's output a text of bounded length.
func clip(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "... (the rest is cut off)"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
