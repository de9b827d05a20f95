// Package adapters is the table of the frontends that harness installs into.
// A new frontend is a subpackage and a row in All.
package adapters

import (
	"github.com/hookharness/harness/adapters/claude"
	"github.com/hookharness/harness/adapters/codex"
	"github.com/hookharness/harness/adapters/copilot"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/adapters/omp"
	"github.com/hookharness/harness/adapters/opencode"
	"github.com/hookharness/harness/adapters/pi"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp/words"
)

// Frontend is the adapter of one coding agent. It holds everything that harness knows about that agent.
type Frontend interface {
	// Facts describes the frontend.
	Facts() frontend.Facts
	// Root returns the user's root, honouring the frontend's variables.
	Root(env frontend.Env) string
	// Render returns the registration and the settings for a root. It reads
	// the disk only to choose the settings file and to see the user's rules.
	Render(req frontend.Request) (frontend.Rendering, error)
	// Editor returns the editor for a path relative to the root, and false if
	// that is none of the frontend's settings files.
	Editor(path string) (edit.File, bool)
	// Inspect lists the problems that would keep the hooks of an installed root from working. It
	// starts other programs only if thorough is set.
	Inspect(site frontend.Site, thorough bool) []frontend.Finding
	// SandboxOn reports whether the frontend really sandboxes the commands of a
	// session in the directory site.Cwd.
	SandboxOn(site frontend.Site) bool
	// IsControl reports whether an absolute path is one that the frontend loads as settings,
	// instructions, extensions or hooks, for the user or in any project. It does no I/O.
	IsControl(env frontend.Env, path string) bool

	// Decode reads an event that the registration sent. It never fails: an unreadable event has Err
	// set, and is named PreToolUse unless its real name can be recovered.
	Decode(data []byte, env frontend.Env) *hooks.Event
	// Encode turns the hooks' answer into the reply that the registration expects.
	Encode(e *hooks.Event, a hooks.Answer) frontend.Reply
	// Sample is the inverse of Decode: it returns what the registration would send for an event. It
	// reads the event's Name, Session, Cwd, Tool, Input and Fields, and reports false if the frontend
	// has no such event or tool.
	Sample(e *hooks.Event) ([]byte, bool)
	// Probe prepares a test of an installed root: a PreToolUse event for a shell command, sent through
	// the real registration. It may write into the empty folder scratch. The error wraps
	// frontend.ErrNoRuntime if nothing on this machine can load the registration.
	Probe(req frontend.Request, command, scratch string) (frontend.Probe, error)
}

// Tidier is a Frontend that keeps records of its own about an install.
type Tidier interface {
	// Tidy removes the records that refer to something which the root no longer has.
	Tidy(site frontend.Site) error
}

// Default returns the frontend to install into where none is found.
func Default() Frontend { return claude.Frontend{} }

// Protocol returns the frontend whose events, answers and settings are the hook protocol's own.
func Protocol() Frontend { return claude.Frontend{} }

// Titles names all frontends in prose, as in "A, B and C".
func Titles() string {
	var titles []string
	for _, f := range All() {
		titles = append(titles, f.Facts().Title)
	}
	return words.List(titles)
}

// All returns the frontends, in the order in which they are shown.
func All() []Frontend {
	return []Frontend{
		claude.Frontend{},
		omp.Frontend{},
		opencode.Frontend{},
		codex.Frontend{},
		copilot.Frontend{},
		pi.Frontend{},
	}
}

// Installed returns the path of the frontend's program on PATH, and the version that it prints. Each
// is "" if it is not known.
func Installed(f Frontend, env frontend.Env) (program, found string) {
	return version.Installed(env, f.Facts())
}

// Find returns the frontend of that name.
func Find(name string) (Frontend, bool) {
	for _, f := range All() {
		if f.Facts().Name == name {
			return f, true
		}
	}
	return nil, false
}
