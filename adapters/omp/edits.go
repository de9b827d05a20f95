package omp

import (
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// editCall is a call of a tool that changes files.
type editCall struct {
	call
	// staysInSession is set if the call targets something inside oh-my-pi instead of a file.
	staysInSession bool
}

func (c call) asEdit() *editCall { return &editCall{call: c} }

func (c *editCall) astEdit() {
	for _, path := range c.pathList("paths") {
		c.e.Files = append(c.e.Files, change.Write(c.target(path), nil)...)
	}
	c.checkEdit()
}

func (c *editCall) write() {
	spelled := c.arg("path")
	scheme, address := splitURL(unwrap(spelled))
	if scheme == "xd" {
		c.e.Tool = "xd" // it wraps another tool, which raises its own event
		return
	}
	c.e.Tool = "Write"
	if scheme == "proc" {
		c.writeToProcess(address)
	}
	path, content := c.filePath(c.target(spelled)), change.Content(c.arg("content"))
	if outer, ok := container(path); ok {
		path, content = outer, nil
	}
	c.e.Files = change.Write(path, content)
	c.checkEdit()
}

func (c *editCall) edit() {
	e := c.e
	e.Tool = "Edit"
	switch {
	case payload.Has(e.Input, "input"):
		e.Files = c.editText(c.arg("input"))
		payload.SetPaths(e)
	case payload.Has(e.Input, "edits"):
		e.Files = c.editList(c.filePath(c.target(c.arg("path"))))
		payload.SetPaths(e)
	default:
		e.Files = change.Write(c.filePath(c.target(c.arg("path"))), c.replace(e.Input))
	}
	c.checkEdit()
}

// target resolves the path of a file that the call would change. It records a URL as an unseen edit,
// since the guards cannot look at what is behind it.
func (c *editCall) target(path string) string {
	switch scheme, _ := splitURL(unwrap(path)); scheme {
	case "", "file":
	case "local", "agent", "proc", "cfg":
		// These are the session's scratch files, agents and services, and the settings. oh-my-pi
		// itself asks before it changes a setting.
		c.staysInSession = true
	default:
		c.e.UnseenEdit = path
	}
	return c.resolve(path)
}

// checkEdit marks the call as an unseen edit if no file was found. Call it after the files have been listed.
func (c *editCall) checkEdit() {
	if !c.staysInSession {
		fallback.Edit(c.e, c.e.UnseenEdit)
	}
}

func (c *editCall) replace(o hooks.Object) change.Result {
	return change.Replace(c.r.String(o, "old_string"), c.r.String(o, "new_string"), o.Bool("replace_all"))
}

// editText reads the formats that are one text. The event does not name the
// format, but oh-my-pi adds "paths" to a hashline edit alone.
func (c *editCall) editText(text string) []hooks.FileOp {
	named := c.r.Strings(c.e.Input, "paths")
	var ops []hooks.FileOp
	if len(named) == 0 {
		// Text in one format may quote the headers of the other. Read it as both, since missing a file
		// is worse than listing one too many.
		ops = append(change.Patch(text, c.target), change.Sloppy(text, c.target)...)
	}
	// Without "paths", a line in brackets may be the content of a format that we do not know.
	if len(ops) == 0 && (len(named) > 0 || change.IsHashline(text)) {
		ops = change.Hashline(text, c.target)
	}
	seen := make(map[string]bool, len(ops))
	for _, op := range ops {
		seen[op.Path] = true
	}
	for _, name := range named {
		if path := c.target(name); !seen[path] {
			ops = append(ops, change.Write(path, nil)...)
		}
	}
	return ops
}

// editList reads a list of diffs or replacements for one file.
func (c *editCall) editList(path string) []hooks.FileOp {
	var ops []hooks.FileOp
	var steps []change.Result
	for _, item := range c.r.List(c.e.Input, "edits") {
		edit := c.r.AsObject(item, "an item of edits")
		switch op := c.r.String(edit, "op"); {
		case op == "delete":
			ops, steps = append(ops, change.Delete(path)...), nil
		case op == "create":
			steps = append(steps, change.Create(c.r.String(edit, "diff")))
		case payload.Has(edit, "old_string"):
			steps = append(steps, c.replace(edit))
		default:
			steps = append(steps, change.Hunks(c.r.String(edit, "diff")))
		}
		if to := c.target(c.r.String(edit, "rename")); to != "" {
			ops, steps = append(ops, change.Move(path, to, change.Chain(steps...))...), nil
		}
	}
	if len(steps) > 0 {
		ops = append(ops, change.Write(path, change.Chain(steps...))...)
	}
	return ops
}
