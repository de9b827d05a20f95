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
)

// pathArguments are the arguments of a server's tool that hold a path.
const pathArguments = "path paths file_path filePath filepath file files filename source destination"

// tool checks a call that is no command line.
func (r *evaluation) tool() {
	e := r.call.Event
	for _, op := range e.Files {
		r.file(op)
	}
	if e.UnseenEdit != "" {
		r.report(unseenEdit, "%s would change what harness cannot check: %.200s. "+
			"An edit or a write that names a file on this machine by its path needs no approval.", e.Tool, e.UnseenEdit)
	}
	if e.Code.Text != "" {
		// An interpreter that is started in the session's directory would do the same.
		interpreter := r.analyze(shell.Quote(e.Tool)).Invocations[0]
		r.code(command{interpreter, []string{interpreter.Dir}}, code.Language(e.Code.Language), e.Code.Text)
	}
	if e.MCP {
		r.server()
	}
}

func (r *evaluation) analyze(line string) *shell.Script {
	return shell.Analyze(line, hooks.ShellEnv(r.call.Event, r.call.Host))
}

func (r *evaluation) file(op hooks.FileOp) {
	by := r.call.Tool
	switch op.Action {
	case hooks.Read:
		if verdicts := r.secrets.Read(op.Path); len(verdicts) > 0 {
			r.add(verdicts...)
		} else {
			r.add(secret.NewLine(r.Target(r.call.Host.Home), secretDisk{r}).Read(r.Target(op.Path))...)
		}
	case hooks.Write:
		r.write(by, r.classify(op.Path, r.Target(op.Path), ""), shell.Write)
	case hooks.Delete:
		r.remove([]removal{*r.aim(&removal{by: by}, op.Path)})
	}
}

// server checks a server's tool by its name and arguments, since no frontend
// passes on the hints that the server gives.
func (r *evaluation) server() {
	e := r.call.Event
	scope := hooks.Object{}
	scope.Set(e.Tool, e.Input)
	for _, v := range remote.Tool(e.Tool, e.Input, r.call.Table.Strict) {
		r.authorize(e.Tool+string(scope[e.Tool]), v)
	}
	action := hooks.Read
	if len(remote.Tool(e.Tool, nil, true)) > 0 { // it does not look read-only
		action = hooks.Write
	}
	for _, key := range slices.Sorted(maps.Keys(e.Input)) {
		if list.Has(pathArguments, key) {
			r.serverFiles(action, key)
		}
	}
}

// serverFiles checks an argument that holds a path or a list of them. A relative
// one need not be on this machine.
func (r *evaluation) serverFiles(action hooks.FileAction, key string) {
	defer r.guessIf(action == hooks.Write)() // only the tool's name says that it writes
	var names []string
	if json.Unmarshal(r.call.Input[key], &names) != nil {
		names = []string{r.call.Input.String(key)}
	}
	for _, name := range names {
		if strings.HasPrefix(name, "~/") {
			name = r.call.Host.Home + name[1:]
		}
		if strings.HasPrefix(name, "/") {
			r.file(hooks.FileOp{Action: action, Path: name})
		}
	}
}
