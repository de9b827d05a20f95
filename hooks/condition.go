package hooks

import (
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/hooks/permission"
)

// meetsCondition reports whether the call matches the permission rule in the hook's If.
// As in Claude Code, an event without a tool never does.
func (c *Call) meetsCondition() bool {
	switch {
	case c.Hook.If == "":
		return true
	case !IsToolEvent(c.Name):
		return false
	case c.Err != nil:
		return true // the call is unknown, so the hook's failure policy answers
	}
	rule := permission.Parse(c.Hook.If)
	asShell := rule.Tool == shellTool && c.Command != ""
	if !asShell && !slices.ContainsFunc(NamesOf(c.Tool), rule.Names) {
		return false
	}
	if rule.Specifier == "" {
		return true
	}
	switch subject, field := rule.Subject(); subject {
	case permission.CommandLine:
		return rule.TakesCommand(c.Shell())
	case permission.Path:
		return c.touchesPath(rule, field)
	case permission.Address:
		return rule.TakesAddress(c.Input.String(field))
	case permission.Name:
		return rule.TakesName(c.Input.String(field))
	default:
		return true // a specifier that we do not understand must not turn a hook off
	}
}

// touchesPath reports whether any file of the call matches a permission rule. A patch may have several.
func (c *Call) touchesPath(rule permission.Rule, field string) bool {
	in := permission.Folders{Cwd: c.Cwd, Project: c.ProjectDir(), Home: c.Host.Home}
	if len(c.Files) > 0 {
		return slices.ContainsFunc(c.Files, func(f FileOp) bool { return rule.TakesPath(f.Path, in) })
	}
	path := c.Input.String(field)
	if path == "" {
		return c.UnseenEdit != ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Cwd, path)
	}
	return rule.TakesPath(path, in)
}
