// Command harness installs hooks into coding agents, and warns when they no longer match their source.
package main

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

// exitStatus ends a command that has already said all that there is to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// errFinding says that a command worked and found something: drift, a difference or a failed test case.
const errFinding = exitStatus(1)

// app is what the commands share.
type app struct {
	argv0       string
	stdin       io.Reader
	out, errOut *printer

	sel    install.Selection
	config string
	json   bool
}

func main() {
	// A Go program that crashes exits 2, which a frontend takes for a refusal.
	// This makes it die of a signal instead.
	debug.SetTraceback("crash")
	os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

func run(argv []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{argv0: argv[0], stdin: stdin, out: &printer{w: stdout}, errOut: &printer{w: stderr}}
	// These run before every tool call, so they skip the cost of building the command tree.
	if len(argv) == 3 && argv[1] == "dispatch" && !strings.HasPrefix(argv[2], "-") {
		return a.finish(a.dispatch(argv[2]), "dispatch")
	}
	if len(argv) == 3 && argv[1] == dispatch.SuperviseCommand {
		return a.finish(a.supervise(argv[2]), "dispatch")
	}
	if len(argv) == 3 && argv[1] == "hook" && !strings.HasPrefix(argv[2], "-") {
		a.errOut.detect()
		return a.finish(a.hook(argv[2], ""), "hook")
	}
	// A command is short, and spends memory to save time.
	debug.SetGCPercent(300)
	a.out.detect()
	a.errOut.detect()
	root := a.rootCommand()
	root.SetArgs(argv[1:])
	cmd, err := root.ExecuteC()
	return a.finish(err, cmd.Name())
}

// finish reports the error of a command and returns the exit status.
func (a *app) finish(err error, command string) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	a.errOut.problem(err)
	switch command {
	case "session-start":
		return 0
	case "dispatch", "hook": // 2 would be a refusal
		return 1
	}
	return 2
}

func (a *app) machine() (*install.Machine, error) {
	m, err := install.NewMachine(a.argv0, currentVersion())
	if err != nil {
		return nil, err
	}
	m.Config = a.config
	m.Waiting = func() { a.errOut.line("Waiting for another harness to finish.") }
	m.WaitingForHooks = func() { a.errOut.line("Waiting for running hooks to finish.") }
	return m, nil
}
