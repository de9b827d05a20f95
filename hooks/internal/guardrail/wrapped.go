package guardrail

import "github.com/hookharness/harness/hooks/internal/remote"

// unlisted checks a program that no table describes, by its own words and by the
// command that it seems to run. In a script file, only what it plainly does counts.
func (r *evaluation) unlisted(c command) {
	if len(r.scripts) > 0 || r.codeDepth == maxCodeDepth {
		return
	}
	for _, v := range remote.Guess(c.Invocation) {
		r.authorize(r.call.Command, v)
	}
	for _, line := range remote.Wrapped(c.Invocation) {
		r.wrapped(c, line)
	}
}

// wrapped checks a line that c may run. It may as well be prose, so a syntax
// error in it says nothing, and a refusal becomes an ask.
func (r *evaluation) wrapped(c command, line string) {
	defer r.guessIf(true)()
	r.codeDepth++
	script := c.Analyze(line)
	for _, inv := range script.Invocations {
		r.invocation(script, inv)
	}
	r.codeDepth--
}
