package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// hostPrograms run many other programs, as shells and interpreters do. Killing by such a name ends them all.
const hostPrograms = "java dotnet fish pwsh powershell tmux screen electron"

// killsBroadly says which processes a command ends, if it picks them by no more
// than their owner or their interpreter. Otherwise it returns "".
func killsBroadly(inv *shell.Invocation) string {
	if len(inv.Args) == 0 || inv.Args[0].Is("-0", "-l", "-L", "--help") {
		return ""
	}
	switch inv.Program {
	case "pkill", "killall":
		return broadSelection(inv)
	case "kill":
		for _, arg := range inv.Args {
			if which := broadListing(arg.From); which != "" {
				return which
			}
		}
	case "tmux":
		opts := shell.Syntax{Short: "f:L:S:", InOrder: true}.Parse(inv.Args)
		if len(opts.Operands) > 0 && opts.Operands[0].Is("kill-server") && !opts.Has("-L", "-S") {
			return "every tmux session, and everything that runs in them"
		}
	case "loginctl":
		if inv.Args[0].Is("terminate-user", "kill-user") {
			return allOfUser
		}
	}
	return ""
}

const allOfUser = "all of a user's processes"

// broadSelection is killsBroadly for the arguments of pkill, pgrep, killall or pidof.
func broadSelection(inv *shell.Invocation) string {
	syntax := shell.Syntax{Short: "d:F:g:G:P:s:t:u:U:", Long: "euid: uid: user: group: parent: pidfile: signal:"}
	opts := syntax.Parse(slices.DeleteFunc(slices.Clone(inv.Args), isSignal))
	byPattern := inv.Program == "pkill" || inv.Program == "pgrep"
	isNarrowed := opts.Has("-F", "-g", "-P", "-s", "-t", "-n", "-o", "--parent", "--pidfile", "--newest", "--oldest")
	switch {
	case byPattern && isNarrowed:
		return ""
	case byPattern && opts.Has("-v", "--inverse"):
		return allOfUser
	case len(opts.Operands) == 0 && opts.Has("-u", "-U", "-G", "--euid", "--uid", "--user", "--group"):
		return allOfUser
	}
	return firstBroad(opts.Operands)
}

// isSignal recognises a signal such as -KILL, which would otherwise be read as a cluster of options.
func isSignal(w shell.Word) bool {
	name, ok := strings.CutPrefix(w.Text, "-")
	return ok && len(name) > 2 && name == strings.ToUpper(name)
}

// broadListing is killsBroadly for process ids from a pipeline. It follows them back to the command that lists them.
func broadListing(from *shell.Invocation) string {
	which := ""
	for ; from != nil; from = from.PipedFrom {
		patterns, filters := filterPatterns(from)
		switch {
		case filters && firstBroad(patterns) == "", from.Program == "head":
			return ""
		case filters:
			which = firstBroad(patterns)
		case from.Program == "pgrep", from.Program == "pidof":
			return broadSelection(from)
		case from.Program == "ps" && which != "":
			return which
		case from.Program == "ps":
			opts := shell.Syntax{Short: "C:g:o:p:s:t:", Long: "pid: ppid:"}.Parse(from.Args)
			if opts.Has("-C", "-g", "-p", "-s", "-t", "--pid", "--ppid") {
				return firstBroad(opts.Values("-C"))
			}
			return allOfUser
		}
	}
	return ""
}

// filterPatterns returns what a line must match to get through a grep or an awk.
func filterPatterns(inv *shell.Invocation) (patterns []shell.Word, filters bool) {
	opts := shell.Syntax{Short: "e:F::"}.Parse(inv.Args)
	patterns = append(opts.Values("-e"), opts.Operands...)
	switch {
	case len(patterns) == 0:
		// There is nothing to filter by.
	case list.Has("grep egrep rg", inv.Program):
		return patterns, !opts.Has("-v", "--invert-match")
	case inv.Program == "awk":
		program := patterns[len(patterns)-1].Text
		if parts := strings.Split(program, "/"); len(parts) == 3 {
			return []shell.Word{shell.Literal(parts[1])}, true
		}
		return nil, !strings.HasPrefix(program, "{print") && !strings.HasPrefix(program, "{ print")
	}
	return nil, false
}

// firstBroad describes the first pattern that matches everything, or every run of an interpreter.
func firstBroad(patterns []shell.Word) string {
	plain := strings.NewReplacer("^", "", "$", "", "(", "", ")", "", "[", "", "]", "", `\b`, "", ".*", "", "?", "")
	for _, pattern := range patterns {
		if !pattern.Known {
			continue
		}
		for choice := range strings.SplitSeq(plain.Replace(pattern.Text), "|") {
			if choice == "" || choice == "." {
				return allOfUser
			}
			if path.IsAbs(choice) && !strings.Contains(choice, " ") {
				choice = path.Base(choice)
			}
			name := strings.ToLower(strings.TrimSpace(choice))
			_, interprets := (&shell.Invocation{Program: name}).Interpreter()
			if interprets || shell.IsShell(name) || list.Has(hostPrograms, name) {
				return "every " + name + " process, including those of other programs"
			}
		}
	}
	return ""
}
