// Package guards holds the built-in hooks.
package guards

import (
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/guardrail"
)

// All returns the built-in hooks.
func All() []hooks.Builtin {
	return []hooks.Builtin{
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
}

var all = sync.OnceValue(All)

// Find returns the built-in hook of that name.
func Find(name string) (hooks.Builtin, bool) {
	for _, b := range all() {
		if b.Name == name {
			return b, true
		}
	}
	return hooks.Builtin{}, false
}
