// Package protocol describes Claude Code's hook protocol, which is the common
// language of harness: every frontend's events are translated into it, and script
// hooks speak it. This package has its events, tool names and variables. The
// package wire, below it, reads and writes its answers.
package protocol

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// The events that harness itself gives a meaning to.
const (
	PreToolUse           = "PreToolUse"
	PostToolUse          = "PostToolUse"
	PermissionRequest    = "PermissionRequest"
	SessionStart         = "SessionStart"
	UserPromptSubmit     = "UserPromptSubmit"
	Stop                 = "Stop"
	WorktreeCreate       = "WorktreeCreate"
	WorktreeRemove       = "WorktreeRemove"
	PreSkillShellCommand = "PreSkillShellCommand"
)

// The variables that a hook may rely on.
const (
	ProjectVar = "CLAUDE_PROJECT_DIR"
	SessionVar = "CLAUDE_CODE_SESSION_ID"
	EnvFileVar = "CLAUDE_ENV_FILE"
	// PluginPrefix starts the names of those that describe a plugin.
	PluginPrefix = "CLAUDE_PLUGIN_"
	// InsideVar is set for every program that Claude Code starts.
	InsideVar = "CLAUDECODE"
)

// Event is what the protocol says of one kind of event.
type Event struct {
	Name string
	// IsTool is set if matchers are compared with the name of a tool. Otherwise
	// they are compared with the field MatcherField, if the event has one.
	IsTool       bool
	MatcherField string
	// TakesBlock is set if a JSON answer can hold a refusal beside context.
	TakesBlock bool
	// ShowsMessage is set if the user is sure to see the answer's systemMessage.
	ShowsMessage bool
}

// events is in the order in which "claude doctor" lists them.
var events = [...]Event{
	{Name: PreToolUse, IsTool: true, ShowsMessage: true},
	{Name: PostToolUse, IsTool: true, TakesBlock: true, ShowsMessage: true},
	{Name: "PostToolUseFailure", IsTool: true, TakesBlock: true, ShowsMessage: true},
	{Name: "PostToolBatch", TakesBlock: true},
	{Name: PermissionRequest, IsTool: true, ShowsMessage: true},
	{Name: "PermissionDenied", IsTool: true},
	{Name: "Notification", MatcherField: "notification_type"},
	{Name: UserPromptSubmit, TakesBlock: true, ShowsMessage: true},
	{Name: "UserPromptExpansion", MatcherField: "command_name", TakesBlock: true},
	{Name: SessionStart, MatcherField: "source", ShowsMessage: true},
	{Name: "SessionEnd", MatcherField: "reason"},
	{Name: "Setup", MatcherField: "trigger"},
	{Name: Stop, TakesBlock: true, ShowsMessage: true},
	{Name: "StopFailure", MatcherField: "error"},
	{Name: "Interrupt"},
	{Name: "SubagentStart", MatcherField: "agent_type"},
	{Name: "SubagentStop", MatcherField: "agent_type", TakesBlock: true},
	{Name: "PreCompact", MatcherField: "trigger"},
	{Name: "PostCompact", MatcherField: "trigger"},
	{Name: "PreModelSwitch"},
	{Name: "PostModelSwitch"},
	{Name: "TeammateIdle"},
	{Name: "TaskCreated"},
	{Name: "TaskCompleted"},
	{Name: "Elicitation", MatcherField: "mcp_server_name"},
	{Name: "ElicitationResult", MatcherField: "mcp_server_name"},
	{Name: "ConfigChange", MatcherField: "source"},
	{Name: WorktreeCreate},
	{Name: WorktreeRemove},
	{Name: "InstructionsLoaded", MatcherField: "load_reason"},
	{Name: "CwdChanged"},
	{Name: "FileChanged", MatcherField: "file_path"},
	{Name: "DirectoryAdded"},
	{Name: "MessageDisplay"},
	{Name: PreSkillShellCommand, IsTool: true},
}

// Describe returns the event of a name. One that is not known has nothing set.
func Describe(name string) Event {
	for i := range events {
		if events[i].Name == name {
			return events[i]
		}
	}
	return Event{}
}

// EventNames lists all events.
func EventNames() []string {
	names := make([]string, len(events))
	for i := range events {
		names[i] = events[i].Name
	}
	return names
}

// renamedTools has a line for each tool that Claude Code has renamed, with all
// of its names. A hook that was written for one of them runs for each.
const renamedTools = `Agent Task
TaskStop KillShell KillBash
ListAgents ListPeers
SendUserMessage Brief
ListMcpResourcesTool ListMcpResources
ReadMcpResourceTool ReadMcpResource
ReadMcpResourceDirTool ReadMcpResourceDir
SetGoal ProposeGoal`

// ToolNames returns all the names that a tool has had.
func ToolNames(tool string) []string {
	if list.Has(renamedTools, tool) {
		for line := range strings.Lines(renamedTools) {
			if list.Has(line, tool) {
				return strings.Fields(line)
			}
		}
	}
	return []string{tool}
}
