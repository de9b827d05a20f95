// Package sandbox tells which command lines leave a sandbox that exempts git,
// gh, glab and ps, and which commands fail when they stay inside.
package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// Confines says what keeps a command line in the sandbox, as a phrase. It
// returns "" if every part is exempt, so that the line runs outside.
func Confines(command string, script *shell.Script) (cause string) {
	for _, inv := range script.Invocations {
		if cause := confinesPart(inv); cause != "" {
			return cause
		}
	}
	// In a plain list or pipeline, only operators and comments lie between the parts.
	for _, inv := range script.Invocations {
		rest, found := strings.CutPrefix(skipSeparators(command), inv.Source)
		if !found {
			return "a compound command around it"
		}
		command = rest
	}
	return ""
}

func skipSeparators(text string) string {
	for {
		text = strings.TrimLeft(text, " \t\r\n;&|")
		if !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "\\\n") {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}

func confinesPart(inv *shell.Invocation) (cause string) {
	switch {
	case inv.InSubstitution:
		return "a substitution"
	case inv.InLoop:
		return "a loop"
	case inv.InSubshell:
		return "a subshell"
	case slices.ContainsFunc(inv.Redirects, func(r shell.Redirect) bool { return r.Kind != shell.Descriptor }):
		return "a heredoc or the redirection of a file"
	case len(inv.Assigns) > 0:
		return "a variable assignment"
	case !slices.Contains([]string{"git", "gh", "glab", "ps"}, inv.Name.Source):
		return fmt.Sprintf("the command %.40q", inv.Name.Source)
	case strings.Contains(inv.Source, "`") || strings.Contains(inv.Source, "$("):
		return "a backtick or `$(`, even in quotes,"
	}
	for _, wrapper := range inv.Via {
		if wrapper != "timeout" {
			return fmt.Sprintf("the command %.40q", wrapper)
		}
	}
	git, _ := inv.Git()
	if git.Global.Has("-C") {
		return "`git -C`"
	}
	if path, ok := FarPath(git); ok {
		return fmt.Sprintf("the path %.80q", path)
	}
	return ""
}

// NeedsOutside returns the name of a command that cannot work in the sandbox:
// gh and glab, which need the network, and a git command that writes.
func NeedsOutside(inv *shell.Invocation) (name string, needs bool) {
	if git, ok := inv.Git(); ok {
		return "git " + git.Subcommand, gitWrites(git)
	}
	if inv.Program != "gh" && inv.Program != "glab" || len(inv.Args) == 0 {
		return "", false
	}
	offline := inv.Args[0].Is("--version", "version", "help", "completion", "-h") || inv.Args[len(inv.Args)-1].Is("--help")
	return inv.Program, !offline
}
