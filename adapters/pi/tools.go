package pi

import (
	"net/url"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

// call turns a tool call into the protocol's terms. The event's Input starts
// as pi's, and keeps the members that have no counterpart.
type call struct {
	r   *payload.Reader
	e   *hooks.Event
	env frontend.Env
}

func (c call) arg(key string) string { return c.r.String(c.e.Input, key) }

func (c call) decode(tool string) {
	e := c.e
	switch tool {
	case "bash":
		e.Tool = "Bash"
		c.shell()
	case "powershell":
		e.Tool, e.Dialect = "PowerShell", shell.PowerShell
		c.shell()
	case "read":
		e.Tool, e.Files = "Read", change.Read(c.filePath())
	case "write":
		e.Tool, e.Files = "Write", change.Write(c.filePath(), change.Content(c.arg("content")))
		fallback.Edit(e, "")
	case "edit":
		e.Tool, e.Files = "Edit", change.Write(c.filePath(), replaceAtOnce(c.edits()))
		fallback.Edit(e, "")
	case "grep":
		e.Tool, e.Files = "Grep", change.Read(c.resolve(c.arg("path")))
	case "find":
		e.Tool = "Glob"
	case "ls":
		e.Tool = "LS"
	case "codemode":
		e.Tool = tool // its script can only call tools, and each call raises its own event
	default:
		e.Tool, e.MCP = tool, strings.HasPrefix(tool, "mcp__")
		fallback.Tool(e, c.env)
	}
}

// shell ignores "cwd" and "env". pi forwards any argument that the model makes up, but its tool does
// not use those.
func (c call) shell() {
	c.e.Command, c.e.Dir = c.arg("command"), c.e.Cwd
	pifamily.Scale(c.e.Input, "timeout", 1000)
}

// filePath moves "path" to "file_path", made absolute, and returns it.
func (c call) filePath() string {
	path := c.resolve(c.arg("path"))
	delete(c.e.Input, "path")
	c.e.Input.Set("file_path", path)
	return path
}

// resolve makes a path absolute as pi's tools do. It returns "" for no path.
func (c call) resolve(path string) string {
	if path == "" {
		return ""
	}
	path = strings.TrimPrefix(pifamily.PlainSpaces(path), "@")
	if !strings.HasPrefix(path, "file://") {
		return c.env.Abs(path)
	}
	address, err := url.Parse(path)
	if err != nil {
		return ""
	}
	return payload.Join("/", address.Path)
}

// native is the inverse of decode, where there is one.
func native(e *hooks.Event) (tool string, input hooks.Object, ok bool) {
	input = payload.Clone(e.Input)
	switch e.Tool {
	case "Bash", "PowerShell":
		delete(input, "description")
		pifamily.Scale(input, "timeout", 0.001)
		return strings.ToLower(e.Tool), input, true
	case "Read", "Write":
		payload.Rename(input, "file_path", "path")
		return strings.ToLower(e.Tool), input, true
	case "Edit":
		payload.Rename(input, "file_path", "path")
		return "edit", input, nativeEdits(input)
	case "Grep", "LS":
		return strings.ToLower(e.Tool), input, true
	case "Glob":
		return "find", input, true
	}
	// pi's own tools are in lower case, and the protocol's never are.
	isOwn := e.Tool != "" && e.Tool == strings.ToLower(e.Tool)
	return e.Tool, input, isOwn || strings.HasPrefix(e.Tool, "mcp__")
}
