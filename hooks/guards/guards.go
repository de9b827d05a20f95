// Package guards holds the built-in hooks.
package guards

import (
	"slices"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/guardrail"
	"github.com/hookharness/harness/hooks/internal/policy"
)

// All returns the built-in hooks.
func All() []hooks.Builtin {
	builtins := []hooks.Builtin{
		installDrift(),
		guardrail.Hook(),
		noBlindStage(),
		ghAPIWrites(),
		sandboxSemantics(),
		directoryScope(),
		noShellFileWrite(),
		rmScope(),
		worktreeContainment(),
		promptLog(),
		worktreeHook(),
		ccStatus(),
	}
	for i, b := range builtins {
		builtins[i] = policy.WithExceptions(b)
	}
	return builtins
}

var all = sync.OnceValue(All)

// Find returns the built-in hook of that name, which may be a row of policies.
func Find(name string) (hooks.Builtin, bool) {
	for _, b := range all() {
		if b.Name == name {
			return b, true
		}
	}
	if hooks.IsPolicyName(name) {
		return policy.Hook(name), true
	}
	return hooks.Builtin{}, false
}

// WithSplitRules adds to rule ids those of the rules that were split from them.
func WithSplitRules(ids []string) []string {
	all := slices.Clone(ids)
	for _, b := range All() {
		for _, rule := range b.Rules {
			if rule.SplitFrom != "" && slices.Contains(ids, rule.SplitFrom) {
				all = append(all, rule.ID)
			}
		}
	}
	return all
}
