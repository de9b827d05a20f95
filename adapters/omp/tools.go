package omp

import (
	"cmp"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/hooks"
)

// call turns a tool call into the protocol's terms. The event's Input starts
// as oh-my-pi's, and keeps the members that have no counterpart.
type call struct {
	r   *payload.Reader
	e   *hooks.Event
	env frontend.Env
}

func (c call) arg(key string) string { return c.r.String(c.e.Input, key) }

func (c call) decode(tool string) {
	e := c.e
	e.Tool = tool
	switch tool {
	case "bash":
		c.shell(c.arg("command"))
		pifamily.Scale(e.Input, "timeout", 1000)
		payload.Rename(e.Input, "async", "run_in_background")
	case "hub":
		c.hub()
	case "eval":
		e.Code = hooks.Code{Language: "python", Text: c.arg("code")}
		if language := c.arg("language"); language == "js" || language == "javascript" {
			e.Code.Language = "javascript"
		}
	case "write":
		c.asEdit().write()
	case "read":
		c.read()
	case "edit", "apply_patch":
		c.asEdit().edit()
	case "ast_edit":
		c.asEdit().astEdit()
	case "debug":
		c.debug()
	case "lsp":
		c.lsp()
	case "manage_skill":
		c.manageSkill(e.Input)
	case "learn":
		c.manageSkill(c.r.Object(e.Input, "skill"))
	case "github":
		c.github()
	case "ida":
		c.ida()
	case "tts":
		e.Files = change.Write(c.resolve(c.arg("output_path")), nil)
	case "memory_edit": // changes the model's own notes, which are no files
	case "grep":
		e.Tool = "Grep"
		for _, path := range c.pathList("path") {
			e.Files = append(e.Files, change.Read(c.resolve(trimSelector(path)))...)
		}
	case "glob":
		e.Tool = "Glob"
		payload.Rename(e.Input, "path", "pattern")
	case "task":
		e.Tool = "Agent"
	case "web_search":
		e.Tool = "WebSearch"
	default:
		c.mcp()
		fallback.Tool(e, c.env)
	}
}

func (c call) shell(command string) {
	c.e.Tool, c.e.Command = "Bash", command
	c.e.Dir = cmp.Or(c.resolve(c.arg("cwd")), c.e.Cwd)
	c.e.Vars = c.r.StringMap(c.e.Input, "env")
}

// hub starts a program without a shell, so its arguments are quoted into a line.
// It also sends typed input to one that is running.
func (c call) hub() {
	if c.arg("op") == "send" {
		c.terminalInput(c.arg("text"))
	}
	if c.arg("op") != "start" {
		return
	}
	words := append([]string{c.arg("application")}, c.r.Strings(c.e.Input, "args")...)
	c.shell(fallback.Join(words))
	c.e.Input.Set("command", c.e.Command)
}

// filePath moves "path" to "file_path", as the given absolute path if there is one.
func (c call) filePath(path string) string {
	payload.Rename(c.e.Input, "path", "file_path")
	if path != "" {
		c.e.Input.Set("file_path", path)
	}
	return path
}

func (c call) read() {
	spelled := c.arg("path")
	if strings.HasPrefix(spelled, "http://") || strings.HasPrefix(spelled, "https://") {
		c.e.Tool = "WebFetch"
		payload.Rename(c.e.Input, "path", "url")
		return
	}
	c.e.Tool = "Read"
	path, _ := container(c.filePath(c.resolve(trimSelector(spelled))))
	c.e.Files = change.Read(path)
}

// mcp respells mcp__server_tool. The event does not say where the server's
// name ends, so the first underscore is taken.
func (c call) mcp() {
	if name, ok := strings.CutPrefix(c.e.Tool, "mcp__"); ok {
		c.e.MCP = true
		if !strings.Contains(name, "__") {
			c.e.Tool = "mcp__" + strings.Replace(name, "_", "__", 1)
		}
	}
}

// native is the inverse of decode, where there is one.
func native(e *hooks.Event) (tool string, input hooks.Object, ok bool) {
	input = payload.Clone(e.Input)
	switch e.Tool {
	case "Bash":
		nativeShell(e, input)
		return "bash", input, !payload.Has(input, "application")
	case "Write", "Read", "Edit":
		payload.Rename(input, "file_path", "path")
		return strings.ToLower(e.Tool), input, !payload.Has(input, "file_paths")
	case "WebFetch":
		return "read", hooks.Object{"path": input["url"]}, payload.Has(input, "url")
	case "Glob":
		payload.Rename(input, "pattern", "path")
		return "glob", input, true
	case "Grep":
		return "grep", input, true
	case "Agent", "Task":
		return "task", input, true
	case "WebSearch":
		return "web_search", input, true
	}
	if server, name, ok := payload.MCPParts(e.Tool); ok {
		return strings.TrimSuffix("mcp__"+server+"_"+name, "_"), input, true
	}
	// oh-my-pi's own tools are in lower case, and the protocol's never are.
	return e.Tool, input, e.Tool != "" && e.Tool == strings.ToLower(e.Tool)
}

// nativeShell keeps the call's directory and variables, of which a hook that
// rewrites the command knows nothing.
func nativeShell(e *hooks.Event, input hooks.Object) {
	delete(input, "description")
	pifamily.Scale(input, "timeout", 0.001)
	payload.Rename(input, "run_in_background", "async")
	if e.Dir != "" && e.Dir != e.Cwd && !payload.Has(input, "cwd") {
		input.Set("cwd", e.Dir)
	}
	if len(e.Vars) > 0 && !payload.Has(input, "env") {
		input.Set("env", e.Vars)
	}
}
