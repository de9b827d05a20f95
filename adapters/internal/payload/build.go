package payload

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
)

// Map is a JSON object under construction.
type Map = map[string]any

// Marshal is [hooks.Marshal], for the adapters that build a [Map].
func Marshal(value any) []byte { return hooks.Marshal(value) }

// Clone returns a copy that may be written to, even of nil.
func Clone(o hooks.Object) hooks.Object {
	clone := make(hooks.Object, len(o))
	maps.Copy(clone, o)
	return clone
}

// Rename moves members to new keys, given in pairs of old and new.
func Rename(o hooks.Object, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		if value, ok := o[pair[0]]; ok {
			delete(o, pair[0])
			o[pair[1]] = value
		}
	}
}

// Delete removes members.
func Delete(o hooks.Object, keys ...string) {
	for _, key := range keys {
		delete(o, key)
	}
}

// DeleteCommonFields removes the members of an event that [hooks.Event] has fields of its own for.
func DeleteCommonFields(top hooks.Object) {
	Delete(top, "hook_event_name", "session_id", "transcript_path", "cwd", "tool_name", "tool_input")
}

// Within returns env as seen from a directory, which may be relative or "".
func Within(env frontend.Env, dir string) frontend.Env {
	env.Cwd = env.Abs(dir)
	return env
}

// Join resolves a path for a tool that gives "~" no meaning.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Finish records the reader's error in the event. An unreadable event that has no name counts as a
// tool call, so that each guard's failure policy applies.
func (r *Reader) Finish(e *hooks.Event) *hooks.Event {
	if len(e.Files) > MaxItems {
		r.Fail("the call names more than %d files", MaxItems)
	}
	e.Err = r.Err
	if e.Err != nil {
		e.Name = cmp.Or(e.Name, hooks.PreToolUse)
	}
	return e
}

// SetPaths tells a script hook which files a call touches, for a tool that can touch several: the
// first is "file_path", and all of them are "file_paths".
func SetPaths(e *hooks.Event) {
	if len(e.Files) == 0 || len(e.Files) > MaxItems {
		return
	}
	paths := make([]string, len(e.Files))
	for i, op := range e.Files {
		paths[i] = op.Path
	}
	e.Input.Set("file_path", paths[0])
	e.Input.Set("file_paths", paths)
}

// SetResponse gives a tool's output the shape that the protocol has for it.
func SetResponse(e *hooks.Event, text string) {
	var response any
	switch path := e.Input.String("file_path"); {
	case e.MCP:
		response = []Map{{"type": "text", "text": text}}
	case e.Tool == "Bash":
		response = Map{"stdout": text, "stderr": "", "interrupted": false, "isImage": false}
	case e.Tool == "Read":
		response = Map{"type": "text", "file": Map{"filePath": path, "content": text}}
	case path != "":
		response = Map{"filePath": path, "success": true, "output": text}
	default:
		response = Map{"output": text}
	}
	e.Fields.Set("tool_response", response)
}

// ResponseText is the inverse of SetResponse.
func ResponseText(e *hooks.Event) string {
	var r Reader
	response := r.Object(e.Fields, "tool_response")
	if blocks := r.List(e.Fields, "tool_response"); len(blocks) > 0 {
		response = r.AsObject(blocks[0], "")
	}
	return cmp.Or(response.String("stdout"), response.String("output"), response.String("text"),
		r.Object(response, "file").String("content"), e.Fields.String("tool_response"))
}

// MCPParts splits the protocol's name for a server's tool.
func MCPParts(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	server, tool, _ = strings.Cut(rest, "__")
	return server, tool, ok
}
