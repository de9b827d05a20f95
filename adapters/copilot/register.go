package copilot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/command"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
)

var registration = command.Hook{Frontend: name}

// hookFile is the registration. Its event names start with a capital letter, because only then does
// Copilot CLI include the name in the event that it sends.
type hookFile struct {
	Version int                  `json:"version"`
	Hooks   map[string][]handler `json:"hooks"`
}

type handler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	TimeoutSec int    `json:"timeoutSec"`
}

// Render returns a file with one handler for each event of the table.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	if err := command.CheckRoot(req.Site); err != nil {
		return frontend.Rendering{}, err
	}
	file := hookFile{Version: 1, Hooks: map[string][]handler{}}
	for _, event := range req.Table.Events() {
		timeout := command.Timeout(req.Table.Deadline(event))
		file.Hooks[event] = []handler{{Type: "command", Bash: commandFor(req, event), TimeoutSec: timeout}}
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(file); err != nil {
		return frontend.Rendering{}, fmt.Errorf("writing %s: %w", registrationPath, err)
	}
	proposed, notes := rules.Split(req.Proposal, title)
	notes = append(notes, rules.AllLeftOut(proposed, title+" has no permission rules")...)
	return frontend.Rendering{
		Files:        []frontend.File{{Path: registrationPath, Mode: 0o644, Data: data.Bytes()}},
		SettingsPath: localSettings,
		Entries:      pluginSwitches(req),
		Notes:        append(notes, f.Facts().Notes(req.Table)...),
	}, nil
}

// commandFor returns a command that always succeeds. If it failed, Copilot CLI would refuse every tool
// call without giving a reason.
func commandFor(req frontend.Request, event string) string {
	if event != hooks.SessionStart && event != hooks.PreToolUse {
		return registration.OrExit(req.Site, 0)
	}
	reply := Frontend{}.Encode(&hooks.Event{Name: event}, command.Fallback(req, event))
	return registration.OrPrint(req.Site, strings.TrimSpace(string(reply.Stdout)))
}
