package claude

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

var registration = command.Hook{Frontend: frontendName}

// handler is one hook in a settings file. A null in it would make Claude Code ignore the whole file.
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
	if err := command.CheckRoot(req.Site); err != nil {
		return frontend.Rendering{}, err
	}
	out := frontend.Rendering{SettingsPath: settingsFile(req.Site)}
	for _, event := range registeredEvents(req.Table) {
		out.Entries = append(out.Entries, command.Entry(event, newHandler(req, event)))
	}
	for _, e := range req.Proposal {
		if err := checkEntry(e); err != nil {
			out.Notes = append(out.Notes, fmt.Sprintf("in the proposal, %v, and Claude Code would ignore all of %s, "+
				"so it is left out; fix the bundle", err, out.SettingsPath))
		} else {
			out.Entries = append(out.Entries, e)
		}
	}
	out.Notes = append(out.Notes, duplicatePluginNotes(req)...)
	return f.forVersion(out, req.Version), nil
}

// registeredEvents returns a table's events. It adds PreSkillShellCommand, the event for a command in
// the text of a skill, if a hook would check the same command in a tool call.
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
		Command: registration.Line(req.Site),
		Timeout: float64(command.Timeout(deadline(req.Table, event))),
	}
	switch {
	case event == hooks.SessionStart:
		h.Command = registration.OrPrint(req.Site, cannotRunReply(req))
	case req.Table.Block && (event == hooks.PreToolUse || event == hooks.PreSkillShellCommand):
		// Older versions ignore onFailure. The fallback has no message of its
		// own, since the model is shown the whole command with every refusal.
		h.Command, h.OnFailure = registration.OrExit(req.Site, wire.Refusal), "block"
	}
	return h
}

// cannotRunReply is what the SessionStart handler prints if the binary cannot run.
func cannotRunReply(req frontend.Request) string {
	reply := wire.Write(&hooks.Event{Name: hooks.SessionStart}, command.Fallback(req, hooks.SessionStart))
	return strings.TrimSpace(string(reply.Stdout))
}

func isOurs(line string) bool { return registration.IsOurs(line) }
