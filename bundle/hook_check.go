package bundle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/toolname"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
)

// CheckCondition returns the error that a manifest would get for a hook on the event whose "if" is the
// given permission rule, or nil.
func CheckCondition(rule, event string) error {
	return checkCondition(hookSpec{If: rule, On: []string{event}})
}

// checkCondition rejects an "if" that can never match. A frontend would silently never run such a
// hook.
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
	hasWildcard := !isMCP && strings.Contains(rule.Tool, "*")
	badName := rule.Tool == "" || strings.ContainsAny(rule.Tool, "()|, ") || hasWildcard
	if badName || joinsPermissionRules(rule.Specifier) {
		return fmt.Errorf(`%q is not one permission rule; write one, as in "Bash(git push *)" or "Edit(*.go)"`, h.If)
	}
	misses := toolname.CheckMatcher(rule.Tool, true)
	if !isMCP && len(misses) > 0 && misses[0].Meant != "" {
		return fmt.Errorf("there is no tool %q; did you mean %q?", rule.Tool, misses[0].Meant)
	}
	if subject, _ := rule.Subject(); subject == permission.NoSubject && rule.Specifier != "" {
		return fmt.Errorf("a permission rule for %s takes no pattern; write %q and test the input in the script",
			rule.Tool, rule.Tool)
	}
	return nil
}

// joinsPermissionRules reports whether a specifier closes its rule early, as in "Edit(a)|Write(b)".
func joinsPermissionRules(specifier string) bool {
	before, _, closes := strings.Cut(specifier, ")")
	return closes && !strings.Contains(before, "(") && !strings.HasSuffix(before, `\`)
}

// CheckHook returns the error that a manifest would get for a hook's matcher or timeout, or nil.
func CheckHook(matcher string, timeout float64) error {
	if timeout < 0 || timeout > maxHookTimeout {
		return fmt.Errorf("its timeout is %v seconds; use at most %d", timeout, maxHookTimeout)
	}
	return checkMatcher(matcher)
}

// checkMatcher rejects a matcher that can never match. A frontend would silently never run such a hook.
func checkMatcher(matcher string) error {
	if matcher == "*" {
		return nil
	}
	tool, rest, _ := strings.Cut(matcher, "(")
	hasArgument := tool != "" && strings.HasSuffix(rest, ")") && !strings.HasPrefix(rest, "?")
	if hasArgument && strings.ContainsAny(rest, " :/") {
		return fmt.Errorf("the matcher %q is a permission rule, and a matcher sees only the tool's name; "+
			"write %q and test the input in the script", matcher, tool)
	}
	if _, err := regexp.Compile(matcher); err != nil {
		return fmt.Errorf(`the matcher %q is not a valid regular expression (%s); `+
			`correct it, or list names as in "Edit|Write"`,
			matcher, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return nil
}

func (b *Bundle) checkHook(key func(...any) tomlfile.Key, h hookSpec) {
	if len(h.On) == 0 {
		b.file.Problem(key("on"), `this hook has no event; give one, as in on = ["PreToolUse"]`)
	}
	b.checkChoices(key("on"), "event", h.On, b.env.Events)
	b.checkChoices(key("frontends"), "frontend", h.Frontends, b.env.Frontends)
	b.checkChoices(key("presets"), "preset", h.Presets, settings.Presets())
	if err := checkMatcher(h.Matcher); err != nil {
		b.file.Problem(key("matcher"), "%v", err)
	}
	if err := checkCondition(h); err != nil {
		b.file.Problem(key("if"), "%v", err)
	}
	if h.Run == hooks.RunBuiltin {
		b.file.Problem(key("run"),
			`run = "builtin" is only for harness's own hooks; name a script, as in run = "hooks/guard.sh"`)
	} else {
		b.checkScript(key("run"), h.Run)
	}
	if h.Timeout < 0 || h.Timeout > maxHookTimeout {
		b.file.Problem(key("timeout"), "the timeout is out of range; use at most %d seconds", maxHookTimeout)
	}
	policy, known := failurePolicy(h.OnFailure)
	if !known {
		b.checkChoice(key("on_failure"), "on_failure value", h.OnFailure, []string{"allow", "ask", "block"})
	}
	if h.Async && policy != hooks.Pass {
		b.file.Problem(key("on_failure"),
			"an async hook cannot block anything, even if it fails; remove on_failure or async")
	}
	if h.Async && (slices.Contains(h.On, hooks.WorktreeCreate) || slices.Contains(h.On, hooks.WorktreeRemove)) {
		b.file.Problem(key("async"),
			"a hook on a worktree event does the work, so it must be waited for; remove async")
	}
	if slices.ContainsFunc(h.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		b.file.Problem(key("args"),
			"an argument contains a NUL character, which cannot be passed to a program; remove it")
	}
}
