package sandbox

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// gitWrites reports whether a command changes a repository. It reports false for
// an alias, whose meaning it cannot know.
func gitWrites(git shell.Git) bool {
	if len(git.Args) > 0 && git.Args[0].Is("-h", "--help") {
		return false
	}
	switch git.Subcommand {
	case "add", "am", "checkout", "checkout-index", "cherry-pick", "clone", "commit", "commit-tree", "fast-import",
		"fetch", "filter-branch", "filter-repo", "gc", "init", "maintenance", "merge", "mktag", "mktree", "mv",
		"pack-refs", "prune", "pull", "push", "read-tree", "rebase", "repack", "reset", "restore", "revert", "rm",
		"stage", "switch", "update-index", "update-ref", "write-tree":
		return true
	case "branch", "tag":
		return refWrites(git)
	case "config":
		return configWrites(git.Args)
	}
	opts := shell.Syntax{Long: "ref:"}.Parse(git.Args)
	switch git.Subcommand {
	case "apply":
		return opts.Has("--apply") || !opts.Has("--check", "--stat", "--numstat", "--summary")
	case "clean":
		return !opts.Has("-n", "--dry-run")
	case "hash-object":
		return opts.Has("-w")
	case "symbolic-ref":
		return len(opts.Operands) > 1 || opts.Has("-d", "--delete")
	case "replace":
		return len(opts.Operands) > 0 && !opts.Has("-l", "--list")
	case "stash":
		return len(git.Args) == 0 || !git.Args[0].Is("list", "show")
	}
	return len(opts.Operands) > 0 && opts.Operands[0].Is(strings.Fields(writingVerbs(git.Subcommand))...)
}

// writingVerbs lists the verbs that write, of a subcommand that has verbs.
func writingVerbs(subcommand string) string {
	switch subcommand {
	case "bisect":
		return "start bad good new old skip reset replay run next"
	case "bundle":
		return "create unbundle"
	case "lfs":
		return "checkout fetch install lock migrate prune pull push uninstall unlock"
	case "notes":
		return "add append copy edit merge prune remove"
	case "reflog":
		return "delete drop expire"
	case "remote":
		return "add prune remove rename rm set-branches set-head set-url update"
	case "rerere":
		return "clear forget gc"
	case "sparse-checkout":
		return "add disable init reapply set"
	case "submodule":
		return "absorbgitdirs add deinit init set-branch set-url sync update"
	case "subtree":
		return "add merge pull push split"
	case "worktree":
		return "add lock move prune remove repair unlock"
	}
	return ""
}

// refWrites tells a git branch or git tag that changes a ref from one that lists.
func refWrites(git shell.Git) bool {
	opts := shell.Syntax{Short: "F:m:n::", Long: "format: sort: points-at:"}.Parse(git.Args)
	if opts.Has("-d", "-D", "--delete", "-m", "-M", "--move", "-c", "-C", "--copy",
		"-u", "--set-upstream-to", "--unset-upstream", "--edit-description") {
		return true
	}
	lists := opts.Has("-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at") ||
		git.Subcommand == "tag" && opts.Has("-n", "-v", "--verify")
	return len(opts.Operands) > 0 && !lists
}

func configWrites(args []shell.Word) bool {
	opts := shell.Syntax{Short: "f:", Long: "blob: comment: default: file: type: url: value:"}.Parse(args)
	switch {
	case opts.Has("--unset", "--unset-all", "--remove-section", "-e", "--edit"):
		return true
	case len(opts.Operands) == 0, opts.Operands[0].Is("get", "list"),
		opts.Has("--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color", "--get-colorbool"):
		return false
	}
	return len(opts.Operands) > 1 || opts.Operands[0].Is("edit")
}

// FarPath returns, as written, a path argument that keeps git init, clone,
// worktree add, worktree move or bundle create in the sandbox: one that may lie
// outside the working directory.
func FarPath(git shell.Git) (string, bool) {
	for _, path := range pathArguments(git) {
		// The source of an option's value may be the whole of --name=value.
		written := path.Source
		if strings.HasPrefix(written, "--") {
			_, written, _ = strings.Cut(written, "=")
		}
		if strings.IndexAny(strings.TrimLeft(written, `"'`), "/~$") == 0 || strings.Contains(path.Text, "..") {
			return written, true
		}
	}
	return "", false
}

// pathArguments leaves out URLs, branch names and revisions such as main..HEAD.
func pathArguments(git shell.Git) []shell.Word {
	switch git.Subcommand {
	case "init", "clone":
		opts := shell.Syntax{
			Short: "b:c:j:o:u:",
			Long: "branch: bundle-uri: config: depth: filter: initial-branch: jobs: object-format: origin: " +
				"ref-format: reference: reference-if-able: revision: separate-git-dir: server-option: " +
				"shallow-exclude: shallow-since: template: upload-pack:",
		}.Parse(git.Args)
		paths := opts.Values("--reference", "--reference-if-able", "--separate-git-dir", "--template")
		return slices.DeleteFunc(append(paths, opts.Operands...), isRemoteURL)
	case "worktree", "bundle":
		operands := shell.Syntax{Short: "b:B:", Long: "reason:"}.Parse(git.Args).Operands
		if len(operands) > 1 && operands[0].Is("add", "create") {
			return operands[1:2]
		}
		if len(operands) > 1 && operands[0].Is("move") {
			return operands[1:]
		}
	}
	return nil
}

// isRemoteURL recognises a URL as git does, by a colon before the first slash.
func isRemoteURL(w shell.Word) bool {
	first, _, _ := strings.Cut(w.Prefix(), "/")
	return strings.Contains(first, ":")
}
