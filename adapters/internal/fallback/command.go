package fallback

import (
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

// readCommand gives the event the command lines among a tool's arguments.
func readCommand(e *hooks.Event, env frontend.Env, name words, args arguments) {
	if onlyDiscusses(e.Tool) {
		return
	}
	lines := commandLines(args)
	if name.has("shell", "bash", "sh", "zsh", "terminal", "tmux", "pty", "process", "powershell", "pwsh") {
		for _, raw := range args.values("code", "input", "stdin", "text", "keys", "chars") {
			lines = append(lines, asText(raw))
		}
	}
	e.Command = strings.TrimSpace(strings.Join(lines, "\n"))
	if e.Command == "" {
		return
	}
	e.Dir = env.Abs(args.text("cwd", "workdir", "workingdirectory", "workingdir", "directory", "dir"))
	e.Dialect = shell.Guessed
	if strings.Contains(strings.ToLower(e.Tool), "powershell") || name.has("pwsh") {
		e.Dialect = shell.PowerShell
	}
}

// onlyDiscusses reports whether a tool is given a command to talk about, not to run.
func onlyDiscusses(tool string) bool {
	if _, own, ok := payload.MCPParts(tool); ok {
		tool = own // the server's name says nothing of the call
	}
	name := toolWords(tool)
	return name.has("explain", "search", "lookup") && !name.has("run", "exec", "execute")
}

// commandLines returns the arguments whose names say that they are run.
func commandLines(args arguments) (lines []string) {
	operands := args.list("args", "arguments")
	for _, raw := range args.values("command", "cmd", "commandline", "cmdline", "shellcommand", "bashcommand", "argv") {
		if line := commandLine(raw); line != "" {
			lines = append(lines, strings.TrimSpace(line+" "+Join(operands)))
			operands = nil
		}
	}
	if program := args.text("program", "executable", "application", "binary"); program != "" {
		lines = append(lines, Join(append([]string{program}, operands...)))
	}
	for _, raw := range args.values("commands", "cmds", "script", "shellscript") {
		lines = append(lines, asText(raw))
		for _, item := range asItems(raw) {
			lines = append(lines, commandLine(item))
		}
	}
	return lines
}

// commandLine reads a line, a program with its arguments as a list, or an object that holds a line.
func commandLine(raw []byte) string {
	switch raw[0] {
	case '[':
		list := asList(raw)
		if len(list) > 0 && strings.Contains(list[0], " ") {
			return strings.Join(list, "\n") // a program's name has no space, so these are whole lines
		}
		return Join(list)
	case '{':
		var r payload.Reader
		return newArguments(r.AsObject(raw, "")).text("command", "cmd")
	}
	return asText(raw)
}

// Join returns the command line that runs a program with exactly these arguments.
func Join(argv []string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		quoted[i] = shell.Quote(word)
	}
	return strings.Join(quoted, " ")
}
