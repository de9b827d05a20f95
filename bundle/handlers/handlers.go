// Package handlers reads hooks as Claude Code declares them, in its settings
// and in a plugin's hooks.json.
package handlers

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// Handler is one hook under one event.
type Handler struct {
	// Type is "command", "http", "mcp_tool", "prompt" or "agent".
	Type    string
	Command string
	// Args, even if empty, means that no shell reads Command.
	Args  []string
	Shell string
	URL   string
	// If is a permission rule that the call must match.
	If string
	// Timeout is in seconds. Zero means the default: see Limit.
	Timeout   float64
	OnFailure string

	Async, AsyncRewake           bool
	RewakeMessage, StatusMessage string

	Event   string `json:"-"`
	Matcher string `json:"-"`
	// Place says where it is declared, as in "settings.json: hooks.Stop[0].hooks[1]".
	Place string `json:"-"`
}

// Fault is an item that is not in the shape that Claude Code reads.
type Fault struct{ Place, Reason string }

// Read returns the handlers in a "hooks" object, sorted by event and then in file order. location says
// where that object is, for messages. A malformed item becomes a Fault, and the other items are still
// read.
func Read(location string, events map[string]json.RawMessage) ([]Handler, []Fault) {
	var r reader
	for _, event := range slices.Sorted(maps.Keys(events)) {
		var groups []json.RawMessage
		r.decode(location+"."+event, events[event], &groups)
		for i, group := range groups {
			r.readGroup(fmt.Sprintf("%s.%s[%d]", location, event, i), event, group)
		}
	}
	return r.handlers, r.faults
}

type reader struct {
	handlers []Handler
	faults   []Fault
}

func (r *reader) decode(location string, value json.RawMessage, into any) bool {
	if json.Unmarshal(value, into) != nil {
		r.faults = append(r.faults, Fault{location, "it is not in the format that Claude Code expects; correct it"})
		return false
	}
	return true
}

func (r *reader) readGroup(location, event string, value json.RawMessage) {
	var group struct {
		Matcher string
		Hooks   []json.RawMessage
	}
	if !r.decode(location, value, &group) {
		return
	}
	if group.Hooks == nil {
		r.faults = append(r.faults, Fault{location, `it has no "hooks" list; add one`})
	}
	for i, value := range group.Hooks {
		h := Handler{Event: event, Matcher: group.Matcher, Place: fmt.Sprintf("%s.hooks[%d]", location, i)}
		if r.decode(h.Place, value, &h) {
			r.handlers = append(r.handlers, h)
		}
	}
}

// Limit returns the seconds that Claude Code lets the handler run for.
func (h Handler) Limit() float64 {
	switch {
	case h.Timeout != 0:
		return h.Timeout
	case h.Event == "UserPromptSubmit":
		return 30
	case h.Event == "SessionEnd":
		return 1.5
	}
	return 600
}

// CommandLine returns the handler's command as a shell would read it.
func (h Handler) CommandLine() string {
	if h.Args == nil {
		return strings.TrimSpace(h.Command)
	}
	words := append([]string{h.Command}, h.Args...)
	for i, word := range words {
		words[i] = quoteAroundVariables(word)
	}
	return strings.Join(words, " ")
}

// quoteAroundVariables quotes a word, except for the variables that Claude Code fills in.
func quoteAroundVariables(word string) string {
	for _, variable := range []string{"${CLAUDE_PROJECT_DIR}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}"} {
		if !strings.Contains(word, variable) {
			continue
		}
		pieces := strings.Split(word, variable)
		for i, piece := range pieces {
			if piece != "" {
				pieces[i] = quoteAroundVariables(piece)
			}
		}
		return strings.Join(pieces, `"`+variable+`"`)
	}
	return shell.Quote(word)
}
