package cases

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/guards"
)

// Result is how one case went.
type Result struct {
	Hook string `json:"hook"`
	Name string `json:"name"`
	// Frontend is the one whose event format was used. It is "" for the built-in bundle.
	Frontend string `json:"frontend,omitempty"`
	// Status is "ok", "BAD" or "skipped".
	Status   string `json:"status"`
	Expected string `json:"expected"`
	Actual   string `json:"actual,omitempty"`
	// Detail says why a case is wrong or skipped.
	Detail string `json:"detail,omitempty"`
	// NoCases marks the skipped result that is reported for a hook without any case.
	NoCases bool `json:"no_cases,omitempty"`
}

// The values of a result's status.
const (
	OK      = "ok"
	Bad     = "BAD"
	Skipped = "skipped"
)

// outcome is a hook's answer: its kind, and all that it said.
type outcome struct {
	kind, text string
}

// interpret reads an answer in the hook protocol.
func interpret(r frontend.Reply) outcome {
	switch r.Status {
	case 0: // the answer is on stdout
	case 1:
		return outcome{errs, string(r.Stderr)}
	case 2:
		return outcome{"deny", string(r.Stderr)}
	default:
		return outcome{"crash", string(r.Stderr)}
	}
	var answer struct {
		SystemMessage, Decision, Reason string
		HookSpecificOutput              struct{ PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	if json.Unmarshal(r.Stdout, &answer) != nil {
		return outcome{"pass", string(r.Stdout)}
	}
	specific := answer.HookSpecificOutput
	text := answer.Reason + specific.PermissionDecisionReason + cmp.Or(specific.AdditionalContext, answer.SystemMessage)
	switch {
	case answer.Decision == "block":
		return outcome{"deny", text}
	case specific.PermissionDecision != "":
		return outcome{specific.PermissionDecision, text}
	case text != "":
		return outcome{warns, text}
	}
	return outcome{"pass", ""}
}

// mismatch says how an outcome differs from what a case expects, or returns "".
func (o outcome) mismatch(c testCase) string {
	text := strings.TrimSpace(o.text)
	stops := o.kind == "ask" || o.kind == "deny"
	isExpected := o.kind == c.Expect || c.Expect == anyStop && stops
	switch {
	case !isExpected:
		return cmp.Or(text, "the hook said nothing")
	case c.Rule != "" && !cites(text, c.Rule):
		return fmt.Sprintf("the rule is not %s: %s", c.Rule, text)
	case !strings.Contains(text, c.Says):
		return fmt.Sprintf("the answer lacks %q: %s", c.Says, text)
	}
	return ""
}

// cites reports whether an answer names a rule, or one that was split from it.
func cites(text, rule string) bool {
	return slices.ContainsFunc(guards.WithSplitRules([]string{rule}), func(id string) bool {
		return strings.Contains(text, "["+id+"]")
	})
}
