// Package options lists what is known of the options of common programs. It holds no rules.
package options

import "github.com/hookharness/harness/hooks/internal/list"

// gitSubcommands has the options of git's subcommands: those that take a value,
// and the long ones that a guard asks about, since git takes any unique prefix.
var gitSubcommands = [...]struct{ names, short, long string }{
	{"add", "", "dry-run update"},
	{"apply", "", "cached check reverse"},
	{"branch", "u:", "delete force move remotes"},
	{"checkout", "b:B:", "force merge orphan: ours patch pathspec-from-file: theirs"},
	{"checkout-index", "", "all force prefix:"},
	{"cherry-pick revert", "m:S::X:", "mainline: strategy: strategy-option:"},
	{"clean", "e:", "dry-run exclude: force interactive"},
	{"commit", "c:C:F:m:t:S::u::", "all author: date: dry-run file: fixup: message: only patch squash: trailer:"},
	{"filter-repo", "", "analyze dry-run"},
	{"gc", "", "prune"},
	{"log show", "G:L:n:S:", "author: committer: grep:"},
	{"merge", "F:m:s:S::X:", "file: message: strategy: strategy-option:"},
	{"notes", "c:C:F:m:", "file: message: ref:"},
	{"prune reflog", "", "dry-run"},
	{"push", "o:", `all delete dry-run exec: follow-tags force force-with-lease mirror prune push-option:
		receive-pack: repo: tags`},
	{"read-tree", "", "reset"},
	{"rebase", "C:s:S::x:X:", "exec: onto: strategy: strategy-option:"},
	{"reset", "", "hard help keep merge mixed soft pathspec-from-file: recurse-submodules"},
	{"restore", "s:", "merge ours patch pathspec-from-file: source: staged theirs worktree"},
	{"rm", "", "cached dry-run force pathspec-from-file:"},
	{"stash", "m:", "all include-untracked message: patch staged"},
	{"submodule worktree", "", "force"},
	{"switch", "c:C:", "create: detach discard-changes force force-create: orphan:"},
	{"tag", "F:m:n::u:", "file: local-user: message:"},
	{"update-ref", "m:", ""},
}

// Git returns the options of a git subcommand, in the form of shell.Syntax.
func Git(subcommand string) (short, long string, known bool) {
	for _, row := range gitSubcommands {
		if list.Has(row.names, subcommand) {
			return row.short, row.long, true
		}
	}
	return "", "", false
}

// chdirs lists the options with which a program does its work in another folder.
// Those of git are in shell.Git, and those of wrappers such as env beside the wrappers.
var chdirs = [...]struct{ programs, options string }{
	{"terraform tofu", "-chdir"},
	{"terragrunt", "--working-dir --terragrunt-working-dir"},
	{"make gmake poetry", "-C --directory"},
	{"go cargo ninja", "-C"},
	{"npm", "-C --prefix"},
	{"pnpm", "-C --dir"},
	{"yarn bun vercel conda mamba micromamba", "--cwd"},
	{"pulumi", "-C --cwd"},
	{"uv uvx", "--directory"},
	{"mise", "-C --cd"},
	{"just", "-d --working-directory"},
	{"task", "-d --dir"},
	{"composer", "-d --working-dir"},
	{"gradle gradlew", "-p --project-dir"},
}

// Chdir returns the options whose value is the folder in which a program works, separated by spaces.
func Chdir(program string) string {
	for _, row := range chdirs {
		if list.Has(row.programs, program) {
			return row.options
		}
	}
	return ""
}
