package hooks

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/shell"
)

// Builtin is a hook that is compiled in. The embedded bundle's manifest says
// on which events it runs.
type Builtin struct {
	Name string
	// Summary says in one line what the hook is for.
	Summary string
	// Rules lists every rule that Run may cite.
	Rules []Rule
	// OnFailure is the decision after an error, a panic, a timeout or an unreadable
	// event: Pass lets the call through, Ask prompts the user, and Deny refuses it.
	OnFailure Decision
	// FailureWarning, if set, returns the text that the user and the model see when the
	// hook fails. It is for a hook whose silence would be mistaken for good news.
	FailureWarning func(cause error) string
	// Blind marks a hook that runs even if the event could not be read. Any other
	// hook then answers with OnFailure.
	Blind bool
	// Judged marks a hook that may consult the judge. The judge's timeout is added to its own.
	Judged bool
	// Options returns a pointer to the hook's default options, a struct with
	// JSON tags. It is nil for a hook that has none.
	Options func() any
	// Run checks a call. Verdicts that it returns along with an error still count.
	Run func(*Call) (Answer, error)

	// script is set if Run runs a script hook. The user is told when such a hook fails.
	script bool
}

// Host is what hooks need to know of the machine and of the layers above.
// Any of its functions but Getenv may be nil.
type Host struct {
	Home string
	// Root is the installed root, or where it would be.
	Root string
	// StateDir holds private history and logs.
	StateDir string
	// CreateStateDir makes StateDir in the way that a purge can undo.
	CreateStateDir func() error
	Getenv         func(string) string
	// Direct is set when the user runs one hook by name, and unset when a frontend sends an event.
	Direct bool
	// SandboxOn reports whether the frontend really sandboxes commands run in a directory.
	SandboxOn func(cwd string) bool
	// IsControl reports whether an absolute path configures a frontend or harness:
	// settings, instructions, extensions, installed hooks.
	IsControl func(path string) bool
	// IsUsersOwn reports whether a resolved path is part of the user's own setup
	// of a frontend or of harness, even if the file lives in a dotfiles repository.
	IsUsersOwn func(path string) bool
	// Frontends names the programs of all frontends.
	Frontends []string
	// LastRequest finds the user's last request in a transcript.
	LastRequest func(transcript string) string
	// Drift returns the session-start warning, or "" if the root is current.
	Drift func() string
	// Supervisor is the command line of a program that calls script.Supervise.
	// Without one no hook goes to the background: each is waited for.
	Supervisor []string
	// ScriptRan is told of each run of a bundle's script, from any goroutine.
	ScriptRan func(Hook, ScriptRun)
}

// Call is one hook's view of an event.
type Call struct {
	*Event
	// Context ends at the hook's time limit.
	Context context.Context
	Host    *Host
	Table   *Table
	Hook    Hook

	script func() *shell.Script
}

// Shell returns the analysis of the event's command line. It is made once and
// shared by all hooks, which run side by side and must not change it.
func (c *Call) Shell() *shell.Script { return c.script() }

// ProjectDir returns the folder in which the session started. The protocol's variable is
// trusted only if Claude Code sent the event: another frontend may have inherited it.
func (c *Call) ProjectDir() string {
	if dir := c.Host.Getenv(protocol.ProjectVar); dir != "" && c.Raw != nil {
		return dir
	}
	return c.Cwd
}

// Options decodes the hook's options over the defaults that into points to.
func (c *Call) Options(into any) error {
	if len(c.Hook.Options) == 0 {
		return nil
	}
	if err := json.Unmarshal(c.Hook.Options, into); err != nil {
		return fmt.Errorf("reading the options of %s: %w", c.Hook.Name, err)
	}
	return nil
}

// ShellEnv is the state in which the event's command line would start.
func ShellEnv(e *Event, host *Host) shell.Env {
	env := shell.Env{Dir: e.Dir, Home: host.Home, Vars: map[string]string{}, Dialect: e.Dialect}
	if env.Dir == "" {
		env.Dir = e.Cwd
	}
	inherited := []string{"TMPDIR", "USER", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"}
	for _, name := range inherited {
		if value := host.Getenv(name); value != "" {
			env.Vars[name] = value
		}
	}
	for name, value := range e.Vars {
		env.Vars[name] = value
	}
	return env
}
