// Package permission reads Claude Code's permission rules, such as
// Bash(git push *), and matches them against the parts of a tool call.
package permission

import (
	"cmp"
	"strings"
)

// Rule is one permission rule.
type Rule struct {
	Text string
	// Tool stands before the parentheses and Specifier between them. A rule
	// for every use of the tool has no specifier.
	Tool, Specifier string
}

// Parse reads a rule. A text in no known shape is taken for the name of a tool.
func Parse(text string) Rule {
	rule := Rule{Text: text, Tool: text}
	tool, rest, open := strings.Cut(text, "(")
	if open && strings.HasSuffix(rest, ")") {
		rule.Tool, rule.Specifier = tool, strings.TrimSuffix(rest, ")")
	}
	if rule.Specifier == "*" {
		rule.Specifier = ""
	}
	return rule
}

// Names reports whether the rule is about a tool. One for an MCP server is about all of its tools.
func (r Rule) Names(tool string) bool {
	if r.Tool == tool {
		return true
	}
	rest, isMCP := strings.CutPrefix(r.Tool, "mcp__")
	if !isMCP {
		return false
	}
	if prefix, wildcard := strings.CutSuffix(r.Tool, "*"); wildcard {
		return strings.HasPrefix(tool, prefix)
	}
	return !strings.Contains(rest, "__") && strings.HasPrefix(tool, r.Tool+"__")
}

// Command returns what a Bash rule matches, as a glob in which only "*" is
// special. If bare is set, the glob ends in " *" and the rule also matches
// without that ending. It reports false for a rule that no such glob equals.
func (r Rule) Command() (glob string, bare, ok bool) {
	glob = cmp.Or(r.Specifier, "*")
	if prefix, legacy := strings.CutSuffix(glob, ":*"); legacy {
		if strings.Contains(prefix, "*") {
			return "", false, false // in this form the other stars are literal
		}
		glob = prefix + " *"
	}
	bare = strings.HasSuffix(glob, " *") && strings.Count(glob, "*") == 1
	return glob, bare, r.Tool == "Bash" && !strings.Contains(glob, `\`) && glob == strings.TrimSpace(glob)
}
