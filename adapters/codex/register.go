package codex

import (
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/hooks"
)

// The user trusts the exact text of a handler, and Codex does not run a handler that has changed. So
// nothing in ours may depend on the config or on harness's version, including these timeouts and
// paths.
const (
	// timeout is in seconds. For SessionEnd and Interrupt, Codex allows no more than shortTimeout.
	timeout      = 600
	shortTimeout = 3
	// fallbackDir holds the answers for when harness cannot run. It is outside the program's folder,
	// so that it is still there if that folder is deleted.
	fallbackDir = "harness-fallback"
)

var registration = command.Hook{Frontend: frontendName}

// Render returns one handler for each event of the table, their fallbacks, and a file of the proposed rules.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	err := command.CheckRoot(req.Site)
	if err != nil {
		return frontend.Rendering{}, err
	}
	out := frontend.Rendering{SettingsPath: hooksFile}
	out.Files, out.ProposalNotes = renderRules(req.Proposal)
	out.Notes = f.Facts().Notes(req.Table)
	if !req.Table.Carried && isLinkedWorktree(req.Site) {
		out.Notes = append(out.Notes, worktreeProblem+"; "+worktreeFix)
	}
	for _, event := range req.Table.Events() {
		out.Entries = append(out.Entries, command.Entry(event, newHandler(req.Site, event)))
		if hasFallback(event) {
			reply := f.Encode(&hooks.Event{Name: event}, command.Fallback(req, event))
			out.Files = append(out.Files, frontend.File{Path: fallbackFile(event), Mode: 0o644, Data: reply.Stdout})
		}
	}
	return out, nil
}

func newHandler(site frontend.Site, event string) handler {
	line, seconds := registration.Line(site), uint64(timeout)
	if hasFallback(event) {
		line = registration.OrCat(site, fallbackFile(event))
	}
	if slices.Contains([]string{eventname.SessionEnd, eventname.Interrupt}, event) {
		seconds = shortTimeout
	}
	return handler{Type: "command", Command: line, Timeout: &seconds}
}

func hasFallback(event string) bool { return event == hooks.SessionStart || event == hooks.PreToolUse }

func fallbackFile(event string) string { return fallbackDir + "/" + event + ".json" }
