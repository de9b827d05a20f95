package codex

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// TranscriptDirs returns the folders of current and of archived sessions.
func (Frontend) TranscriptDirs(site frontend.Site) []string {
	return []string{filepath.Join(site.Root, "sessions"), filepath.Join(site.Root, "archived_sessions")}
}

// Recall reads a line. Only the header and the start of each turn name the session's folder.
func (Frontend) Recall(line hooks.Object, s *frontend.Session) (frontend.Turn, bool) {
	kind := line.String("type")
	if !slices.Contains([]string{"session_meta", "turn_context", "response_item", "event_msg"}, kind) {
		return frontend.Turn{}, false
	}
	r := lineReader{session: s}
	body := r.Object(line, "payload")
	switch kind {
	case "session_meta":
		s.ID = r.String(body, "id")
		s.Enter(r.String(body, "cwd"))
	case "turn_context":
		s.Enter(r.String(body, "cwd"))
	case "response_item":
		r.modelCall(body)
	case "event_msg":
		if body.String("type") == "item_completed" {
			r.completedItem(r.Object(body, "item"))
		}
	}
	r.turn.Err = r.Err
	return r.turn, true
}

// lineReader collects the prompt and the calls in one line of a transcript.
type lineReader struct {
	payload.Reader
	session *frontend.Session
	turn    frontend.Turn
}

// modelCall reads a call that the model made directly, whether or not it ran.
func (r *lineReader) modelCall(item hooks.Object) {
	id, name := item.String("call_id"), item.String("name")
	switch item.String("type") {
	case "custom_tool_call":
		if name == patchTool { // the other one is exec, which no hook sees
			r.add(id, name, commandInput(r.String(item, "input")), "")
		}
	case "function_call":
		arguments := r.Open([]byte(r.String(item, "arguments")))
		namespace := item.String("namespace")
		switch {
		case strings.HasPrefix(namespace, "mcp__"):
			r.add(id, strings.TrimSuffix(namespace, "__")+"__"+name, arguments, "")
		case name == "exec_command":
			r.add(id, "Bash", commandInput(r.String(arguments, "cmd")), r.String(arguments, "workdir"))
		case name != "write_stdin": // which no hook sees
			r.add(id, name, arguments, "")
		}
	}
}

// completedItem reads a prompt, or a call made by a script that the exec tool ran. The transcript has
// no other record of such calls.
func (r *lineReader) completedItem(item hooks.Object) {
	id, kind := item.String("id"), item.String("type")
	isFromScript := strings.HasPrefix(id, "exec-")
	switch {
	case kind == "UserMessage":
		r.turn.Prompt = r.Prompt(item)
	case kind == "CommandExecution" && isFromScript:
		argv := r.Strings(item, "command") // a shell, its option, and the command line
		dir, err := url.Parse(r.String(item, "cwd"))
		if err != nil || len(argv) == 0 {
			r.Fail("the command or its folder cannot be read")
			return
		}
		r.add(id, "Bash", commandInput(argv[len(argv)-1]), dir.Path)
	case kind == "FileChange" && isFromScript:
		r.add(id, patchTool, commandInput(r.patchOf(r.Object(item, "changes"))), "")
	case kind == "McpToolCall" && isFromScript:
		r.add(id, "mcp__"+r.String(item, "server")+"__"+r.String(item, "tool"), r.Object(item, "arguments"), "")
	}
}

// patchOf writes the changes to some files as the patch that made them.
func (r *lineReader) patchOf(changes hooks.Object) string {
	var patch strings.Builder
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		c := r.Object(changes, path)
		switch c.String("type") {
		case "add":
			patch.WriteString(addHeader + path + "\n" + prefixLines("+", c.String("content")))
		case "delete":
			patch.WriteString("*** Delete File: " + path + "\n")
		default:
			patch.WriteString(updateHeader + path + "\n")
			if c.String("move_path") != "" {
				patch.WriteString("*** Move to: " + c.String("move_path") + "\n")
			}
			patch.WriteString(prefixLines("", c.String("unified_diff")))
		}
	}
	return "*** Begin Patch\n" + patch.String() + "*** End Patch\n"
}

// add records a call as hooks would have seen it. Its folder may be relative, or "".
func (r *lineReader) add(id, tool string, input hooks.Object, dir string) {
	s := r.session
	if s.Pinned && filepath.IsAbs(dir) {
		dir = ""
	}
	e := payload.PastCall(s, id)
	e.Input = input
	decodeTool(&r.Reader, e, tool, payload.Within(s.Env, dir))
	r.turn.Calls = append(r.turn.Calls, r.Finish(e))
	r.Err = nil // the error belongs to the call, not to the line
}

func commandInput(text string) hooks.Object { return hooks.Object{"command": payload.Marshal(text)} }
