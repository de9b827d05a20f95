package checks

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/flat"
	"github.com/hookharness/harness/hooks/checks/state"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/script"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxReason is how many bytes of a reason reach the model.
const maxReason = 4000

// payload is what a script reads on standard input.
type payload struct {
	Event          flat.Event              `json:"event"`
	TranscriptPath string                  `json:"transcriptPath"`
	Context        map[string]contextState `json:"context"`
	// Only a context's scripts get these two.
	CurrentContext *contextState          `json:"currentContext,omitempty"`
	LastVerdicts   map[string]lastVerdict `json:"gates,omitzero"`
}

// encode writes a line of JSON in which grep finds "<" and "&" as they are.
func encode(value any) []byte {
	return append(hooks.Marshal(value), '\n')
}

// sessionID returns the event's session. Events without one share the id "none".
func sessionID(c *hooks.Call) string {
	return cmp.Or(strings.ReplaceAll(c.Session, "\x00", ""), "none")
}

// layerSessionID returns the id under which a row's layer keeps its state. That of a
// project has a suffix, since the user may have a rule script or context of the same name.
func layerSessionID(c *hooks.Call) string {
	root := projectRoot(c.Hook)
	if c.Table.Repository && !c.Host.Direct {
		root = c.Host.Root // it is registered with the frontend itself
	}
	if root == "" {
		return sessionID(c)
	}
	sum := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%s-%x", sessionID(c), sum[:4])
}

// run is one finished run of a script.
type run struct {
	process.Result
	call *hooks.Call
	// file is relative to the root.
	file string
}

func runScript(c *hooks.Call, file string, p payload) run {
	ctx, cancel := context.WithTimeout(c.Context, c.Hook.Gate.ScriptLimit())
	defer cancel()
	dir := p.Event.Workspace
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Join(c.Host.Root, c.Hook.Dir)
	}
	env := append(script.Env(c), // of two values the last counts
		"HARNESS_WORKSPACE="+p.Event.Workspace, "HARNESS_TRANSCRIPT="+c.Transcript,
		state.RuleVar+"="+c.Hook.Name, state.SessionVar+"="+layerSessionID(c), "PATH="+searchPath(), "PWD="+dir)
	cmd := process.Command{Path: filepath.Join(c.Host.Root, file), Dir: dir, Env: env, Stdin: encode(p)}
	return run{cmd.Run(ctx), c, file}
}

// searchPath returns a PATH on which "harness" is the running program. If that is
// so already, it returns the user's PATH unchanged.
func searchPath() string {
	path := cmp.Or(os.Getenv("PATH"), "/usr/local/bin:/usr/bin:/bin")
	self, err := os.Executable()
	if err != nil {
		return path
	}
	if found, err := exec.LookPath("harness"); err == nil && safefs.Resolve(found) == safefs.Resolve(self) {
		return path
	}
	return filepath.Dir(self) + string(filepath.ListSeparator) + path
}

// reported tells the host how the run went, and returns the refusal unchanged.
func (r run) reported(no *refusal) *refusal {
	var failure error
	if no != nil && no.failed {
		failure = errors.New(no.reason)
	}
	script.Report(r.call, r.Result, failure)
	return no
}

// refusal returns why the script refused or failed, or nil if it exited with status 0.
func (r run) refusal() *refusal {
	if r.Err == nil {
		return nil
	}
	if no := r.runFailure(); no != nil {
		return no
	}
	if said := r.reason(); said != "" {
		return &refusal{reason: said}
	}
	reason := fmt.Sprintf("The check %s refused with exit status %d and gave no reason.", label(r.file), r.Status)
	return &refusal{reason: reason}
}

// reason returns the script's reason. It looks for JSON on standard output, then for text
// there, then for text on standard error.
func (r run) reason() string {
	stdout := string(bytes.TrimSpace(r.Stdout))
	var answer map[string]any
	if json.Unmarshal(r.Stdout, &answer) == nil {
		if reason, ok := answer["reason"].(string); ok {
			stdout = strings.TrimSpace(reason)
		}
	}
	return clip(cmp.Or(stdout, string(bytes.TrimSpace(r.Stderr))))
}

// runFailure returns the refusal for a script that failed to run, or nil if it ran and decided.
func (r run) runFailure() *refusal {
	const notExecutable, notFound = 126, 127
	c := r.call
	broke := func(format string, args ...any) *refusal { return broken(c, r.file, fmt.Sprintf(format, args...)) }
	switch {
	case r.End == process.NotStarted:
		if _, err := os.Stat(filepath.Join(c.Host.Root, r.file)); safefs.Absent(err) {
			return missing(c, r.file)
		}
		return broke("%v; install the interpreter that its #! line names, or fix that line", r.Err)
	case r.End == process.Signaled:
		return broke("was killed by a signal (%v); fix the script, or give it more memory", r.Signal)
	case r.End == process.TimedOut && process.Interrupted(c.Context):
		return interruption(r.file)
	case r.End == process.TimedOut && isOutOfTime(c.Context):
		return broke("was stopped, as the time for the whole call ran out; " +
			"change fewer files in one call, or make the checks faster")
	case r.End == process.TimedOut:
		return broke("ran past its limit of %v; make it faster, or raise timeout in harness.toml",
			c.Hook.Gate.ScriptLimit())
	case (r.Status == notExecutable || r.Status == notFound) && len(bytes.TrimSpace(r.Stdout)) == 0:
		return broke("could not run a program (exit status %d: %s); install that program",
			r.Status, cmp.Or(r.reason(), "no message"))
	}
	return nil
}

// isOutOfTime reports whether a row's time is up, or so nearly that a script was ended for it.
func isOutOfTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() != nil || ok && time.Until(deadline) < margin
}

// broken returns the refusal for a faulty file of the bundle, which the model cannot fix.
func broken(c *hooks.Call, file, clause string) *refusal {
	return failure("%s %s. This is refused until the problem is fixed. "+
		"Tell the user, who can also set %s = false under [hooks] in the config.",
		label(file), clause, c.Hook.Name)
}

func interruption(file string) *refusal {
	return failure("%s was interrupted before it decided; try again.", label(file))
}

func missing(c *hooks.Call, file string) *refusal {
	no := broken(c, file, "is missing")
	no.missing = true
	return no
}

// label names an installed file by its bundle and its path there.
func label(file string) string { return hooks.InFolder(file) }

func clip(text string) string {
	if len(text) > maxReason {
		text = text[:maxReason] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
