// Package command is shared by the frontends whose hooks are shell commands in a JSON file. It builds
// the command that starts dispatch, recognises that command in a settings file, and tests it.
package command

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp"
)

// grace is how long a frontend waits past the deadline of dispatch.
const grace = 5 * time.Second

// Hook is the registration of one frontend, by its name.
type Hook struct{ Frontend string }

// Line returns the command that runs a root's hooks. Inside HOME it is the
// same text on every machine that shares the settings.
func (h Hook) Line(site frontend.Site) string { return quotedBinary(site) + " dispatch " + h.Frontend }

// OrPrint returns Line with a fallback: if harness cannot run, the command prints a text and succeeds.
func (h Hook) OrPrint(site frontend.Site, text string) string {
	return h.Line(site) + ` || printf '%s\n' ` + shell.Quote(text)
}

// OrExit returns Line with a fallback: if harness cannot run or exits with an error, the command has the given status.
func (h Hook) OrExit(site frontend.Site, status int) string {
	return fmt.Sprintf("%s || exit %d", h.Line(site), status)
}

// OrCat returns Line with a fallback: if harness cannot run, the command prints a file of the root.
// What it then says can change while the command stays the same.
func (h Hook) OrCat(site frontend.Site, rel string) string {
	return h.Line(site) + " || cat " + quotedPath(site, filepath.Join(site.Root, rel))
}

// Entry returns the settings entry that registers a handler for an event.
func Entry(event string, handler any) stamp.Entry {
	return stamp.Entry{
		Kind: stamp.Handler, Path: []string{"hooks", event}, Value: hooks.Marshal(handler),
		Noun: stamp.NounHook, Label: event,
	}
}

// CheckRoot refuses a root that a JSON file cannot name.
func CheckRoot(site frontend.Site) error {
	if !utf8.ValidString(quotedBinary(site)) {
		return fmt.Errorf("%q is not UTF-8, so it cannot go in a settings file; rename the folder", site.Root)
	}
	return nil
}

// Timeout returns the whole seconds that a frontend must wait for an event with the given deadline.
func Timeout(deadline time.Duration) int { return int(math.Ceil((deadline + grace).Seconds())) }

// CannotRun is the cause that every answer of [Fallback] gives.
const CannotRun = "its program is missing or cannot run"

// Fallback returns the answer to SessionStart or PreToolUse for when the binary cannot run. Its
// texts are part of registered commands, so changing them changes the users' settings files.
func Fallback(req frontend.Request, event string) hooks.Answer {
	if event == hooks.PreToolUse && req.Table.Block {
		reason := CannotRun + `, and the config says on_failure = "block". Ask the user to run: ` + req.Remedy
		return hooks.Answer{Verdicts: []hooks.Verdict{{Hook: "harness", Decision: hooks.Deny, Reason: reason}}}
	}
	warning := hooks.Warning("harness: its hooks are registered, but " + CannotRun +
		", so no guard is working. Run: " + req.Remedy)
	if event == hooks.PreToolUse {
		return hooks.Answer{Message: warning.Message} // the model was told when the session started
	}
	return warning
}

// quotedBinary returns the root's copy of harness as one shell word.
func quotedBinary(site frontend.Site) string { return quotedPath(site, site.Binary()) }

func quotedPath(site frontend.Site, path string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace
	rel, err := filepath.Rel(site.Home, path)
	if err == nil && filepath.IsLocal(rel) {
		return `"$HOME/` + escape(rel) + `"`
	}
	return `"` + escape(path) + `"`
}
