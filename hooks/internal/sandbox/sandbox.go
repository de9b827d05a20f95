// Package sandbox tells which command lines leave a sandbox that exempts git,
// gh, glab and ps, and which commands fail when they stay inside.
package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Claude Code looks past these wrappers and variables when it decides whether
// a command is exempt.
const (
	ignoredWrappers  = "env nice nohup stdbuf time timeout"
	ignoredVariables = "CI CLICOLOR CLICOLOR_FORCE COLORTERM COLUMNS DEBIAN_FRONTEND FORCE_COLOR GIT_TERMINAL_PROMPT " +
		"LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME LINES NODE_ENV NO_COLOR TERM TZ"
)

// confiningGitOptions are those of git's own options that end its exemption.
const confiningGitOptions = "-C -c --config-env --exec-path --git-dir --work-tree"

// Line is a command line as Claude Code sees it.
type Line struct {
	text  string
	parts []*shell.Invocation
}

// Read returns the line for a command that starts in dir. Claude Code drops a
// leading cd to that directory, but only in this one spelling.
func Read(command, dir string, script *shell.Script) Line {
	rest, found := strings.CutPrefix(command, "cd "+dir+" && ")
	if found && len(script.Invocations) > 0 {
		return Line{rest, script.Invocations[1:]}
	}
	return Line{command, script.Invocations}
}

// Confines says what keeps the line in the sandbox, as a phrase. It returns ""
// if every part is exempt, so that the line runs outside.
func (l Line) Confines() (cause string) {
	if cause := l.confiningShape(); cause != "" {
		return cause
	}
	for _, inv := range l.parts {
		if strings.Contains(inv.Source, "`") || strings.Contains(inv.Source, "$(") {
			return "a backtick or `$(`, even in quotes,"
		}
	}
	return ""
}

// OnlyCommits reports whether the line only stages and commits, and is sandboxed
// only because of substitutions or backticks, as in a commit message. Such a line
// works in the sandbox.
func (l Line) OnlyCommits() bool {
	outer := Line{text: l.text}
	for _, inv := range l.parts {
		_, needs := NeedsOutside(inv)
		if needs && (inv.InSubstitution || !stagesOrCommits(inv)) {
			return false
		}
		if !inv.InSubstitution {
			outer.parts = append(outer.parts, inv)
		}
	}
	return outer.confiningShape() == ""
}

// stagesOrCommits reports whether inv is a git commit or a git add that works in the sandbox. An add
// of the whole tree fails there, on the device files that the sandbox puts over names such as .bashrc.
func stagesOrCommits(inv *shell.Invocation) bool {
	git, _ := inv.Git()
	if git.Subcommand != "add" {
		return git.Subcommand == "commit"
	}
	opts := shell.Syntax{}.Parse(git.Args)
	if opts.Has("-u", "--update") {
		return true
	}
	wholeTree := func(w shell.Word) bool { return w.Is(".", "./", ":/") }
	return len(opts.Operands) > 0 && !slices.ContainsFunc(opts.Operands, wholeTree)
}

func (l Line) confiningShape() (cause string) {
	for _, inv := range l.parts {
		if cause := confinesPart(inv); cause != "" {
			return cause
		}
	}
	// In a plain list or pipeline, only operators and comments lie between the parts.
	text := l.text
	for _, inv := range l.parts {
		text = skipSeparators(text)
		if !strings.HasPrefix(text, inv.Source) {
			text = strings.TrimPrefix(text, "time ") // the shell's keyword is no part of the command
		}
		rest, found := strings.CutPrefix(text, inv.Source)
		if !found {
			return "a compound command around it"
		}
		text = rest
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
	case slices.ContainsFunc(inv.Assigns, confinesAssignment):
		return "a variable assignment"
	case !slices.Contains([]string{"git", "gh", "glab", "ps"}, inv.Name.Source):
		return fmt.Sprintf("the command %.40q", inv.Name.Source)
	}
	for _, wrapper := range inv.Via {
		if !list.Has(ignoredWrappers, wrapper) {
			return fmt.Sprintf("the command %.40q", wrapper)
		}
	}
	git, _ := inv.Git()
	for option := range strings.FieldsSeq(confiningGitOptions) {
		if git.Global.Has(option) {
			return "`git " + option + "`"
		}
	}
	if path, ok := FarPath(git); ok {
		return fmt.Sprintf("the path %.80q", path)
	}
	return ""
}

func confinesAssignment(a shell.Assign) bool {
	return !list.Has(ignoredVariables, a.Name) || !a.Value.Known || len(a.Value.Vars) > 0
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
	asksForHelp := inv.Args[0].Is("help", "-h") || inv.Args[len(inv.Args)-1].Is("--help")
	offline := asksForHelp || inv.Args[0].Is("--version", "version", "completion")
	return inv.Program, !offline
}
