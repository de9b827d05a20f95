package guardrail

import "github.com/hookharness/harness/hooks"

// guessIf marks what is checked next as a guess, if guess is true. Refusals then become asks, until the
// returned function is called.
func (e *evaluation) guessIf(guess bool) (done func()) {
	before := e.guessing
	e.guessing = before || guess
	return func() { e.guessing = before }
}

// softenGuess returns an ask in place of a refusal that is not certain, since
// nothing can lift a refusal. Which branches of a script file run is a guess too.
func (e *evaluation) softenGuess(v hooks.Verdict) hooks.Verdict {
	if !v.Fixed || !e.guessing && len(e.scripts) == 0 {
		return v
	}
	ask := unseenCatastrophe.Verdict("harness cannot be sure of this: %s", v.Reason)
	ask.Recommend = hooks.Deny
	return ask
}
