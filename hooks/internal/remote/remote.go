// Package remote knows what commands and tools do beyond the local files: on
// code hosts such as GitHub, and to registries, clouds, clusters, databases,
// volumes and the running system. It does no I/O.
//
// Most of that is tables of [tool] rows. To teach it a program, add a row; the
// patterns are described at [shape].
package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	merge   = &hooks.Rule{ID: "remote.merge", Decision: hooks.Ask, Summary: "Merging a pull or merge request"}
	publish = &hooks.Rule{
		ID: "remote.publish", Decision: hooks.Ask,
		Summary: "Publishing or withdrawing a package, an image or a release",
	}
	deploy = &hooks.Rule{
		ID: "remote.deploy", Decision: hooks.Ask,
		Summary: "Deploying, or changing live infrastructure",
	}
	destroy = &hooks.Rule{
		ID: "remote.destroy", Decision: hooks.Ask,
		Summary: "Deleting infrastructure, cluster objects, buckets, hosted repositories or remote files",
	}
	elsewhere = &hooks.Rule{
		ID: "remote.command", Decision: hooks.Ask,
		Summary: "A destructive command on another host or in a container",
	}
	wipe   = &hooks.Rule{ID: "data.wipe", Decision: hooks.Ask, Summary: "Dropping, emptying or resetting a database"}
	volume = &hooks.Rule{ID: "data.volume", Decision: hooks.Ask, Summary: "Deleting volumes, snapshots or backups"}
	system = &hooks.Rule{
		ID: "system.change", Decision: hooks.Ask,
		Summary: "Shutting down, or changing accounts, cron jobs, system services or the firewall",
	}

	forgeEdit = &hooks.Rule{
		ID: "remote.forge", Decision: hooks.Ask,
		Summary: "A change on GitHub or GitLab, other than a review, a comment, " +
			"or routine work on a pull request or an issue",
	}
	forgeRoutine = &hooks.Rule{
		ID: "remote.forge-routine", Decision: hooks.Ask, Routine: true, SplitFrom: "remote.forge",
		Summary: "Opening, editing or closing a pull request or an issue, or rerunning CI",
	}

	mcpDestructive = &hooks.Rule{
		ID: "mcp.destructive", Decision: hooks.Ask,
		Summary: "An MCP tool whose name or arguments destroy, merge, push or deploy",
	}
	mcpWrite = &hooks.Rule{
		ID: "mcp.write", Decision: hooks.Ask,
		Summary: "In strict mode, an MCP tool that does not look read-only",
	}
)

// Rules lists the rules of this package.
func Rules() []hooks.Rule {
	return []hooks.Rule{
		*merge, *publish, *deploy, *forgeEdit, *forgeRoutine, *destroy, *elsewhere,
		*wipe, *volume, *system, *mcpDestructive, *mcpWrite,
	}
}

// Check returns the verdict on one invocation, if there is one. It calls read
// for the text of a file that a database client or a remote shell would run.
func Check(inv *shell.Invocation, home string, read func(shell.Word) (text string, ok bool)) []hooks.Verdict {
	return call{home: home, read: read}.of(inv).check().verdicts(inv)
}

// Guess returns the verdict on an invocation that [Check] passes, if its words say that it destroys.
func Guess(inv *shell.Invocation) []hooks.Verdict {
	return call{}.of(inv).checkUnlisted().verdicts(inv)
}

func (f finding) verdicts(inv *shell.Invocation) []hooks.Verdict {
	if f.rule == nil {
		return nil
	}
	source, _, _ := strings.Cut(inv.Source, "\n")
	if f.preview != "" {
		return []hooks.Verdict{f.rule.Verdict("`%.160s` would %s. Preview it with `%s`.", source, f.does, f.preview)}
	}
	return []hooks.Verdict{f.rule.Verdict("`%.160s` would %s.", source, f.does)}
}

// finding is what a command would do. One without a rule means that the command passes.
type finding struct {
	rule *hooks.Rule
	// does completes the sentence "The command would ...". preview is a command or an option for a dry run.
	does, preview string
}

// call is an invocation that is being checked.
type call struct {
	*shell.Invocation
	// program and args are the invocation's, or its script's: artisan in `php artisan`.
	program string
	args    []shell.Word
	read    func(shell.Word) (string, bool)
	// depth counts the hosts and containers that the command passes through.
	depth int
	// onServer is set if one of those is another machine, and not a local container or virtual machine.
	onServer bool
	home     string
}

// of returns the call of inv, on the same machine as c.
func (c call) of(inv *shell.Invocation) call {
	c.Invocation, c.program, c.args = inv, inv.Program, inv.Args
	if run, _ := inv.Interpreter(); run.Script != nil {
		c.program, c.args = path.Base(run.Script.Text), run.Args
	}
	return c
}

func (c call) check() finding {
	for _, check := range [...]func(call) finding{
		call.checkExecutor, call.checkQuery, call.checkForgeAPI, call.checkRequest, call.checkMirror, call.checkUpload,
		call.checkKill, call.checkTables, call.checkScript, call.checkRestore, call.checkInlineCode,
	} {
		if f := check(c); f.rule != nil {
			f.does = strings.ReplaceAll(f.does, site, siteName(c.program))
			return f
		}
	}
	return finding{}
}

// input returns what the line shows of standard input.
func (c call) input() string {
	if c.Stdin != nil {
		return c.Stdin.Text
	}
	var files []shell.Word
	for inv := c.Invocation; inv != nil && files == nil; inv = inv.Parent {
		for _, r := range inv.Redirects {
			if r.Kind == shell.ReadFile && r.FD == "0" {
				files = []shell.Word{r.Target}
			}
		}
	}
	if from := c.PipedFrom; files == nil && from != nil && list.Has("cat pv", from.Program) {
		files = shell.Syntax{}.Parse(from.Args).Operands
	}
	return strings.Join(c.texts(files), "\n")
}

// maxFiles bounds the files that are read for one command.
const maxFiles = 16

func (c call) texts(files []shell.Word) (texts []string) {
	for _, file := range files[:min(len(files), maxFiles)] {
		if text, ok := c.read(file); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func anyListed(table string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return list.Has(table, name) })
}
