package policy

import (
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/shell"
)

// maxDepth bounds code that runs a shell that runs code.
const maxDepth = 4

// command is one program that a call would run.
type command struct {
	*shell.Invocation
	script *shell.Script
	// isGuess marks what an unknown program only seems to run.
	isGuess bool
}

// findCommands lists what the call runs, in its command line or its code.
func (e *evaluation) findCommands() {
	if e.call.Command != "" {
		e.addScript(e.call.Shell(), false, 0)
	}
	if text := e.call.Code.Text; text != "" {
		env := hooks.ShellEnv(e.call.Event, e.call.Host)
		env.Dialect = shell.POSIX
		for _, line := range linesIn(e.call.Code.Language, text) {
			e.addScript(shell.Analyze(line, env), false, 1)
		}
	}
}

func (e *evaluation) addScript(script *shell.Script, isGuess bool, depth int) {
	for _, inv := range script.Invocations {
		e.commands = append(e.commands, command{inv, script, isGuess})
		if depth == maxDepth || e.call.Context.Err() != nil {
			continue
		}
		if run, ok := inv.Interpreter(); ok && run.Code != nil {
			for _, line := range linesIn(string(run.Language), run.Code.Text) {
				e.addScript(inv.Analyze(line), isGuess, depth+1)
			}
			continue
		}
		for _, line := range remote.Wrapped(inv) {
			e.addScript(inv.Analyze(line), true, depth+1)
		}
	}
}

// linesIn returns the shell lines that a program in another language runs.
func linesIn(language, text string) (lines []string) {
	if language == "" {
		return nil
	}
	for _, action := range code.Scan(code.Language(language), text) {
		if action.Op == code.Runs {
			lines = append(lines, action.Text)
		}
	}
	return lines
}
