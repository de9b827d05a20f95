package policy

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// Cause is the part of a call that a verdict is about.
type Cause struct {
	// Script holds Invocation.
	Script     *shell.Script
	Invocation *shell.Invocation
	// File is the resolved path of the file that would be changed, if the verdict is about one.
	File string
	// Personal is set if the verdict is about the user's own setup, wherever the command runs.
	Personal bool
	// callers are the commands that run the script file or the code that contains Invocation.
	callers []*shell.Invocation
}

// Running returns the cause for a command that c runs. For the call's own commands, c is the zero Cause.
func (c Cause) Running(script *shell.Script, inv *shell.Invocation) Cause {
	inner := Cause{Script: script, Invocation: inv}
	if c.Invocation != nil {
		inner.callers = append(slices.Clip(c.callers), c.Invocation)
	}
	return inner
}

// Except returns a guard's verdict as a pass if an exception covers its cause, or
// with a repository's less strict decision if the cause lies inside that repository.
// A guard calls it before it collects the verdict. Otherwise a command with an
// exception could hide another command of the same line that has none.
func Except(call *hooks.Call, v hooks.Verdict, cause Cause) hooks.Verdict {
	if cause.Invocation == nil && cause.File == "" {
		return v
	}
	v.Attributed = true
	return lift(call, v, cause)
}

// ExceptAt is Except for an invocation of the call's own command line.
func ExceptAt(call *hooks.Call, v hooks.Verdict, inv *shell.Invocation) hooks.Verdict {
	return Except(call, v, Cause{Script: call.Shell(), Invocation: inv})
}

// WithExceptions makes a guard honour exceptions in the verdicts that it does not
// attribute to one command. Those are lifted only if the whole call is covered.
// It also marks the verdicts for which the user could add an exception.
func WithExceptions(guard hooks.Builtin) hooks.Builtin {
	run := guard.Run
	guard.Run = func(call *hooks.Call) (hooks.Answer, error) {
		answer, err := run(call)
		for i, v := range answer.Verdicts {
			if !v.Attributed {
				v = lift(call, v, Cause{})
			}
			v.Allowable = call.Table.CanAllow(v)
			answer.Verdicts[i] = v
		}
		return answer, err
	}
	return guard
}

// commands returns the cause's own command. Without one, it returns all commands
// of the call, except those that only change the directory.
func (c Cause) commands(call *hooks.Call) (causes []Cause) {
	if c.Invocation != nil {
		return []Cause{c}
	}
	if call.Command == "" {
		return nil
	}
	for _, inv := range call.Shell().Invocations {
		if inv.Program != "cd" || len(inv.Redirects) > 0 {
			causes = append(causes, Cause{Script: call.Shell(), Invocation: inv})
		}
	}
	return causes
}

func lift(call *hooks.Call, v hooks.Verdict, cause Cause) hooks.Verdict {
	if v.Rule == "" {
		return v
	}
	rule := hooks.Rule{ID: v.Rule, Decision: v.Decision, Fixed: v.Fixed, Routine: v.Routine, SplitFrom: v.SplitFrom}
	for _, x := range call.Table.Exceptions(rule) {
		if cause.isCovered(call, x.Policy, x.Row.Project) {
			v.Decision, v.Exception = hooks.Pass, x.Row.Name
			return v
		}
	}
	decision, projects := call.Table.Loosening(rule)
	for _, project := range projects {
		if cause.isCovered(call, hooks.Policy{}, project) {
			v.Decision, v.Overridden, v.ByRepository = decision, decision != v.Decision, true
			break
		}
	}
	return v
}

// isCovered reports whether an exception applies to the cause. That of a project
// applies only inside it, and never to the user's own setup.
func (c Cause) isCovered(call *hooks.Call, x hooks.Policy, project *hooks.Project) bool {
	p := &locator{Resolver: &place.Resolver{}, call: call, project: project}
	commands := c.commands(call)
	var where []string
	for _, command := range commands {
		if x.Selector == hooks.ByCommand && !command.fits(x.Patterns) {
			return false
		}
		where = append(where, p.dirsOf(command.Script, command.Invocation)...)
	}
	if len(commands) == 0 {
		if x.Selector == hooks.ByCommand {
			return false
		}
		where = locationsOf(call)
	}
	if project == nil {
		return p.isSurelyIn(x.In, where)
	}
	if c.Personal || c.File != "" && !p.isProjectsFile(c.File) {
		return false
	}
	return p.isSurelyIn(".", where) && p.isSurelyIn(x.In, where)
}

// fits reports whether the command, or one that runs it, fits any of the patterns.
func (c Cause) fits(patterns string) bool {
	candidates := slices.Clone(c.callers)
	for inv := c.Invocation; inv != nil; inv = inv.Parent {
		candidates = append(candidates, inv)
	}
	for pattern := range strings.SplitSeq(patterns, "\n") {
		isTaken := func(inv *shell.Invocation) bool { return takesCommand(pattern, inv, true) }
		if slices.ContainsFunc(candidates, isTaken) {
			return true
		}
	}
	return false
}
