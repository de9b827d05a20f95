package guards

import (
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/policy"
	"github.com/hookharness/harness/hooks/internal/report"
	"github.com/hookharness/harness/hooks/internal/sandbox"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	sandboxNested = hooks.Rule{
		ID: "sandbox.nested", Decision: hooks.Deny,
		Summary: "gh, glab or a git write inside a substitution or a loop",
	}
	sandboxMixed = hooks.Rule{
		ID: "sandbox.mixed", Decision: hooks.Deny,
		Summary: "gh, glab or a git write in a command line that is not exempt from the sandbox",
	}
	sandboxStatus = hooks.Rule{
		ID: "sandbox.status", Decision: hooks.Deny,
		Summary: "$? in a command line that runs sandboxed",
	}
	sandboxPath = hooks.Rule{
		ID: "sandbox.path", Decision: hooks.Deny,
		Summary: "git init, clone, worktree add, worktree move or bundle create " +
			"with a path that starts with /, ~ or $, or contains ..",
	}
)

const sandboxFails = "In the sandbox gh and glab have no network and git cannot write all of .git, " +
	"and the failure looks like an empty result or a certificate error."

func sandboxSemantics() hooks.Builtin {
	return hooks.Builtin{
		Name:      "sandbox-semantics",
		Summary:   "Refuses commands that fail in misleading ways inside the sandbox",
		Rules:     []hooks.Rule{sandboxNested, sandboxMixed, sandboxStatus, sandboxPath},
		OnFailure: hooks.Pass,
		Run:       checkSandboxing,
	}
}

func checkSandboxing(call *hooks.Call) (hooks.Answer, error) {
	if call.Dialect != shell.POSIX {
		return hooks.Answer{}, nil // the rules are those of the Bash tool's sandbox
	}
	script := call.Shell()
	except := func(v hooks.Verdict, inv *shell.Invocation) hooks.Verdict { return policy.ExceptAt(call, v, inv) }
	answer := sandboxFaults(sandbox.Read(call.Command, call.Cwd, script), script, except)
	if len(answer.Verdicts) == 0 || call.Host.Direct {
		return answer, script.Err
	}
	// This reads the settings files, so it comes last.
	if call.Host.SandboxOn == nil || !call.Host.SandboxOn(call.Cwd) {
		return hooks.Answer{}, nil
	}
	return answer, script.Err
}

// excepter applies the exceptions to a verdict on one command.
type excepter func(hooks.Verdict, *shell.Invocation) hooks.Verdict

// sandboxFaults gives the first finding of each rule.
func sandboxFaults(line sandbox.Line, script *shell.Script, except excepter) (answer hooks.Answer) {
	cause := line.Confines()
	if cause == "" {
		return answer
	}
	worksInside := line.OnlyCommits()
	for _, inv := range script.Invocations {
		name, needs := sandbox.NeedsOutside(inv)
		if needs && !worksInside {
			report.Add(&answer, except(checkConfined(inv, name, cause), inv), 1)
		}
	}
	if script.UsesStatus {
		answer.Add(sandboxStatus.Verdict("This line runs in the sandbox, where `$?` is not reliable. " +
			"Run the command alone, since the tool reports its exit status, " +
			"or branch with `COMMAND && echo ok || echo failed`."))
	}
	return answer
}

func checkConfined(inv *shell.Invocation, name, cause string) hooks.Verdict {
	if inv.InSubstitution || inv.InLoop {
		return sandboxNested.Verdict("`%s` inside a substitution or a loop runs in the sandbox. %s "+
			"Run it as a separate Bash call and write its output into the next one; "+
			"in place of a loop, join the calls with `&&`.",
			name, sandboxFails)
	}
	git, _ := inv.Git()
	if path, far := sandbox.FarPath(git); far {
		return sandboxPath.Verdict("The path %.80q keeps `%s` in the sandbox, where git cannot write all of .git. "+
			"Change directory in a separate Bash call, then give a relative path without `..`, as in `git init new`. "+
			"For a worktree, use the EnterWorktree tool.", path, name)
	}
	return sandboxMixed.Verdict("`%s` would run in the sandbox, because %s keeps the whole line there. %s "+
		"Run it as a separate Bash call in which every part starts with git, gh, glab or ps, "+
		"and no file is redirected. Make `cd` an earlier call, filter with --jq, "+
		"and pass long text in a file with `--body-file` or `git commit -F`.",
		name, cause, sandboxFails)
}
