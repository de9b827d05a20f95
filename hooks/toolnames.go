package hooks

import (
	"slices"

	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/shell"
)

// shellTool is the name under which a hook gets every call that runs a command line.
const shellTool = "Bash"

// NamesOf returns all the names that a tool has had.
func NamesOf(tool string) []string { return protocol.ToolNames(tool) }

// takesTool reports whether the hook's matcher matches a tool under any of its names.
func (h Hook) takesTool(tool string) bool {
	return slices.ContainsFunc(NamesOf(tool), func(name string) bool { return matches(h.Matcher, name) })
}

// takesAsShell reports whether the hook matches Bash but not the call's own tool, and runs
// because that tool runs a command line. A command that may not be POSIX is shown to such
// hooks only before the call, while they can still refuse it.
func (h Hook) takesAsShell(e *Event) bool {
	if e.Command == "" || e.Dialect != shell.POSIX && !e.isBeforeCall() {
		return false
	}
	return !h.takesTool(e.Tool) && matches(h.Matcher, shellTool)
}

// isBeforeCall reports whether a call is about to be made, and a hook can refuse it.
func (e *Event) isBeforeCall() bool { return e.Name == PreToolUse || e.Name == PreSkillShellCommand }

// seenBy returns the event as one hook gets it. To a hook that knows only
// PreToolUse, a skill's inline command is a tool call like any other.
func (e *Event) seenBy(h Hook) *Event {
	if e.Name != PreSkillShellCommand || slices.Contains(h.On, e.Name) {
		return e
	}
	call := *e
	call.Name, call.Raw = PreToolUse, nil
	call.Raw = call.JSON()
	return &call
}

// JudgesSkillCommands reports whether the hook also checks the commands in the text of a skill.
// It does if it runs on PreToolUse for a shell tool.
func (h Hook) JudgesSkillCommands() bool {
	return slices.Contains(h.On, PreToolUse) && (h.takesTool(shellTool) || h.takesTool("PowerShell"))
}
