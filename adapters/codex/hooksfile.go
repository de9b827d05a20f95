package codex

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp/bom"
)

// handler is one hook in hooks.json.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Timeout is in whole seconds.
	Timeout       *uint64 `json:"timeout,omitempty"`
	Async         bool    `json:"async,omitempty"`
	OnFailure     string  `json:"onFailure,omitempty"`
	StatusMessage *string `json:"statusMessage,omitempty"`
}

// indexedHandler is a handler with its position in the file. Codex records trust by that position.
type indexedHandler struct {
	handler
	event        string
	matcher      *string
	group, index int
}

// parseHooks lists the handlers of a hooks.json. It fails where Codex would ignore the whole file.
func parseHooks(data []byte) ([]indexedHandler, error) {
	if bytes.HasPrefix(data, []byte(bom.Mark)) {
		return nil, errors.New("it starts with a byte order mark, so save it without one")
	}
	var top, byEvent map[string]json.RawMessage
	err := json.Unmarshal(data, &top)
	if err != nil {
		return nil, fmt.Errorf("it is not a plain JSON object: %w", err)
	}
	if top["hooks"] != nil && json.Unmarshal(top["hooks"], &byEvent) != nil {
		return nil, errors.New("hooks is not an object")
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if key != "hooks" && key != "description" {
			return nil, fmt.Errorf("the top-level key %q is not allowed", key)
		}
	}
	var all []indexedHandler
	for _, event := range events() {
		found, err := parseEvent(event, byEvent[event])
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func parseEvent(event string, list json.RawMessage) ([]indexedHandler, error) {
	var groups []struct {
		Matcher *string
		Hooks   json.RawMessage
	}
	if list != nil && json.Unmarshal(list, &groups) != nil {
		return nil, fmt.Errorf("hooks.%s is not a list of groups whose matchers are strings", event)
	}
	var found []indexedHandler
	for i, group := range groups {
		handlers, err := parseHandlers(group.Hooks)
		if err != nil {
			return nil, fmt.Errorf("in hooks.%s[%d].hooks, %w", event, i, err)
		}
		for j, h := range handlers {
			found = append(found, indexedHandler{handler: h, event: event, matcher: group.Matcher, group: i, index: j})
		}
	}
	return found, nil
}

func parseHandlers(list json.RawMessage) ([]handler, error) {
	if list == nil {
		return nil, nil
	}
	var handlers []handler
	err := json.Unmarshal(list, &handlers)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	if isMismatch && mismatch.Field != "" {
		return nil, fmt.Errorf("%s cannot be a %s", mismatch.Field, mismatch.Value)
	}
	if err != nil || handlers == nil {
		return nil, errors.New("the value is not a list of objects")
	}
	for _, h := range handlers {
		if !slices.Contains([]string{"command", "mcp_tool", "prompt", "agent"}, h.Type) {
			return nil, fmt.Errorf("the type %q is not known (%w)", h.Type, edit.ErrUnfamiliar)
		}
	}
	return handlers, nil
}

// NoteEdit warns of a file that Codex will ignore. Otherwise it names the user's hooks that
// the edit moves, since Codex no longer trusts a hook that has moved.
func (Frontend) NoteEdit(path string, before, after []byte) []string {
	now, err := parseHooks(after)
	if err != nil && after != nil {
		return []string{fmt.Sprintf("Codex ignores the whole of %s, and runs none of its hooks: %v", path, err)}
	}
	was, _ := parseHooks(before) // in a file that Codex ignored, no hook was trusted
	was, now = slices.DeleteFunc(was, indexedHandler.isOurs), slices.DeleteFunc(now, indexedHandler.isOurs)
	var moved []string
	for i := range min(len(was), len(now)) {
		if was[i].group != now[i].group || was[i].index != now[i].index {
			moved = append(moved, now[i].event)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("your own hooks on %s move up in %s, and Codex trusts a hook by its position: "+
		"restart `codex` and trust them again, or they will not run", listOf(moved), path)}
}

func (p indexedHandler) isOurs() bool { return registration.IsOurs(p.Command) }
