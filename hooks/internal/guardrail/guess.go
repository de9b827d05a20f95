package guardrail

import "github.com/hookharness/harness/hooks"

// guessIf makes asks of the refusals that are reported until the returned
// function is called, if what is being checked is only a guess.
func (r *evaluation) guessIf(guess bool) (done func()) {
	before := r.guessing
	r.guessing = before || guess
	return func() { r.guessing = before }
}

// softened returns an ask in place of a refusal that is not certain, since
// nothing can lift a refusal. Which branches of a script file run is a guess too.
func (r *evaluation) softened(v hooks.Verdict) hooks.Verdict {
	if !v.Fixed || !r.guessing && len(r.scripts) == 0 {
		return v
	}
	ask := unseenCatastrophe.Verdict("It is not certain, but %s", v.Reason)
	ask.Recommend = hooks.Deny
	return ask
}
