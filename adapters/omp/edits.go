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
	// staysInSession is set once it has named something of oh-my-pi's own in place of a file.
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
		c.e.Tool = "xd" // only an envelope: the tool inside raises its own event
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

// target resolves the path of a file that the call would change. It notes a
// URL, since that is no file which the guards can look at.
func (c *editCall) target(path string) string {
	switch scheme, _ := splitURL(unwrap(path)); scheme {
	case "", "file":
	case "local", "agent", "proc", "cfg":
		// The session's scratch files, its agents and services, and settings, about which oh-my-pi asks by itself.
		c.staysInSession = true
	default:
		c.e.UnseenEdit = path
	}
	return c.resolve(path)
}

// checkEdit follows the listing of the files that a call would change.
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
		// The text of either may quote the other's headers; missing a file is the worse error.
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
