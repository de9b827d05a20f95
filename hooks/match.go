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

// matchesPlainParts spares the usual expressions, such as "Name|mcp__.*__write"
// and "^(Edit|Write)$", the cost of compiling them before every tool call.
func matchesPlainParts(matcher, subject string) (hit, plain bool) {
	before, alternatives, after := "", matcher, ""
	if open := strings.IndexByte(matcher, '('); open >= 0 {
		var closed bool
		before = matcher[:open]
		alternatives, after, closed = strings.Cut(strings.TrimPrefix(matcher[open+1:], "?:"), ")")
		if !closed || strings.Contains(before+after, "|") {
			return false, false
		}
	}
	for part := range strings.SplitSeq(alternatives, "|") {
		partHit, partPlain := matchesPlainPart(before+part+after, subject)
		if !partPlain || strings.HasPrefix(part, "*") || strings.HasPrefix(after, "*") {
			return false, false
		}
		hit = hit || partHit
	}
	return hit, true
}

// matchesPlainPart takes an expression of names and ".*", with or without anchors.
func matchesPlainPart(part, subject string) (hit, plain bool) {
	part, atStart := strings.CutPrefix(part, "^")
	part, atEnd := strings.CutSuffix(part, "$")
	hit = true
	for more := true; more; atStart = false {
		var name string
		name, part, more = strings.Cut(part, ".*")
		if !isNameList(name) {
			return false, false
		}
		at := strings.Index(subject, name)
		if atEnd && !more {
			at = strings.LastIndex(subject, name)
			hit = hit && at+len(name) == len(subject)
		}
		if at < 0 || atStart && at > 0 {
			hit = false
			continue
		}
		subject = subject[at+len(name):]
	}
	return hit, true
}

func isNameList(matcher string) bool {
	return !strings.ContainsFunc(matcher, func(r rune) bool {
		isLower := 'a' <= r && r <= 'z'
		isUpper := 'A' <= r && r <= 'Z'
		return !isLower && !isUpper && !strings.ContainsRune("0123456789_-|, ", r)
	})
}
