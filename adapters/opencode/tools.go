package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

// builtins pairs each tool of OpenCode's own with the protocol's name for it.
var builtins = [...]struct{ own, protocol string }{
	{"bash", "Bash"}, {"write", "Write"}, {"edit", "Edit"}, {"read", "Read"}, {"glob", "Glob"}, {"grep", "Grep"},
	{"task", "Agent"}, {"skill", "Skill"}, {"webfetch", "WebFetch"}, {"websearch", "WebSearch"},
	{"todowrite", "TodoWrite"}, {"question", "AskUserQuestion"}, {"apply_patch", "Edit"},
	{"todoread", "todoread"}, {"list", "list"}, {"lsp", "lsp"}, {"codesearch", "codesearch"}, {"batch", "batch"},
	{"plan_enter", "plan_enter"}, {"plan_exit", "plan_exit"}, {"execute", "execute"}, {"invalid", "invalid"},
}

// renamedIn2 gives version 1's name for each tool that version 2 has renamed.
var renamedIn2 = [...]struct{ in2, in1 string }{{"shell", "bash"}, {"subagent", "task"}, {"patch", "apply_patch"}}

// nameIn1 returns version 1's name for a tool or a permission of version 2.
func nameIn1(tool string) string {
	for _, renamed := range renamedIn2 {
		if renamed.in2 == tool {
			return renamed.in1
		}
	}
	return tool
}

// nameIn2 is the inverse of nameIn1.
func nameIn2(tool string) string {
	for _, renamed := range renamedIn2 {
		if renamed.in1 == tool {
			return renamed.in2
		}
	}
	return tool
}

// argumentNames holds what a version calls the arguments on which the two differ.
type argumentNames struct{ path, skill, agent string }

func argumentsOf(e *hooks.Event) argumentNames {
	if majorOf(e.Version) == version2 {
		return argumentNames{path: "path", skill: "id", agent: "agent"}
	}
	return argumentNames{path: "filePath", skill: "name", agent: "subagent_type"}
}

// customServer is used as the server of a tool whose name does not include one.
const customServer = "custom"

// call turns a tool call into the protocol's terms. Arguments that have no
// counterpart stay as they are.
type call struct {
	r *payload.Reader
	e *hooks.Event
	// env is seen from the session's directory.
	env frontend.Env
	// servers names the MCP servers of OpenCode's config.
	servers []string
}

func (c call) arg(key string) string { return c.r.String(c.e.Input, key) }

func (c call) resolve(path string) string {
	switch {
	case path == "":
		return ""
	case majorOf(c.e.Version) == version2:
		return c.env.Abs(path) // only this version expands "~"
	}
	return payload.Join(c.e.Cwd, path)
}

func (c call) decode(input, args hooks.Object) {
	e, tool := c.e, c.r.String(input, "tool")
	if majorOf(e.Version) == version2 {
		tool = nameIn1(tool)
	}
	e.Input = args
	e.Tool, e.MCP = c.protocolName(tool)
	e.Fields.Set("tool_use_id", c.r.String(input, "callID"))
	switch tool {
	case "bash":
		e.Command, e.Dir = c.arg("command"), cmp.Or(c.resolve(c.arg("workdir")), e.Cwd)
	case "write":
		e.Files = change.Write(c.filePath(), change.Content(c.arg("content")))
		fallback.Edit(e, "")
	case "edit":
		payload.Rename(args, "oldString", "old_string", "newString", "new_string", "replaceAll", "replace_all")
		result := change.Replace(c.arg("old_string"), c.arg("new_string"), args.Bool("replace_all"))
		e.Files = change.Write(c.filePath(), result)
		fallback.Edit(e, "")
	case "apply_patch":
		e.Files = change.Patch(c.arg("patchText"), c.resolve)
		payload.SetPaths(e)
		fallback.Edit(e, "")
	case "read":
		e.Files = change.Read(c.filePath())
	case "grep":
		payload.Rename(args, "include", "glob")
		e.Files = change.Read(c.resolve(c.arg("path")))
	case "skill":
		payload.Rename(args, argumentsOf(e).skill, "skill")
	case "task":
		payload.Rename(args, argumentsOf(e).agent, "subagent_type")
	case "opencode_worktree_remove":
		c.removeWorktree()
	case "":
		c.r.Fail("the call names no tool")
	default:
		c.unknown(tool)
	}
}

