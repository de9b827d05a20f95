// Package frontend holds the values that pass between the installer and the
// adapter of a frontend.
package frontend

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/tilde"
)

// ErrNoRuntime means that a JavaScript adapter cannot be tested on this machine.
var ErrNoRuntime = errors.New("neither node nor bun is on PATH")

// Facts is what never changes about a frontend.
type Facts struct {
	// Name is what users type, as in "omp"; Title is for prose, as in "oh-my-pi".
	Name, Title string
	// Program is the name of the frontend's executable.
	Program string
	// Tested is the version that harness is tested with.
	Tested string
	// AlsoTested lists the tested version of each later major version, in order.
	AlsoTested []string
	// ProjectDir is the root of a project install, relative to the repository.
	ProjectDir string
	// SkillsDir is where skills go, relative to the root.
	SkillsDir string
	// Plugins says what it can do with a Claude Code plugin.
	Plugins bundle.PluginSupport
	// SettingsFiles lists every name that a settings file may have in a root.
	SettingsFiles []string
	// ConsentFiles lists the other files and folders of a root that hold the user's trust, logins
	// or permissions. No bundle may install one.
	ConsentFiles []string
	// Adapters lists the paths, relative to a root, of the files that are the
	// registration: the user's and the project's. A frontend that registers
	// hooks in its settings has none.
	Adapters []string
	// Events lists the events of the hook protocol that the frontend has.
	Events []string
	// MaxDeadline, if not zero, is the longest that dispatch may take over an
	// event before the frontend gives up on it.
	MaxDeadline time.Duration
	// Layout says where in a root harness may keep its own files.
	Layout hooks.Layout
	// CommonName is set if other tools have a program of the same name, so
	// that only the frontend's root shows that it is on a machine.
	CommonName bool
	// Signature, if not "", is text in the program's --version output that tells it from other
	// programs with the same name.
	Signature string
	// Can says what the frontend can do with a hook's answer.
	Can Abilities
}

// Env is the user's environment.
type Env struct {
	// Home and Cwd are absolute.
	Home, Cwd string
	Getenv    func(string) string
}

// Dir returns the directory that a variable names, made absolute, or fallback
// if the variable is unset or blank.
func (e Env) Dir(variable, fallback string) string {
	if value := e.Getenv(variable); strings.TrimSpace(value) != "" {
		return e.Abs(value)
	}
	return fallback
}

// Abs makes a path absolute and clean, expanding a leading "~".
func (e Env) Abs(path string) string {
	if tilde.Has(path) || filepath.IsAbs(path) {
		return filepath.Clean(tilde.Expand(path, e.Home))
	}
	return filepath.Join(e.Cwd, path)
}

// Site is one root of a frontend, on this machine.
type Site struct {
	Env
	// Root is absolute. Symlinks in it are not resolved.
	Root string
	// Repo is the top of the repository for a project install, else "".
	Repo string
	// Layout is that of the frontend's facts.
	Layout hooks.Layout
}

// Binary returns the absolute path of the root's copy of harness.
func (s Site) Binary() string { return filepath.Join(s.Root, s.Layout.Binary()) }

// ReadTable reads the root's table.
func (s Site) ReadTable() (*hooks.Table, error) { return s.Layout.ReadTable(s.Root) }

// Request asks for the registration and the settings of one root.
type Request struct {
	Site
	Table *hooks.Table
	// Version is that of the frontend, or "" for the tested one.
	Version string
	// Proposal holds the proposed settings, in Claude Code's shape: a
	// permission rule is an Item at ["permissions", "deny"], "ask" or "allow".
	Proposal []stamp.Entry
	// Remedy is the command that installs this root again. A registration prints it if the binary is
	// missing. It is the same on every machine.
	Remedy string
	// Tracked reports whether git tracks a path relative to the root. A
	// project install leaves such a file alone.
	Tracked func(path string) bool
}

// Rendering is what an adapter wants in a root, besides the hooks themselves.
type Rendering struct {
	Files []File
	// SettingsPath names, relative to the root, the file that Entries go in.
	SettingsPath string
	Entries      []stamp.Entry
	// Notes tell the user what this frontend cannot express or do.
	Notes []string
	// ProposalNotes say how the proposal was adapted. Only a plan that changes the proposal shows them.
	ProposalNotes []string
}

// File is a file of ours, with a path relative to the root.
type File struct {
	Path string
	Mode fs.FileMode
	Data []byte
	// IsSettings marks a file that is no part of the registration, such as one of permission rules.
	IsSettings bool
}

// Reply is what dispatch hands back to a frontend.
type Reply struct {
	Stdout, Stderr []byte
	Status         int
}

// Finding is something that keeps an installed hook from doing its job.
type Finding struct {
	// Code is stable, as in "hooks-disabled".
	Code    string `json:"code"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Probe says how to send a tool call through an installed registration, the
// way that the frontend would.
type Probe struct {
	// Argv is run with Stdin, in the call's directory.
	Argv  []string
	Stdin []byte
	// Read returns the decision that the frontend would take from the process's output and exit status.
	Read func(Reply) (decision hooks.Decision, reason string, err error)
}
