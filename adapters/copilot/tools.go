package copilot

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// patchKey is the argument in which hooks get the text of apply_patch, whose own input is a bare string.
const patchKey = "patch"

// builtins pairs the model's name for a tool with the protocol's. Events have the latter already,
// except for the skill tool. Transcripts have the former.
var builtins = [...]struct{ own, protocol string }{
	{"bash", "Bash"}, {"create", "Write"}, {"edit", "Edit"}, {"apply_patch", "Edit"}, {"str_replace_editor", "Edit"},
	{"view", "Read"}, {"grep", "Grep"}, {"rg", "Grep"}, {"glob", "Glob"}, {"task", "Agent"}, {"skill", "Skill"},
	{"web_fetch", "WebFetch"}, {"web_search", "WebSearch"}, {"ask_user", "AskUserQuestion"},
	{"update_todo", "TodoWrite"},
}

// renamedArguments lists a tool's arguments in pairs: Copilot CLI's name, then the protocol's.
func renamedArguments(tool string) []string {
	switch tool {
	case "Write":
		return []string{"path", "file_path", "file_text", "content"}
	case "Edit":
		return []string{"path", "file_path", "old_str", "old_string", "new_str", "new_string"}
	case "Read":
		return []string{"path", "file_path"}
	case "Agent":
		return []string{"agent_type", "subagent_type"}
	}
	return nil
}

// call turns a tool call into the protocol's terms. Arguments that have no counterpart stay as they are.
type call struct {
	r *payload.Reader
	e *hooks.Event
	// env is seen from the session's directory.
	env frontend.Env
}

func (c call) decode(tool string, input []byte) {
	e := c.e
	e.Tool, e.MCP = c.protocolName(tool)
	if e.Tool == "Edit" && bytes.HasPrefix(input, []byte(`"`)) {
		e.Input = hooks.Object{patchKey: input}
		c.patch()
		return
	}
	e.Input = c.r.AsObject(input, "tool_input")
	if e.Tool == "Edit" {
		e.Tool = editorTool(e.Input)
	}
	payload.Rename(e.Input, renamedArguments(e.Tool)...)
	switch e.Tool {
	case "Bash":
		e.Command, e.Dir = c.arg("command"), e.Cwd
	case "Write":
		e.Files = change.Write(c.filePath(), change.Content(c.arg("content")))
		fallback.Edit(e, "")
	case "Edit":
		c.edit()
	case "Read":
		e.Files = change.Read(c.filePath())
	case "Grep":
		for _, path := range c.searchPaths() {
			e.Files = append(e.Files, change.Read(c.resolve(path))...)
		}
	case "Glob":
		c.searchPaths()
	case "":
		c.r.Fail("the call names no tool")
	default:
		fallback.Tool(e, c.env)
	}
}

func (c call) protocolName(tool string) (name string, isMCP bool) {
	for _, b := range builtins {
		if b.own == tool {
			return b.protocol, false
		}
	}
	// Nothing else marks a server's tool, but no built-in one has a hyphen.
	if !strings.Contains(tool, "-") {
		return tool, false
	}
	server := serverOf(tool, c.env)
	return "mcp__" + server + "__" + tool[len(server)+1:], true
}

// editorTool tells apart the jobs of str_replace_editor, which events call Edit whatever it does.
func editorTool(input hooks.Object) string {
	if payload.Has(input, "old_str") || payload.Has(input, "new_str") {
		return "Edit" // the edit tool ignores an argument named command
	}
	switch input.String("command") {
	case "view":
		return "Read"
	case "create":
		return "Write"
	}
	return "Edit"
}

func (c call) edit() {
	e := c.e
	// A transcript may hold a patch as the model gave it.
	if payload.Has(e.Input, "input") && !payload.Has(e.Input, "file_path") {
		payload.Rename(e.Input, "input", patchKey)
		c.patch()
		return
	}
	e.Files = change.Write(c.filePath(), change.Replace(c.arg("old_string"), c.arg("new_string"), false))
	fallback.Edit(e, "")
}

func (c call) patch() {
	c.e.Files = change.Patch(c.arg(patchKey), c.resolve)
	payload.SetPaths(c.e)
	fallback.Edit(c.e, "")
}

func isPatch(e *hooks.Event) bool {
	return e.Tool == "Edit" && payload.Has(e.Input, patchKey) && !payload.Has(e.Input, "old_string")
}

func (c call) arg(key string) string { return c.r.String(c.e.Input, key) }

// resolve makes a path absolute and expands "~". Not every tool of Copilot CLI expands it, but
// assuming so is safer, since a mistake in the home directory does the most harm.
func (c call) resolve(path string) string {
	if path == "" {
		return ""
	}
	return c.env.Abs(path)
}

// filePath makes the call's path absolute.
func (c call) filePath() string {
	path := c.resolve(c.arg("file_path"))
	if path != "" {
		c.e.Input.Set("file_path", path)
	}
	return path
}

// searchPaths returns the paths that a search looks in. If there is just one, it moves to "path", the
// protocol's argument.
func (c call) searchPaths() []string {
	input := c.e.Input
	if bytes.HasPrefix(input["paths"], []byte(`"`)) {
		payload.Rename(input, "paths", "path")
	}
	paths := c.r.Strings(input, "paths")
	switch len(paths) {
	case 0:
		return []string{c.arg("path")}
	case 1:
		delete(input, "paths")
		input.Set("path", paths[0])
	}
	return paths
}

// native is the inverse of decode. It reports false if Copilot CLI has no such call.
func native(e *hooks.Event) (tool string, input any, ok bool) {
	if isPatch(e) {
		return e.Tool, e.Input.String(patchKey), true
	}
	args := payload.Clone(e.Input)
	if server, own, isMCP := payload.MCPParts(e.Tool); isMCP {
		return server + "-" + own, args, true
	}
	backwards := renamedArguments(e.Tool)
	slices.Reverse(backwards)
	payload.Rename(args, backwards...)
	switch e.Tool {
	case "Edit":
		return e.Tool, args, !args.Bool("replace_all")
	case "Grep", "Glob":
		payload.Rename(args, "path", "paths")
	case "Skill":
		return "skill", args, true
	}
	for _, b := range builtins {
		if b.protocol == e.Tool {
			return e.Tool, args, true
		}
	}
	// Its other tools are in lower case, and the protocol's are not.
	return e.Tool, args, e.Tool != "" && e.Tool == strings.ToLower(e.Tool)
}