// unknown reads a tool that is not built in. Hooks see every such tool as an MCP tool. But one that
// belongs to no configured server is a local tool, which may edit files on this machine.
func (c call) unknown(tool string) {
	if !c.e.MCP {
		return
	}
	c.e.MCP = slices.ContainsFunc(c.servers, func(server string) bool { return strings.HasPrefix(tool, server+"_") })
	fallback.Tool(c.e, c.env)
	c.e.MCP = true
}

// removeWorktree shows the guards the git command that has the tool's effect.
func (c call) removeWorktree() {
	command := "git worktree remove "
	if c.e.Input.Bool("force") {
		command += "--force "
	}
	c.e.Command, c.e.Dir = command+shell.Quote(c.resolve(c.arg("directory"))), c.e.Cwd
}

// filePath moves the call's path to "file_path" and makes it absolute.
func (c call) filePath() string {
	key := argumentsOf(c.e).path
	path := c.resolve(c.arg(key))
	if path != "" {
		delete(c.e.Input, key)
		c.e.Input.Set("file_path", path)
	}
	return path
}

// permission reads a dialog. The plugin adds the call behind it if it saw
// one; otherwise the dialog's own description has to do.
func (c call) permission(input, properties hooks.Object) {
	c.e.Fields.Set("permission_mode", "default")
	if payload.Has(input, "tool") {
		c.decode(input, c.r.Object(input, "args"))
		return
	}
	c.decode(hooks.Object{"tool": properties["permission"]}, c.r.Object(properties, "metadata"))
}

// protocolName treats every tool that is not built in as an MCP tool. OpenCode names those
// server_tool. The server is the longest known one that fits, or else the first word.
func (c call) protocolName(tool string) (name string, mcp bool) {
	for _, b := range builtins {
		if b.own == tool {
			return b.protocol, false
		}
	}
	server, _, found := strings.Cut(tool, "_")
	if !found {
		return "mcp__" + customServer + "__" + tool, true
	}
	for _, known := range c.servers {
		if len(known) > len(server) && strings.HasPrefix(tool, known+"_") {
			server = known
		}
	}
	return "mcp__" + server + "__" + tool[len(server)+1:], true
}

// native is the inverse of decode, where there is one.
func native(e *hooks.Event) (tool string, args hooks.Object, ok bool) {
	args = payload.Clone(e.Input)
	switch e.Tool {
	case "Bash":
		// A hook that rewrites the command knows nothing of its directory.
		if e.Dir != "" && e.Dir != e.Cwd && !payload.Has(args, "workdir") {
			args.Set("workdir", e.Dir)
		}
	case "Write", "Edit", "Read":
		if payload.Has(args, "patchText") {
			return "", nil, false
		}
		payload.Rename(args, "file_path", argumentsOf(e).path)
		payload.Rename(args, "old_string", "oldString", "new_string", "newString", "replace_all", "replaceAll")
	case "Grep":
		payload.Rename(args, "glob", "include")
	case "Skill":
		payload.Rename(args, "skill", argumentsOf(e).skill)
	case "Agent":
		payload.Rename(args, "subagent_type", argumentsOf(e).agent)
	}
	if server, name, ok := payload.MCPParts(e.Tool); ok {
		if server == customServer && !strings.Contains(name, "_") {
			return name, args, true
		}
		return server + "_" + name, args, true
	}
	for _, b := range builtins {
		if b.protocol != e.Tool {
			continue
		}
		if majorOf(e.Version) == version2 {
			return nameIn2(b.own), args, true
		}
		return b.own, args, true
	}
	return "", nil, false
}
