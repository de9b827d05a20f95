package hooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Matches reports whether the hook runs on the event. Of an event that could
// not be read, the tool is unknown, so every matcher takes it.
func (h Hook) Matches(e *Event) bool {
	standsIn := e.Name == PreSkillShellCommand && h.JudgesSkillCommands()
	switch {
	case !standsIn && !slices.Contains(h.On, e.Name):
		return false
	case e.Err != nil:
		return true
	case IsToolEvent(e.Name):
		return h.takesTool(e.Tool) || h.takesAsShell(e)
	}
	subject, ok := e.subject()
	return !ok || matches(h.Matcher, subject)
}

// IsToolEvent reports whether an event's matchers are held against the name of a tool.
func IsToolEvent(name string) bool {
	switch name {
	case PreToolUse, PostToolUse, PermissionRequest, PreSkillShellCommand, "PostToolUseFailure", "PermissionDenied":
		return true
	}
	return false
}

// subject returns what matchers are held against on an event without a tool, if it has such a thing.
func (e *Event) subject() (string, bool) {
	field := ""
	switch e.Name {
	case SessionStart, "ConfigChange":
		field = "source"
	case "SessionEnd":
		field = "reason"
	case "Notification":
		field = "notification_type"
	case "SubagentStart", "SubagentStop":
		field = "agent_type"
	case "PreCompact", "PostCompact", "Setup":
		field = "trigger"
	case "StopFailure":
		field = "error"
	case "InstructionsLoaded":
		field = "load_reason"
	case "Elicitation", "ElicitationResult":
		field = "mcp_server_name"
	case "UserPromptExpansion":
		field = "command_name"
	case "FileChanged":
		return filepath.Base(e.Fields.String("file_path")), true
	default:
		return "", false
	}
	return e.Fields.String(field), true
}

// matches follows the protocol: plain names joined by bars or commas are
// exact, and any other character makes the whole an unanchored expression.
func matches(matcher, subject string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	if isNameList(matcher) {
		for name := range strings.FieldsFuncSeq(matcher, func(r rune) bool { return r == '|' || r == ',' }) {
			if strings.TrimSpace(name) == subject {
				return true
			}
		}
		return false
	}
	if hit, plain := matchesPlainParts(matcher, subject); plain {
		return hit
	}
	re, err := regexp.Compile(matcher)
	return err == nil && re.MatchString(subject)
}

// matchesPlainParts spares the usual expression, "Name|prefix.*", the cost of
// compiling it before every tool call.
func matchesPlainParts(matcher, subject string) (hit, plain bool) {
	for part := range strings.SplitSeq(matcher, "|") {
		part = strings.TrimSuffix(part, ".*")
		if !isNameList(part) {
			return false, false
		}
		hit = hit || strings.Contains(subject, part)
	}
	return hit, true
}

func isNameList(matcher string) bool {
	return !strings.ContainsFunc(matcher, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune("_-|, ", r)
	})
}
