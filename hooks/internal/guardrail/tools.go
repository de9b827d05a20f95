package guardrail

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/internal/secret"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/tilde"
)

// pathArguments are the arguments of an MCP tool that hold a path.
const pathArguments = "path paths file_path filePath filepath file files filename source destination"

// checkTool checks a call that is not a shell command: a file tool, a tool that runs code, or an MCP tool.
func (e *evaluation) checkTool() {
	event := e.call.Event
	for _, op := range event.Files {
		e.checkFileOp(op)
	}
	if event.UnseenEdit != "" {
		e.report(unseenEdit,
			"%s would make a change that harness cannot check: %.200s. "+
				"To avoid this question, edit a file on this machine by its path.",
			event.Tool, event.UnseenEdit)
	}
	if event.Code.Text != "" {
		// An interpreter that is started in the session's directory would do the same.
		interpreter := e.analyze(shell.Quote(event.Tool)).Invocations[0]
		c := command{interpreter, []string{interpreter.Dir}}
		e.checkCode(c, code.Language(event.Code.Language), event.Code.Text)
	}
	if event.MCP {
		e.checkMCP()
	}
}

func (e *evaluation) analyze(line string) *shell.Script {
	return shell.Analyze(line, hooks.ShellEnv(e.call.Event, e.call.Host))
}

func (e *evaluation) checkFileOp(op hooks.FileOp) {
	by := e.call.Tool
	switch op.Action {
	case hooks.Read:
		if verdicts := e.secrets.Read(op.Path); len(verdicts) > 0 {
			e.add(verdicts...)
		} else {
			e.add(secret.NewLine(e.Target(e.call.Host.Home), secretDisk{e}).Read(e.Target(op.Path))...)
		}
	case hooks.Write:
		e.checkWrite(by, e.classify(op.Path, e.Target(op.Path), ""), shell.Write)
	case hooks.Delete:
		e.checkRemovals([]removal{e.withTarget(removal{by: by}, op.Path)})
	}
}

// checkMCP checks an MCP tool by its name and arguments, since no frontend passes on the server's hints.
func (e *evaluation) checkMCP() {
	event := e.call.Event
	scope := hooks.Object{}
	scope.Set(event.Tool, event.Input)
	for _, v := range remote.Tool(event.Tool, event.Input, e.call.Table.Strict) {
		e.addScoped(event.Tool+string(scope[event.Tool]), v)
	}
	action := hooks.Read
	if !remote.LooksReadOnly(event.Tool) {
		action = hooks.Write
	}
	for _, key := range slices.Sorted(maps.Keys(event.Input)) {
		if list.Has(pathArguments, key) {
			e.checkMCPFiles(action, key)
		}
	}
}

// checkMCPFiles checks an argument that holds a path or a list of them. A relative
// one need not be on this machine.
func (e *evaluation) checkMCPFiles(action hooks.FileAction, key string) {
	defer e.guessIf(action == hooks.Write)() // only the tool's name says that it writes
	var names []string
	if json.Unmarshal(e.call.Input[key], &names) != nil {
		names = []string{e.call.Input.String(key)}
	}
	for _, name := range names {
		name = tilde.Expand(name, e.call.Host.Home)
		if strings.HasPrefix(name, "/") {
			e.checkFileOp(hooks.FileOp{Action: action, Path: name})
		}
	}
}
