// Package toolname finds the parts of a matcher that can match no tool.
package toolname

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/suggest"
)

const mcpPrefix = "mcp__"

// Miss is a pattern that matches no known tool.
type Miss struct {
	Pattern string
	// Meant is what its author probably wanted to write, or "".
	Meant string
}

// CheckMatcher checks each alternative of a hook's matcher. Unless the matcher
// is only for tools, a miss counts only if it is a tool's name in another case.
func CheckMatcher(matcher string, onlyTools bool) (misses []Miss) {
	if matcher == "" || matcher == "*" {
		return nil
	}
	isList := !strings.ContainsAny(matcher, `\.+*?()[]{}^$`)
	for _, part := range alternatives(matcher, isList) {
		meant, missed := checkPart(part, isList)
		isCertain := onlyTools || strings.EqualFold(meant, part)
		isCovered := meant != "" && matches(matcher, meant) // as in "Bash|bash"
		if missed && isCertain && !isCovered {
			misses = append(misses, Miss{part, meant})
		}
	}
	return misses
}

// CheckGlobs checks the tool globs of a rule script or a policy.
func CheckGlobs(globs []string) (misses []Miss) {
	matchedBy := func(glob string) func(string) bool {
		return func(tool string) bool { return doublestar.MatchUnvalidated(glob, tool) }
	}
	for _, glob := range globs {
		isMCPPattern := strings.ContainsAny(glob, "*?[{") && strings.Contains(glob, "mcp")
		mayMatchMCP := strings.HasPrefix(glob, "*") || isMCPPattern || isMCPTool(glob)
		if mayMatchMCP || slices.ContainsFunc(known(), matchedBy(glob)) {
			continue
		}
		meant := nearest(strings.Trim(glob, "*"), "*")
		if meant == "" || !slices.Contains(globs, meant) {
			misses = append(misses, Miss{glob, meant})
		}
	}
	return misses
}

// alternatives splits a matcher where that keeps its meaning.
func alternatives(matcher string, isList bool) []string {
	if isList {
		return strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
	}
	before, rest, _ := strings.Cut(matcher, "(")
	inner, after, isGrouped := strings.Cut(rest, ")")
	isOneGroup := isGrouped && strings.Trim(before, "^") == "" && strings.Trim(after, "$") == ""
	switch {
	case isOneGroup && !strings.ContainsAny(inner, `?([\`):
		parts := strings.Split(inner, "|")
		for i, part := range parts {
			parts[i] = before + part + after
		}
		return parts
	case strings.ContainsAny(matcher, `([\`):
		return []string{matcher}
	}
	return strings.Split(matcher, "|")
}

func checkPart(part string, isList bool) (meant string, missed bool) {
	if isList {
		name := strings.TrimSpace(part)
		return nearest(name, ".*"), name != "" && !isMCPTool(name) && !slices.Contains(known(), name)
	}
	// As an expression, "bash" happens to match "list_bash", but its author meant "Bash".
	if tool := nearest(part, ".*"); strings.EqualFold(tool, part) && !slices.Contains(known(), part) {
		return tool, tool != part
	}
	pattern, err := regexp.Compile(part)
	if err != nil || slices.ContainsFunc(known(), pattern.MatchString) {
		return "", false
	}
	if strings.ContainsAny(part, " ,") && !strings.ContainsAny(part, "[{") {
		// In a regular expression, spaces and commas are literal, and no tool has one in its name.
		return strings.NewReplacer(" ", "", ",", "|").Replace(part), true
	}
	name := strings.Trim(part, "^$.*")
	if name != regexp.QuoteMeta(name) {
		name = "" // too intricate to tell what was meant
	}
	if strings.HasPrefix(strings.ToLower(name), mcpPrefix) && !strings.HasPrefix(name, mcpPrefix) {
		return nearest(name, ".*"), true
	}
	if strings.Contains(part, "mcp") || strings.HasPrefix(part, ".*") {
		return "", false
	}
	// Without an anchor it may be meant to match part of an MCP tool's name.
	meant = nearest(name, ".*")
	return meant, meant != "" || name != "" && strings.HasPrefix(part, "^")
}

// isMCPTool reports whether a name has the form mcp__server__tool.
func isMCPTool(name string) bool {
	rest, ok := strings.CutPrefix(name, mcpPrefix)
	server, tool, _ := strings.Cut(rest, "__")
	return ok && server != "" && tool != ""
}

// nearest returns the known tool that a name is probably a typo of, or "". For the name of an MCP
// server, it returns the pattern that matches all of the server's tools.
func nearest(name, wildcard string) string {
	if name == "" {
		return ""
	}
	if strings.HasPrefix(strings.ToLower(name), mcpPrefix) {
		name = mcpPrefix + name[len(mcpPrefix):]
		if isMCPTool(name) {
			return name
		}
		return strings.TrimRight(name, "_") + "__" + wildcard
	}
	if protocol := protocolName(name); protocol != "" {
		return protocol
	}
	if tool, near := suggest.Nearest(name, known()); near {
		return tool
	}
	return ""
}

func matches(matcher, tool string) bool {
	h := hooks.Hook{On: []string{hooks.PreToolUse}, Matcher: matcher}
	return h.Matches(&hooks.Event{Name: hooks.PreToolUse, Tool: tool})
}
