package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// backgroundLimit ends a program that is left running. Claude Code does that
// at the end of the session, of which we may never hear.
const backgroundLimit = time.Hour

// maxAnnouncement is how far the line {"async":true} is looked for.
const maxAnnouncement = 4 << 10

func (j job) rewakes() bool { return j.Hook.Handler != nil && j.Hook.Handler.Rewake }

// limitInBackground is how long the job may run once no call waits for it. The
// timeout of a plugin's handler does not count there.
func (j job) limitInBackground() time.Duration {
	if j.Hook.Handler == nil && j.Hook.Timeout > 0 {
		return j.Hook.Limit()
	}
	return backgroundLimit
}

// cutAnnouncement returns what follows a first line {"async":true}, by which a
// plugin's handler says that the call need not wait.
func (j job) cutAnnouncement(stdout []byte) (rest []byte, found bool) {
	line, rest, _ := bytes.Cut(stdout, []byte("\n"))
	if j.Hook.Handler == nil || len(line) > maxAnnouncement {
		return stdout, false
	}
	var first hooks.Object
	if json.Unmarshal(line, &first) != nil || !first.Bool("async") {
		return stdout, false
	}
	return rest, true
}

// readLate reads the result of a run that no call waited for. It is too late to
// decide anything, so the answer only has context for the model.
func (j job) readLate(r process.Result) (hooks.Answer, error) {
	if r.End != process.Exited {
		return hooks.Answer{}, failure(r)
	}
	var texts []string
	var err error
	if !j.rewakes() && bytes.HasPrefix(trimOutput(r.Stdout), []byte("{")) {
		var answer hooks.Answer
		answer, err = j.readOutput(r)
		if json.Valid(trimOutput(r.Stdout)) { // else its context is plain output
			texts = append(texts, answer.Context, answer.Message)
		}
	}
	switch {
	case r.Status == wire.Refusal:
		texts, err = append(texts, j.lateRefusal(r)), nil
	case r.Status != 0:
		err = failure(r)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	return hooks.Answer{Context: strings.Join(texts, "\n")}, err
}

// lateRefusal describes an exit status of 2 that comes too late to refuse anything.
func (j job) lateRefusal(r process.Result) string {
	intro := "The hook " + j.Hook.Name + " ran in the background, and reports:"
	if j.rewakes() {
		intro = cmp.Or(j.Hook.Handler.RewakeMessage, intro)
	}
	return intro + " " + wire.Verdict(hooks.Deny, string(r.Stderr)).Reason
}
