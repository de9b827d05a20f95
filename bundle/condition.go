package bundle

import (
	"fmt"
	"strings"

	"github.com/hookharness/harness/bundle/internal/toolname"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
)

// CheckCondition returns the fault for which a manifest would refuse the "if" of a hook on an event.
func CheckCondition(rule, event string) error {
	return checkCondition(hookSpec{If: rule, On: []string{event}})
}

// checkCondition refuses an "if" that would keep its hook from running, which
// a frontend does in silence.
func checkCondition(h hookSpec) error {
	if h.If == "" {
		return nil
	}
	for _, event := range h.On {
		if !hooks.IsToolEvent(event) {
			return fmt.Errorf(`"if" tests a tool call, so the hook would never run on %s; split the hook`, event)
		}
	}
	rule := permission.Parse(h.If)
	isMCP := strings.HasPrefix(rule.Tool, "mcp__")
	oddName := rule.Tool == "" || strings.ContainsAny(rule.Tool, "()|, ") || !isMCP && strings.Contains(rule.Tool, "*")
	if oddName || holdsSeveralRules(rule.Specifier) {
		return fmt.Errorf(`%q is not one permission rule; write one, as in "Bash(git push *)" or "Edit(*.go)"`, h.If)
	}
	misses := toolname.CheckMatcher(rule.Tool, true)
	if !isMCP && len(misses) > 0 && misses[0].Meant != "" {
		return fmt.Errorf("there is no tool %q; did you mean %q?", rule.Tool, misses[0].Meant)
	}
	if subject, _ := rule.Subject(); subject == permission.NoSubject && rule.Specifier != "" {
		return fmt.Errorf("a rule for %s takes no pattern; write %q and test the input in the script",
			rule.Tool, rule.Tool)
	}
	return nil
}

// holdsSeveralRules reports whether a specifier closes its rule early, as in "Edit(a)|Write(b)".
func holdsSeveralRules(specifier string) bool {
	before, _, closes := strings.Cut(specifier, ")")
	return closes && !strings.Contains(before, "(") && !strings.HasSuffix(before, `\`)
}
