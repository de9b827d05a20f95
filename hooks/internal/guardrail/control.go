package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// reportControlChange asks before a change to a control file: one that configures a coding agent or its guards.
// An approval covers that file alone.
func (e *evaluation) reportControlChange(action, name string) {
	e.addScoped(name, controlFile.Verdict("%s %s, which configures a coding agent or its guards.",
		action, e.show(name)))
}

// checkSetup checks the commands with which harness and the frontends change themselves.
func (e *evaluation) checkSetup(c command) {
	program, args := c.Program, c.Args
	if program == "go" && len(args) > 1 && args[0].Is("run") {
		program, _, _ = strings.Cut(path.Base(args[1].Text), "@")
		args = args[2:]
	}
	var changes bool
	if program == "harness" {
		changes = changesHarness(args)
	} else if slices.Contains(e.call.Host.Frontends, program) {
		changes = changesFrontend(args)
	}
	if changes {
		e.cause.Personal = true
		e.addScoped(e.call.Command, controlCommand.Verdict(
			"`%.200s` would change the setup of a coding agent or of its guards.",
			c.Source))
	}
}

func changesHarness(args []shell.Word) bool {
	opts := shell.Syntax{Long: "config: frontend: target: ref: preset:"}.Parse(args)
	switch words := opts.Operands; {
	case len(words) == 0 || opts.Has("-h", "--help", "--check"):
		return false
	case words[0].Is("bundle"):
		return len(words) > 1 && words[1].Is("add", "update", "remove")
	default:
		applies := words[0].Is("install", "uninstall", "rollback") && opts.Has("--apply")
		return applies || words[0].Is("init", "allow")
	}
}

func changesFrontend(args []shell.Word) bool {
	opts := shell.Syntax{}.Parse(args)
	words := opts.Operands
	if len(words) < 2 || opts.Has("-h", "--help") {
		return false
	}
	return words[0].Is("config", "mcp", "plugin", "plugins", "agent") &&
		slices.ContainsFunc(words[1:min(3, len(words))], func(w shell.Word) bool {
			verb, _, _ := strings.Cut(w.Text, "-")
			return list.Has("set reset add remove rm create install uninstall link enable disable update", verb)
		})
}

// reportControlEdit is reportControlChange for a write. A project's tracked instructions have a milder rule,
// because git still has their old text.
func (e *evaluation) reportControlEdit(action, name string) {
	if !e.isProjectInstructions(name) {
		e.reportControlChange(action, name)
		return
	}
	e.addScoped(name, controlInstructions.Verdict("%s %s, which gives instructions to a coding agent.",
		action, e.show(name)))
}

// isProjectInstructions reports whether a resolved path is a CLAUDE.md or an
// AGENTS.md that a project tracks.
func (e *evaluation) isProjectInstructions(name string) bool {
	dir, base := path.Dir(name), path.Base(name)
	host := e.call.Host
	if !list.Has("claude.md agents.md", strings.ToLower(base)) || host.IsUsersOwn == nil || host.IsUsersOwn(name) {
		return false
	}
	if host.IsControl(path.Join(dir, "any.md")) {
		return false // in a folder of skills or commands, it is one of those
	}
	if _, inProject := e.project(dir); !inProject {
		return false
	}
	_, err := git.Run(e.inspectCtx, dir, "ls-files", "--error-unmatch", "--", base)
	return err == nil
}
