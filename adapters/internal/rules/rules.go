// Package rules reads the permission rules of a proposal and compares permission rules, for the
// frontends whose rules have another syntax than Claude Code's.
package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/stamp"
)

// Proposed is a permission rule of a proposal, such as Bash(git push *).
type Proposed struct {
	// Decision is Allow, Ask or Deny.
	Decision hooks.Decision
	permission.Rule
}

// Split returns a proposal's permission rules, the strongest first. It also returns a note that lists
// the proposal's other settings, which only Claude Code has. title names the frontend in that note.
func Split(proposal []stamp.Entry, title string) (list []Proposed, notes []string) {
	var others []string
	named := map[string]bool{}
	for _, e := range proposal {
		if rule, ok := parse(e); ok {
			list = append(list, rule)
		} else if key := settingName(e); !named[key] {
			named[key] = true
			others = append(others, key)
		}
	}
	slices.SortStableFunc(list, func(a, b Proposed) int { return cmp.Compare(b.Decision, a.Decision) })
	if len(others) > 0 {
		notes = append(notes, fmt.Sprintf("%s does not have these settings, so they are left out: %s",
			title, strings.Join(others, ", ")))
	}
	return list, notes
}

func parse(e stamp.Entry) (rule Proposed, ok bool) {
	if e.Kind != stamp.Item || len(e.Path) != 2 || e.Path[0] != "permissions" {
		return rule, false
	}
	rule.Decision = Decision(e.Path[1])
	if rule.Decision == hooks.Pass || json.Unmarshal(e.Value, &rule.Text) != nil {
		return rule, false
	}
	rule.Rule = permission.Parse(rule.Text)
	return rule, true
}

func settingName(e stamp.Entry) string {
	path := append(slices.Clip(e.Path), e.Key)
	if path[0] == "permissions" && len(path) > 1 {
		return path[0] + "." + path[1]
	}
	return path[0]
}

// Decision reads the word for a rule's effect in any dialect. It is Pass for
// an unknown word.
func Decision(word string) hooks.Decision {
	switch word {
	case "allow":
		return hooks.Allow
	case "ask", "prompt":
		return hooks.Ask
	case "deny":
		return hooks.Deny
	}
	return hooks.Pass
}

// MCP returns the server and the tool of a rule for exactly one MCP tool.
func (p Proposed) MCP() (server, tool string, ok bool) {
	server, tool, isMCP := payload.MCPParts(p.Text)
	if !isMCP || strings.ContainsAny(p.Text, "*?(){} ") {
		return "", "", false
	}
	return server, tool, server != "" && tool != ""
}

// Noun returns what a plan calls the rule, such as "deny rule".
func (p Proposed) Noun() string { return stamp.RuleNoun(p.Decision.String()) }

// LeftOut returns the note for a rule that is not installed.
func (p Proposed) LeftOut(why string) string {
	return fmt.Sprintf("the %s %s is left out: %s", p.Noun(), p.Text, why)
}

// AllLeftOut returns one note for several rules that are not installed for the same reason.
func AllLeftOut(list []Proposed, why string) []string {
	if len(list) == 0 {
		return nil
	}
	return []string{why + ", so these rules are left out: " + List(list)}
}

// List names rules in a note, and gives a decision only where it changes: "deny A, B; ask C".
func List(list []Proposed) string {
	var text strings.Builder
	for i, p := range list {
		switch {
		case i == 0:
			text.WriteString(p.Decision.String() + " ")
		case p.Decision != list[i-1].Decision:
			text.WriteString("; " + p.Decision.String() + " ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(p.Text)
	}
	return text.String()
}
