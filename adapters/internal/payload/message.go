package payload

import (
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
)

// Blocks returns the blocks of one type in a message's content. Content that
// is a string counts as one block of the type "text".
func (r *Reader) Blocks(message hooks.Object, kind string) []hooks.Object {
	if content := message["content"]; len(content) > 0 && content[0] == '"' {
		if kind != "text" {
			return nil
		}
		return []hooks.Object{{"text": content}}
	}
	var blocks []hooks.Object
	for _, item := range r.List(message, "content") {
		if block := r.AsObject(item, "an item of content"); r.String(block, "type") == kind {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Prompt joins the text blocks of a user's message.
func (r *Reader) Prompt(message hooks.Object) string {
	var parts []string
	for _, block := range r.Blocks(message, "text") {
		parts = append(parts, r.String(block, "text"))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// PastCall starts the event for a tool call in a transcript. The caller adds the tool and its input.
func PastCall(s *frontend.Session, id string) *hooks.Event {
	e := &hooks.Event{Name: hooks.PreToolUse, Session: s.ID, Cwd: s.Cwd, Fields: hooks.Object{}}
	e.Fields.Set("tool_use_id", id)
	return e
}
