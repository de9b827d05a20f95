package hooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/protocol"
)

// Matches reports whether the hook runs on the event. If the event could not be
// read, its tool is unknown, and so every matcher matches.
func (h Hook) Matches(e *Event) bool {
	isSkillCommand := e.Name == PreSkillShellCommand && h.JudgesSkillCommands()
	switch {
	case !isSkillCommand && !slices.Contains(h.On, e.Name):
		return false
	case e.Err != nil:
		return true
	case IsToolEvent(e.Name):
		return h.takesTool(e.Tool) || h.takesAsShell(e)
	}
	subject, ok := e.subject()
	return !ok || matches(h.Matcher, subject)
}

// IsToolEvent reports whether an event's matchers are compared with the name of a tool.
func IsToolEvent(name string) bool { return protocol.Describe(name).IsTool }

// subject returns the text that matchers are compared with on an event without a tool.
// It reports false if the event has none.
func (e *Event) subject() (string, bool) {
	field := protocol.Describe(e.Name).MatcherField
	if field == "file_path" {
		return filepath.Base(e.Fields.String(field)), true
	}
	return e.Fields.String(field), field != ""
}

// matches follows the protocol. Plain names joined by bars or commas must match
// exactly. A matcher with any other character is an unanchored regular expression.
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
	re, err := regexp.Compile(matcher)
	return err == nil && re.MatchString(subject)
}

func isNameList(matcher string) bool {
	return !strings.ContainsFunc(matcher, func(r rune) bool {
		isLower := 'a' <= r && r <= 'z'
		isUpper := 'A' <= r && r <= 'Z'
		return !isLower && !isUpper && !strings.ContainsRune("0123456789_-|, ", r)
	})
}
