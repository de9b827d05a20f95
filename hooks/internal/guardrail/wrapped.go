package guardrail

import "github.com/hookharness/harness/hooks/internal/remote"

// checkUnlisted checks a program that no table describes, by its own words and by the
// command that it seems to run. In a script file, only what it plainly does counts.
func (e *evaluation) checkUnlisted(c command) {
	if len(e.scripts) > 0 || e.codeDepth == maxCodeDepth {
		return
	}
	for _, v := range remote.Guess(c.Invocation) {
		e.addScoped(e.call.Command, v)
	}
	for _, line := range remote.Wrapped(c.Invocation) {
		e.checkWrapped(c, line)
	}
}

// checkWrapped checks a command line that c seems to run. The text may only be prose, so a syntax error in it
// is ignored, and a refusal becomes an ask.
func (e *evaluation) checkWrapped(c command, line string) {
	defer e.guessIf(true)()
	e.codeDepth++
	script := c.Analyze(line)
	for _, inv := range script.Invocations {
		e.checkInvocation(script, inv)
	}
	e.codeDepth--
}
