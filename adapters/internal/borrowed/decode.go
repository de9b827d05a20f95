package borrowed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/claude"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/stamp/safefs"
)

// Decode renames an event's fields to those of the protocol, and then decodes it as Claude Code's.
func (p Program) Decode(data []byte, env frontend.Env) *hooks.Event {
	var r payload.Reader
	top := r.Open(data)
	respellEnvelope(&r, top)
	input := payload.Clone(r.Object(top, "tool_input"))
	if tool := r.String(top, "tool_name"); tool != "" {
		respellArguments(input)
		top.Set("tool_name", protocolTool(tool, input))
		top.Set("tool_input", input)
	}
	e := claude.Frontend{}.Decode(payload.Marshal(top), env)
	e.Raw, e.Version, e.NoDefer, e.Err = nil, "", true, cmp.Or(r.Err, e.Err)
	e.Unattended = p.title + " may run the call without asking"
	readOtherTools(e, payload.Within(env, e.Cwd))
	return e
}

func respellEnvelope(r *payload.Reader, top hooks.Object) {
	payload.Rename(top, "hookEventName", "hook_event_name", "sessionId", "session_id",
		"toolName", "tool_name", "toolInput", "tool_input", "toolArgs", "tool_input", "tool_output", "tool_response")
	if !payload.Has(top, "session_id") {
		payload.Rename(top, "conversation_id", "session_id")
	}
	name := r.String(top, "hook_event_name")
	if name == "beforeShellExecution" {
		top.Set("tool_name", "Bash")
		top.Set("tool_input", payload.Map{"command": r.String(top, "command")})
	}
	top.Set("hook_event_name", protocolEvent(name))
	// The process of a hook need not start where the session is.
	if r.String(top, "cwd") == "" {
		top.Set("cwd", workspaceOf(r, top))
	}
	if rounds(top) > 0 {
		top.Set("stop_hook_active", true)
	}
}

// workspaceOf returns the folder of the workspace that holds the call's file, or else the first.
func workspaceOf(r *payload.Reader, top hooks.Object) string {
	roots := append(r.Strings(top, "workspace_roots"), top.String("workspaceRoot"))
	input := payload.Clone(r.Object(top, "tool_input"))
	respellArguments(input)
	holdsFile := func(root string) bool { return root != "" && safefs.Within(root, input.String("file_path")) }
	return roots[max(0, slices.IndexFunc(roots, holdsFile))]
}

// protocolEvent finds an event whatever its style: preToolUse and pre_tool_use are PreToolUse.
func protocolEvent(name string) string {
	switch name {
	case "", "beforeShellExecution":
		return hooks.PreToolUse
	case "beforeSubmitPrompt":
		return hooks.UserPromptSubmit
	}
	names, plain := protocol.EventNames(), strings.ReplaceAll(name, "_", "")
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, plain) }); i >= 0 {
		return names[i]
	}
	return name
}

// respellArguments adds the protocol's name for each argument, and keeps the program's own.
func respellArguments(input hooks.Object) {
	for name, others := range map[string][]string{
		"file_path":  {"filePath", "path", "target_file", "file"},
		"content":    {"contents", "file_text"},
		"old_string": {"oldString", "old_str"},
		"new_string": {"newString", "new_str"},
	} {
		for _, other := range others {
			if !payload.Has(input, name) && payload.Has(input, other) {
				input[name] = input[other]
			}
		}
	}
}

// vsCodeTools are the tools that only VS Code's agent has, so their names identify it.
var vsCodeTools = []string{
	"run_in_terminal", "create_file", "replace_string_in_file", "multi_replace_string_in_file",
	"insert_edit_into_file", "edit_notebook_file", "read_file",
}

func isVSCodeTool(name string) bool { return slices.Contains(vsCodeTools, name) }

// protocolTool returns the protocol's name for a tool, or the tool's own if it has no counterpart.
func protocolTool(tool string, input hooks.Object) string {
	switch tool {
	case "Shell", "run_in_terminal", "run_terminal_command", "run_terminal_cmd", "exec":
		return "Bash"
	case "read_file", "read":
		return "Read"
	case "Write", "Edit", "create_file", "write", "write_file", "replace_string_in_file", "search_replace", "edit":
		if payload.Has(input, "old_string") {
			return "Edit"
		}
		return "Write"
	}
	if name, isMCP := strings.CutPrefix(tool, "MCP:"); isMCP {
		return "mcp__unknown__" + name // the event does not name the server
	}
	return tool
}

// readOtherTools reads the tools and arguments that Claude Code does not have.
func readOtherTools(e *hooks.Event, env frontend.Env) {
	var r payload.Reader
	path := e.Input.String("file_path")
	switch e.Tool {
	case "Bash":
		dir := cmp.Or(e.Input.String("working_directory"), e.Input.String("workdir"), e.Input.String("cwd"))
		e.Dir = env.Abs(dir)
	case "Write":
		if len(e.Files) > 0 && !payload.Has(e.Input, "content") {
			e.Files[0].Result = nil // it is an edit in a form that we do not know
		}
	case "Delete", "delete_file":
		if path != "" {
			e.Files = change.Delete(env.Abs(path))
		}
		fallback.Edit(e, "")
	case "insert_edit_into_file", "edit_notebook_file", "multi_replace_string_in_file":
		paths := []string{path}
		for _, item := range r.List(e.Input, "replacements") {
			paths = append(paths, r.AsObject(item, "").String("filePath"))
		}
		e.Files, e.UnseenEdit = nil, ""
		for _, path := range slices.DeleteFunc(paths, func(p string) bool { return p == "" }) {
			e.Files = append(e.Files, change.Write(env.Abs(path), nil)...)
		}
		fallback.Edit(e, "")
	}
}
