// Package flat turns a tool call of any frontend into the events that checks
// read: one for the call, one for its command line, one for each file.
package flat

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

// Event is one thing that is about to happen. A field that its kind lacks, or
// that cannot be known, is absent.
type Event struct {
	Kind string `json:"kind"`

	Path        string  `json:"path,omitempty"`
	OldContent  *string `json:"oldContent,omitempty"`
	NewContent  *string `json:"newContent,omitempty"`
	ResultKnown *bool   `json:"resultKnown,omitempty"`

	Raw         string       `json:"raw,omitempty"`
	Invocations []Invocation `json:"invocations,omitzero"`

	Tool  string       `json:"tool,omitempty"`
	Input hooks.Object `json:"input,omitzero"`

	LastMessage string `json:"lastMessage,omitempty"`

	// Workspace is the folder that a relative Path starts from.
	Workspace string `json:"-"`
}

// Invocation is one program that a command line may run.
type Invocation struct {
	// Bin is the program's base name, or "" if the text does not show it.
	Bin string `json:"bin"`
	// Argv starts with the program as written.
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	// Known is false if a word has a part that only the shell can fill in.
	Known bool `json:"known"`
	// Via names the wrappers around it, such as sudo.
	Via []string `json:"via,omitempty"`
}

// Of returns the events of a live call that a trigger matches. It reads no more
// of the disk than those need, and fails rather than leave one out.
func Of(ctx context.Context, c *hooks.Call, t hooks.Trigger) ([]Event, error) {
	return events(c.Event, c.Host.Home, c.Shell, newChanges(ctx, c.Cwd, t, nil))
}

// History reads the calls of one transcript, in order. The disk has changed
// since then, so it reports only what the calls themselves show.
type History struct {
	// Kinds selects the events.
	Kinds []string
	Host  *hooks.Host

	seen map[string]bool
}

// Next returns the events of the next call.
func (h *History) Next(e *hooks.Event) ([]Event, error) {
	if h.seen == nil {
		h.seen = map[string]bool{}
	}
	script := func() *shell.Script { return shell.Analyze(e.Command, hooks.ShellEnv(e, h.Host)) }
	files := newChanges(context.Background(), e.Cwd, hooks.Trigger{Kinds: h.Kinds}, h.seen)
	return events(e, h.Host.Home, script, files)
}

// events returns the events that it could work out, even along with an error.
func events(e *hooks.Event, home string, analyze func() *shell.Script, files *changes) (list []Event, err error) {
	t, workspace := files.trigger, files.workspace
	wants := func(kind string) bool { return slices.Contains(t.Kinds, kind) }
	if e.Name == hooks.Stop && wants(hooks.Stop) {
		list = append(list, Stop(e))
	}
	if e.Name != hooks.PreToolUse {
		return list, nil
	}
	if wants(hooks.PreToolUse) && takesTool(t.Tools, e) {
		list = append(list, Event{Kind: hooks.PreToolUse, Tool: e.Tool, Input: e.Input, Workspace: workspace})
	}
	wantsFiles := wants(hooks.PreFileCreate) || wants(hooks.PreFileUpdate) || wants(hooks.PreFileDelete)
	script := &shell.Script{}
	if e.Command != "" && (wantsFiles || wants(hooks.PreCommandInvoke)) {
		script = analyze()
		if script.Err != nil {
			err = fmt.Errorf("the command cannot be read (%w); fix it, or split it into simpler commands", script.Err)
		}
	}
	if e.Command != "" && wants(hooks.PreCommandInvoke) {
		if found := invocations(script); len(t.Programs) == 0 || slices.ContainsFunc(found, runsOneOf(t.Programs)) {
			list = append(list, Event{
				Kind: hooks.PreCommandInvoke, Raw: e.Command, Invocations: found, Workspace: workspace,
			})
		}
	}
	if wantsFiles {
		files.ofTool(e.Files)
		files.ofShell(script)
		files.ofCode(e, home)
		list = append(list, files.events()...)
		if e.UnseenEdit != "" {
			err = fmt.Errorf("the call would change %.200s; name a file on this machine by its path", e.UnseenEdit)
		}
	}
	if err == nil {
		err = files.failure()
	}
	return list, err
}

// Stop returns the flat form of the end of a turn.
func Stop(e *hooks.Event) Event {
	message := e.Fields.String("last_assistant_message")
	return Event{Kind: hooks.Stop, LastMessage: message, Workspace: locate(e.Cwd).workspace}
}

func invocations(script *shell.Script) []Invocation {
	list := []Invocation{}
	for _, inv := range script.Invocations {
		if inv.Bare() {
			continue
		}
		out := Invocation{Bin: inv.Program, Cwd: inv.Dir, Known: true, Via: inv.Via}
		for _, word := range append([]shell.Word{inv.Name}, inv.Args...) {
			out.Argv, out.Known = append(out.Argv, word.Text), out.Known && word.Known
		}
		list = append(list, out)
	}
	return list
}

func runsOneOf(programs []string) func(Invocation) bool {
	return func(inv Invocation) bool {
		isListed := func(name string) bool { return takes(programs, name) }
		return isListed(inv.Bin) || slices.ContainsFunc(inv.Via, isListed)
	}
}

// takesTool reports whether a list of globs matches a call's tool under any of its names.
func takesTool(globs []string, e *hooks.Event) bool {
	names := hooks.NamesOf(e.Tool)
	if e.Command != "" {
		names = append(names, "Bash")
	}
	return slices.ContainsFunc(names, func(name string) bool { return takes(globs, name) })
}

// takes reports whether a list of globs is empty or matches a name. A relative
// glob never matches an absolute path, not even by way of "**".
func takes(globs []string, name string) bool {
	return len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool {
		return path.IsAbs(glob) == path.IsAbs(name) && doublestar.MatchUnvalidated(glob, name)
	})
}
