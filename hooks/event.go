// Package hooks runs the hooks of an installed root on one event and merges
// their verdicts. Every frontend's events arrive here in one shape, that of
// the hook protocol which script hooks speak.
package hooks

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/shell"
)

// MaxEvent is the size in bytes of the largest event that is read.
const MaxEvent = 32 << 20

// ProbeSession is the session of the calls with which doctor tests a registration.
const ProbeSession = "harness-probe"

// The events that harness itself gives a meaning to.
const (
	PreToolUse        = protocol.PreToolUse
	PostToolUse       = protocol.PostToolUse
	PermissionRequest = protocol.PermissionRequest
	SessionStart      = protocol.SessionStart
	UserPromptSubmit  = protocol.UserPromptSubmit
	Stop              = protocol.Stop
	WorktreeCreate    = protocol.WorktreeCreate
	WorktreeRemove    = protocol.WorktreeRemove

	// PreSkillShellCommand comes before a command in the text of a skill, for
	// which there is no PreToolUse. The hooks on that event run on this one too.
	PreSkillShellCommand = protocol.PreSkillShellCommand
)

// Object is a JSON object whose values are decoded only when asked for.
type Object map[string]json.RawMessage

// String returns the value of key if it is a string, else "".
func (o Object) String(key string) string {
	var s string
	if json.Unmarshal(o[key], &s) != nil {
		return ""
	}
	return s
}

// Bool reports whether the value of key is true.
func (o Object) Bool(key string) bool {
	return string(o[key]) == "true"
}

// Set stores value under key. It must be a value that JSON can hold.
func (o Object) Set(key string, value any) {
	if encoded := Marshal(value); encoded != nil {
		o[key] = encoded
	}
}

// Marshal returns value as JSON on one line, with no line break after it. It
// leaves "&", "<" and ">" as they are, so that people and grep can read a
// command. It returns nil for a value that JSON cannot hold.
func Marshal(value any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if enc.Encode(value) != nil {
		return nil
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// Event is something that a frontend is about to do, or has done.
type Event struct {
	// Name is the protocol's name for the event, such as PreToolUse.
	Name       string
	Session    string
	Transcript string
	// Version is that of the frontend which sent the event, or "" if it does not say.
	Version string
	// Cwd is the session's working directory, always absolute.
	Cwd string
	// Tool and Input are the call in the protocol's terms: Bash, Write, Edit,
	// Read, mcp__server__tool. A tool that has no counterpart there keeps its own name.
	Tool  string
	Input Object
	// Fields holds the event's other protocol fields, such as "prompt".
	Fields Object
	// Raw is the event as it arrived, if Claude Code itself sent it. Only then
	// do the CLAUDE_ variables of the environment belong to the event.
	Raw []byte

	// Command is the shell command line that the call would run, by whatever
	// tool, in the directory Dir and with the extra variables Vars.
	Command string
	Dir     string
	Vars    map[string]string
	// Dialect is the language of Command.
	Dialect shell.Dialect
	// Code is the program that an evaluating tool would run.
	Code Code
	// Files is what a file tool would read or change.
	Files []FileOp
	// UnseenEdit is set if the call would change files whose paths cannot be worked
	// out. It holds what the call names instead of a path.
	UnseenEdit string
	// MCP marks a tool that a server provides.
	MCP bool

	// Unattended says why nobody can be asked about this call, as in "this
	// run has no dialogs". An ask is then a refusal.
	Unattended string
	// Headless is set if no user is present, so that the run ends after its first turn.
	Headless bool
	// NoDefer is set if the frontend would ignore a Defer. A Defer then counts
	// as a Pass, so that it cannot override another hook's Ask.
	NoDefer bool
	// Request is the user's last request, if the frontend hands it over.
	Request string
	// Muted names the hooks that the user has switched off for the session.
	// Their Fixed rules still apply.
	Muted []string
	// Err is set if the event could not be read. Each hook then answers with
	// its failure policy.
	Err error
}

// Code is source text in the language "python" or "javascript".
type Code struct {
	Language, Text string
}

// FileAction is what a file tool does to one file.
type FileAction string

// The actions. A move is a Delete of one path and a Write of another.
const (
	Read   FileAction = "read"
	Write  FileAction = "write"
	Delete FileAction = "delete"
)

// FileOp is the part of a tool call that concerns one file.
type FileOp struct {
	Action FileAction
	// Path is absolute and clean. Symlinks in it are not resolved.
	Path string
	// From is the file that a Write starts from, if it is the end of a move.
	From string
	// Result gives the content after a Write from the content before, and
	// reports whether that can be known. It is nil if it never can.
	Result func(old string) (string, bool)
}

// JSONFor returns the event as one script hook reads it. A hook that matched
// only because the tool runs a command line is told that the tool is Bash.
func (e *Event) JSONFor(h Hook) []byte {
	if !h.takesAsShell(e) {
		return e.JSON()
	}
	asShell := *e
	asShell.Tool, asShell.Raw, asShell.Input = shellTool, nil, Object{}
	maps.Copy(asShell.Input, e.Input)
	asShell.Input.Set("command", e.Command)
	return asShell.JSON()
}

// JSON returns the event as a script hook reads it.
func (e *Event) JSON() []byte {
	if e.Raw != nil {
		return e.Raw
	}
	all := Object{}
	maps.Copy(all, e.Fields)
	all.Set("hook_event_name", e.Name)
	all.Set("session_id", e.Session)
	all.Set("transcript_path", e.Transcript)
	all.Set("cwd", e.Cwd)
	if e.Tool != "" {
		input := Object{}
		maps.Copy(input, e.Input)
		all.Set("tool_name", e.Tool)
		all.Set("tool_input", input)
	}
	return append(Marshal(all), '\n')
}
