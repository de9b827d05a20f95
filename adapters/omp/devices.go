package omp

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

// This file reads the tools that run a program or change a file, but have no
// counterpart in the protocol. Each keeps its name and its input.

// setCommand gives the call a command line with the same effect, for the guards to check.
func (c call) setCommand(command string) {
	c.e.Command, c.e.Dialect = command, shell.Guessed
	c.e.Dir = cmp.Or(c.resolve(c.arg("cwd")), c.e.Cwd)
}

// writeToProcess reads a write to proc://ID, which a running service gets as
// terminalInput input. That service may be a shell.
func (c call) writeToProcess(address string) {
	_, action, _ := strings.Cut(address, "/")
	if action != "kill" && action != "mode" {
		c.terminalInput(c.arg("content"))
	}
}

// terminalInput treats text that is typed into a terminal as a command line. A carriage return ends a line there.
func (c call) terminalInput(text string) { c.setCommand(strings.ReplaceAll(text, "\r", "\n")) }

func (c call) debug() {
	switch c.arg("action") {
	case "launch":
		argv := append([]string{c.arg("program")}, c.r.Strings(c.e.Input, "args")...)
		c.setCommand(fallback.Join(debuggee(argv)))
	case "evaluate":
		c.debuggerCommand(strings.TrimSpace(c.arg("expression")))
	}
}

// debuggee returns the command that a debugger starts. The program is a path even without a slash.
func debuggee(argv []string) []string {
	switch filepath.Ext(argv[0]) {
	case ".py":
		return append([]string{"python3"}, argv...)
	case ".js", ".mjs", ".cjs", ".ts":
		return append([]string{"node"}, argv...)
	case ".rb":
		return append([]string{"ruby"}, argv...)
	}
	if !strings.Contains(argv[0], "/") {
		argv[0] = "./" + argv[0]
	}
	return argv
}

// debuggerCommand reads the shell escapes of gdb and lldb. Anything else may be Python.
func (c call) debuggerCommand(expression string) {
	for _, escape := range []string{"!", "shell ", "platform shell "} {
		if line, ok := strings.CutPrefix(expression, escape); ok {
			c.setCommand(line)
			return
		}
	}
	c.e.Code = hooks.Code{Language: "python", Text: expression}
}

// lsp lists the file that a refactoring starts from. The other files that the language server changes
// are not listed, just as those of a formatter or a compiler are not.
func (c call) lsp() {
	if string(c.e.Input["apply"]) == "false" {
		return // a preview
	}
	action, file := c.arg("action"), c.resolve(c.arg("file"))
	switch {
	case action == "rename_file":
		c.e.Files = change.Move(file, c.resolve(c.arg("new_name")), nil)
	case action == "rename", action == "code_actions" && c.e.Input.Bool("apply"):
		c.e.Files = change.Write(file, nil)
	case action == "request" && c.arg("query") == "workspace/executeCommand":
		// The command may change any file, and the call names none.
	default:
		return
	}
	fallback.Edit(c.e, "")
}

// manageSkill reads a change to a skill that later sessions will load.
func (c call) manageSkill(skill hooks.Object) {
	if len(skill) == 0 {
		return
	}
	name := filepath.Base(filepath.Join("/", c.r.String(skill, "name")))
	page := filepath.Join(Frontend{}.Root(c.env), managedSkills, name, "SKILL.md")
	if c.r.String(skill, "action") == "delete" {
		c.e.Files = change.Delete(page)
	} else {
		c.e.Files = change.Write(page, nil)
	}
}

// managedSkills is the folder of a root that holds the skills which the model writes.
const managedSkills = "managed-skills"

// github reads the operations that change something, as the commands behind them.
func (c call) github() {
	switch c.arg("op") {
	case "pr_push":
		argv := []string{"git", "push"}
		if c.e.Input.Bool("forceWithLease") {
			argv = append(argv, "--force-with-lease")
		}
		// The remote and its branch are those of the pull request, which the call does not name.
		c.setCommand(fallback.Join(argv) + ` origin "$PULL_REQUEST_BRANCH"`)
	case "pr_create":
		c.setCommand(fallback.Join([]string{"gh", "pr", "create", "--title", c.arg("title")}))
	case "pr_checkout":
		if c.e.Input.Bool("force") {
			c.setCommand("gh pr checkout --force")
		}
	}
}

// ida runs Python in a disassembler.
func (c call) ida() {
	if payload.Has(c.e.Input, "code") {
		c.e.Code = hooks.Code{Language: "python", Text: c.arg("code")}
	}
}
