package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// Notes tells the user what the table's script hooks can do in Claude Code but not in this frontend.
// Plugins have too many handlers to name, so they share one note.
func (f Facts) Notes(table *hooks.Table) []string {
	title, limits := f.Title, f.Can.Limits
	var notes, pluginEvents []string
	for _, event := range f.Events {
		var texts []string
		for _, limit := range limits {
			if limit.Event == event {
				texts = append(texts, limit.Text)
			}
		}
		if len(texts) == 0 {
			continue
		}
		scripts, hasHandlers := hooksOn(table, event)
		if len(scripts) > 0 {
			names := strings.Join(scripts, ", ")
			notes = append(notes, fmt.Sprintf("%s on %s: in %s, %s", names, event, title, strings.Join(texts, "; ")))
		}
		if hasHandlers {
			pluginEvents = append(pluginEvents, event)
		}
	}
	if len(pluginEvents) > 0 {
		notes = append(notes, fmt.Sprintf("plugins' hooks on %s have limits in %s; see its page in the manual",
			strings.Join(pluginEvents, ", "), title))
	}
	return notes
}

// hooksOn names the bundles' own scripts on an event, and reports whether a plugin has a handler on it.
func hooksOn(table *hooks.Table, event string) (scripts []string, hasHandlers bool) {
	for _, h := range table.Hooks {
		if !slices.Contains(h.On, event) {
			continue
		}
		if h.Run == hooks.RunHandler {
			hasHandlers = true
		} else if h.IsScript() {
			scripts = append(scripts, h.Name)
		}
	}
	return scripts, hasHandlers
}
