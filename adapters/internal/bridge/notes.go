package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// Limit is something that script hooks on an event cannot do in a frontend.
type Limit struct{ Event, Text string }

// Notes says what the table's script hooks can do in Claude Code but not here:
// the limits of both adapters, and the frontend's own.
func Notes(table *hooks.Table, title string, own ...Limit) []string {
	limits := append([]Limit{
		{hooks.PreToolUse, `"allow" lifts no prompt and "defer" is ignored`},
		{hooks.PostToolUse, "a hook can add to the tool's output but not replace it"},
		{hooks.PermissionRequest, "a hook sees the dialog but cannot answer it"},
	}, own...)
	var notes []string
	for _, event := range Events() {
		var names, texts []string
		for _, h := range table.Hooks {
			if h.IsScript() && slices.Contains(h.On, event) {
				names = append(names, h.Name)
			}
		}
		for _, limit := range limits {
			if limit.Event == event {
				texts = append(texts, limit.Text)
			}
		}
		if len(names) > 0 && len(texts) > 0 {
			notes = append(notes, fmt.Sprintf("%s on %s: in %s, %s", strings.Join(names, ", "), event, title, strings.Join(texts, "; ")))
		}
	}
	return notes
}
