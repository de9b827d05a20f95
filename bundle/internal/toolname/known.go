package toolname

import (
	"strings"

	"github.com/hookharness/harness/hooks"
)

// The tools as hooks get them. One that has a counterpart in Claude Code has that name in every frontend.
const (
	claudeTools = `Agent Artifact AskUserQuestion Bash BashOutput ClaudeDesign CronCreate CronDelete CronList Edit
		EndConversation EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool
		LS LSP Monitor MultiEdit NotebookEdit NotebookRead OfferChromeSetup PowerShell Projects propose_skills
		PushNotification Read ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RemoteTrigger ReportFindings
		ScheduleWakeup SendFeedback SendMessage SendUserFile SendUserMessage SetGoal ShareOnboardingGuide
		ShowOnboardingRolePicker Skill SlashCommand SubagentHandback TaskCreate TaskGet TaskList TaskOutput TaskStop
		TaskUpdate TodoRead TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write`
	ompTools = `ask ast_edit ast_grep browser checkpoint computer context_notes debug eval find generate_image
		github goal hub ida learn lsp manage_skill memory_edit new_context recall reflect retain rewind security_scan
		think todo tts wait xd yield`
	piTools    = `codemode tool_search`
	codexTools = `close_agent list_agent_models list_mcp_resource_templates list_mcp_resources read_mcp_resource
		request_user_input resume_agent send_input tool_search update_plan view_image wait_agent`
	opencodeTools = `batch codesearch execute invalid list plan_enter plan_exit todoread`
	copilotTools  = `fetch_copilot_cli_documentation list_agents list_bash read_agent read_bash session_store_sql sql
		stop_bash write_agent write_bash`
)

func known() (tools []string) {
	lists := []string{claudeTools, ompTools, piTools, opencodeTools, codexTools, copilotTools}
	for tool := range strings.FieldsSeq(strings.Join(lists, " ")) {
		tools = append(tools, hooks.NamesOf(tool)...)
	}
	return tools
}

// protocolName returns the name that hooks see for a frontend's own name of a tool, or "".
func protocolName(own string) string {
	switch strings.ToLower(own) {
	case "exec_command", "shell", "sh", "terminal":
		return "Bash"
	case "apply_patch", "patch":
		return "Edit"
	case "task", "subagent", "spawn_agent":
		return "Agent"
	case "question":
		return "AskUserQuestion"
	case "fetch":
		return "WebFetch"
	}
	return ""
}
