package claude

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp"
)

// grace is how long Claude Code waits past the deadline of dispatch.
const grace = 5 * time.Second

// handler is one hook in a settings file. Claude Code ignores the whole file
// over a null in it.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Timeout is in seconds.
	Timeout   float64 `json:"timeout"`
	OnFailure string  `json:"onFailure,omitempty"`
}

// Render returns one handler for each event of the table, and the proposal,
// which is in Claude Code's shape already.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	if !utf8.ValidString(quotedBinary(req.Site)) {
		return frontend.Rendering{}, fmt.Errorf("%q is not UTF-8, so a settings file cannot name it; rename the folder", req.Root)
	}
	out := frontend.Rendering{SettingsPath: settingsFile(req.Site)}
	for _, event := range registeredEvents(req.Table) {
		out.Entries = append(out.Entries, stamp.Entry{
			Kind: stamp.Handler, Path: []string{"hooks", event}, Value: payload.Marshal(newHandler(req, event)),
			Noun: "hook", Label: event,
		})
	}
	for _, e := range req.Proposal {
		if err := checkEntry(e); err != nil {
			out.Notes = append(out.Notes, fmt.Sprintf("in the proposal, %v, and Claude Code would ignore all of %s, so it is left out; mend the bundle", err, out.SettingsPath))
		} else {
			out.Entries = append(out.Entries, e)
		}
	}
	out.Notes = append(out.Notes, nativeTwins(req)...)
	return f.forVersion(out, req.Version), nil
}

// registeredEvents adds to a table's events that of a skill's inline command,
// if a hook would judge the same command in a tool call.
func registeredEvents(table *hooks.Table) []string {
	all := table.Events()
	isNeeded := slices.ContainsFunc(table.Hooks, hooks.Hook.JudgesSkillCommands)
	if isNeeded && !slices.Contains(all, hooks.PreSkillShellCommand) {
		all = slices.Insert(all, slices.Index(all, hooks.PreToolUse)+1, hooks.PreSkillShellCommand)
	}
	return all
}

// deadline is how long dispatch may take over an event.
func deadline(table *hooks.Table, event string) time.Duration {
	if event == hooks.PreSkillShellCommand {
		return max(table.Deadline(event), table.Deadline(hooks.PreToolUse))
	}
	return table.Deadline(event)
}

func newHandler(req frontend.Request, event string) handler {
	h := handler{
		Type:    "command",
		Command: quotedBinary(req.Site) + " dispatch " + frontendName,
		Timeout: math.Ceil((deadline(req.Table, event) + grace).Seconds()),
	}
	switch {
	case event == hooks.SessionStart:
		h.Command += ` || printf '%s\n' ` + shell.Quote(deadWarning(req.Remedy))
	case req.Table.Block && (event == hooks.PreToolUse || event == hooks.PreSkillShellCommand):
		// Older versions ignore onFailure. The fallback has no message of its
		// own, since the model is shown the whole command with every refusal.
		h.Command, h.OnFailure = h.Command+" || exit 2", "block"
	}
	return h
}

// quotedBinary returns the root's copy of harness as one shell word. Inside
// HOME it is the same text on every machine that shares the settings.
func quotedBinary(site frontend.Site) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace
	path := filepath.Join(site.Root, hooks.BinaryPath)
	if rel, err := filepath.Rel(site.Home, path); err == nil && filepath.IsLocal(rel) {
		return `"$HOME/` + escape(rel) + `"`
	}
	return `"` + escape(path) + `"`
}

// deadWarning is the answer to SessionStart where the binary cannot run.
func deadWarning(remedy string) string {
	warning := hooks.Warning("harness: its hooks are registered, but its program is missing or cannot run, so no guard is working. Run: " + remedy)
	return strings.TrimSpace(string(newOutput(hooks.SessionStart, warning).bytes()))
}

// isOurs reports whether a command has a shape that newHandler gives, for any
// root and however it is quoted. One that the user has built on is theirs.
func isOurs(command string) bool {
	if !strings.Contains(command, "dispatch") {
		return false
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	stmt := file.Stmts[0]
	if or, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && !stmt.Background && isFallback(words(or.Y)) {
		stmt = or.X
	}
	w := words(stmt)
	return len(w) == 3 && strings.HasSuffix(w[0], "/"+hooks.BinaryPath) && w[1] == "dispatch" && w[2] == frontendName
}

func isFallback(w []string) bool {
	return len(w) == 2 && w[0] == "exit" || len(w) == 3 && w[0] == "printf"
}

// words returns the words of a plain command, and nil for anything else.
func words(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background || len(stmt.Redirs)+len(call.Assigns) > 0 {
		return nil
	}
	texts := make([]string, len(call.Args))
	for i, word := range call.Args {
		texts[i] = unquoted(word.Parts)
	}
	return texts
}

// unquoted joins the parts of a word, with "$" for each expansion.
func unquoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquoted(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}
