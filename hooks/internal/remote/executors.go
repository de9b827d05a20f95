package remote

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

// executor is a program that runs a command on another host or in a container.
type executor struct {
	programs string
	// subcommand is a pattern, as in a [shape].
	subcommand  string
	short, long string // its options, as in shell.Syntax
	// skip counts the operands before the command, such as the host.
	skip int
	// option names the options whose value is the command, if it is no operand.
	option string
	// joins is set if the words are joined and read by a shell.
	joins bool
	// fresh is set if the command runs in a new container, where only what is mounted can be lost.
	fresh bool
}

const (
	execShort = "a:e:h:l:m:p:u:v:w:"
	execLong  = `add-host: cap-add: cpus: device: entrypoint: env: env-file: gpus: hostname: index: label: link:
		memory: mount: name: net: network: platform: publish: pull: user: volume: volumes-from: workdir:`

	// maxDepth bounds the hosts and containers that are followed.
	maxDepth = 4
)

var executors = []executor{
	{programs: "ssh autossh mosh", short: "B:b:c:D:E:e:F:I:i:J:L:l:m:O:o:p:R:S:W:w:", skip: 1, joins: true},
	{programs: "docker podman nerdctl", subcommand: "compose exec|run", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl", subcommand: "container exec", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl lxc incus", subcommand: "exec", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl", subcommand: "run", short: execShort, long: execLong, skip: 1, fresh: true},
	{programs: "docker-compose podman-compose", subcommand: "exec|run", short: execShort, long: execLong, skip: 1},
	{
		programs: "kubectl oc k", subcommand: "exec|rsh|run|debug", short: "c:n:",
		long: "container: context: env: image: kubeconfig: namespace: restart:", skip: 1,
	},
	{
		programs: "heroku", subcommand: "run|run:detached", short: "a:e:r:s:", long: "app: env: remote: size:",
		joins: true,
	},
	{programs: "railway", subcommand: "run|ssh", short: "e:s:", long: "environment: service:"},
	{programs: "fly flyctl", subcommand: "ssh console", short: "C:", long: "command:", option: "-C --command"},
	{programs: "vagrant", subcommand: "ssh", short: "c:", long: "command:", option: "-c --command"},
	{programs: "gcloud", subcommand: "compute ssh", long: "command:", option: "--command"},
	{programs: "aws", subcommand: "ecs execute-command", long: "command:", option: "--command"},
	{programs: "ansible", short: "a:", long: "args:", option: "-a --args"},
}

// checkExecutor checks the command that an executor runs on another host or in a container.
func (c call) checkExecutor() finding {
	via, args, ok := c.executor()
	if !ok {
		return finding{}
	}
	if c.depth == maxDepth {
		return finding{rule: elsewhere, does: "run a command through too many hosts or containers to be checked"}
	}
	c.onServer = c.onServer || !list.Has(localTools+" lxc incus vagrant", c.program)
	text, opts := via.command(args)
	f := c.checkRemoteLine(text, via, opts)
	if f.rule != nil {
		f.rule = elsewhere
	}
	return f
}

// executor returns the row for the command, and the arguments after its subcommand.
func (c call) executor() (via executor, args []shell.Word, ok bool) {
	for _, via := range executors {
		if !list.Has(via.programs, c.program) {
			continue
		}
		if next, ok := pattern.Parse(c.args, dockerOptions+" "+kubeOptions).Match(via.subcommand); ok {
			return via, c.args[next:], true
		}
	}
	return executor{}, nil, false
}

// command returns the line that is run, and the executor's own options.
func (via executor) command(args []shell.Word) (string, shell.Options) {
	syntax := shell.Syntax{Short: via.short, Long: via.long, InOrder: via.option == ""}
	opts := syntax.Parse(args)
	if via.option != "" {
		text, _ := opts.Value(strings.Fields(via.option)...)
		return text.Text, opts
	}
	// Options may also follow the host.
	rest := syntax.Parse(opts.Operands[min(via.skip, len(opts.Operands)):]).Operands
	if len(rest) == 0 && via.joins {
		return "sh", opts
	}
	words := make([]string, len(rest))
	for i, w := range rest {
		if via.joins {
			words[i] = w.Text
		} else {
			words[i] = shell.Quote(w.Text)
		}
	}
	return strings.Join(words, " "), opts
}

// checkRemoteLine checks a command line that runs on another host or in a container.
func (c call) checkRemoteLine(text string, via executor, opts shell.Options) finding {
	for _, inv := range c.Analyze(text).Invocations {
		inner := c.of(inv)
		inner.depth++
		f := inner.check()
		if f.rule == nil && inner.depth < maxDepth && inner.readsScript() {
			f = inner.checkRemoteLine(inner.input(), via, opts)
		}
		for _, line := range Wrapped(inv) {
			if f.rule == nil && inner.depth < maxDepth {
				f = inner.checkRemoteLine(line, via, opts)
			}
		}
		if f.rule == nil && (!via.fresh || touchesMount(inv, opts)) {
			f = cmp.Or(c.checkRemoteFiles(inv), c.checkRemoteSecrets(inv), inner.checkUnlisted())
		}
		if f.rule != nil {
			return f
		}
	}
	return finding{}
}

// readsScript reports a shell that is fed a local file, as in `ssh host sh < x.sh`.
func (c call) readsScript() bool {
	hasNoScript := len(c.args) == 0 || c.args[0].Is("-s")
	readsStdin := shell.IsShell(c.program) && hasNoScript
	return readsStdin && c.Stdin == nil && !shell.IsShell(c.Parent.Program)
}

// touchesMount reports whether a command in a new container may reach what is mounted there.
func touchesMount(inv *shell.Invocation, opts shell.Options) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(":,=", r) }
	// With --workdir, a relative path may lie in a mount too.
	hasWorkdir := opts.Has("-w", "--workdir")
	for _, mount := range opts.Values("-v", "--volume", "--mount") {
		for point := range strings.FieldsFuncSeq(mount.Text, isSeparator) {
			reaches := func(w shell.Word) bool {
				isBelow := path.IsAbs(point) && strings.HasPrefix(w.Text, point)
				return isBelow || hasWorkdir && !pattern.Fits("/*|-*", w.Text)
			}
			if slices.ContainsFunc(inv.Args, reaches) {
				return true
			}
		}
	}
	return false
}
