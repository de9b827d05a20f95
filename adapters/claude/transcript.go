package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// TranscriptDirs returns the folder in which each project has a folder of sessions.
func (Frontend) TranscriptDirs(site frontend.Site) []string {
	return []string{filepath.Join(site.Root, "projects")}
}

// Recall reads a message from the user or the model. Each message names its own working directory.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (turn frontend.Turn, ok bool) {
	var r payload.Reader
	kind := r.String(line, "type")
	if kind != "user" && kind != "assistant" {
		return turn, false
	}
	s.ID = cmp.Or(r.String(line, "sessionId"), s.ID)
	s.Enter(r.String(line, "cwd"))
	message := r.Object(line, "message")
	switch {
	case kind == "assistant":
		for _, block := range r.Blocks(message, "tool_use") {
			turn.Calls = append(turn.Calls, pastCall(block, s))
		}
	case !line.Bool("isMeta") && !line.Bool("isSidechain") && !line.Bool("isCompactSummary"):
		turn.Prompt = userText(&r, message)
	}
	turn.Err = r.Err
	return turn, true
}

func pastCall(block hooks.Object, s *frontend.Session) *hooks.Event {
	var r payload.Reader
	e := payload.PastCall(s, r.String(block, "id"))
	e.Tool, e.Input = r.String(block, "name"), r.Object(block, "input")
	decodeTool(&r, e, s.Env)
	return r.Finish(e)
}

// userText returns the text of a user's message, without the parts that Claude Code adds itself.
func userText(r *payload.Reader, message hooks.Object) string {
	generated := []string{
		"<system-reminder>", "<task-notification>", "<local-command-",
		"<bash-stdout>", "<bash-stderr>", "[Request interrupted",
	}
	var parts []string
	for _, block := range r.Blocks(message, "text") {
		text := strings.TrimSpace(r.String(block, "text"))
		if !slices.ContainsFunc(generated, func(prefix string) bool { return strings.HasPrefix(text, prefix) }) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
