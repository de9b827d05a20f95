package remote

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// carrier is a program that runs a command on another host or in a container.
type carrier struct {
	programs string
	// lead is the pattern of the subcommand, as in a [shape].
	lead        string
	short, long string // its options, as in shell.Syntax
	// skip counts the operands before the command, such as the host.
	skip int
	// option names the options whose value is the command, if it is no operand.
	option string
	// joins reports that the words are joined and read by a shell.
	joins bool
	// fresh reports a new container, in which only what is mounted matters.
	fresh bool
}

const (
	execShort = "a:e:h:l:m:p:u:v:w:"
	execLong  = "add-host: cap-add: cpus: device: entrypoint: env: env-file: gpus: hostname: index: label: link: memory: mount: name: " +
		"net: network: platform: publish: pull: user: volume: volumes-from: workdir:"

	// maxDepth bounds the hosts and containers that are followed.
	maxDepth = 4
)

var carriers = []carrier{
	{programs: "ssh autossh mosh", short: "B:b:c:D:E:e:F:I:i:J:L:l:m:O:o:p:R:S:W:w:", skip: 1, joins: true},
	{programs: "docker podman nerdctl", lead: "compose exec|run", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl", lead: "container exec", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl lxc incus", lead: "exec", short: execShort, long: execLong, skip: 1},
	{programs: "docker podman nerdctl", lead: "run", short: execShort, long: execLong, skip: 1, fresh: true},
	{programs: "docker-compose podman-compose", lead: "exec|run", short: execShort, long: execLong, skip: 1},
	{programs: "kubectl oc k", lead: "exec|rsh|run|debug", short: "c:n:", long: "container: context: env: image: kubeconfig: namespace: restart:", skip: 1},
	{programs: "heroku", lead: "run|run:detached", short: "a:e:r:s:", long: "app: env: remote: size:", joins: true},
	{programs: "railway", lead: "run|ssh", short: "e:s:", long: "environment: service:"},
	{programs: "fly flyctl", lead: "ssh console", short: "C:", long: "command:", option: "-C --command"},
	{programs: "vagrant", lead: "ssh", short: "c:", long: "command:", option: "-c --command"},
	{programs: "gcloud", lead: "compute ssh", long: "command:", option: "--command"},
	{programs: "aws", lead: "ecs execute-command", long: "command:", option: "--command"},
	{programs: "ansible", short: "a:", long: "args:", option: "-a --args"},
}

// carried checks the command that a carrier takes elsewhere.
func (c call) carried() finding {
	via, args, ok := c.carrier()
	if !ok {
		return finding{}
	}
	if c.depth == maxDepth {
		return finding{rule: elsewhere, does: "run a command through more hosts than can be followed"}
	}
	c.onServer = c.onServer || !list.Has(localTools+" lxc incus vagrant", c.program)
	text, opts := via.command(args)
	f := c.checkThere(text, via, opts)
	if f.rule != nil {
		f.rule = elsewhere
	}
	return f
}

// carrier returns the row for the command, and the arguments after its subcommand.
func (c call) carrier() (via carrier, args []shell.Word, ok bool) {
	for _, via := range carriers {
		if !list.Has(via.programs, c.program) {
			continue
		}
		if next, ok := pattern.Parse(c.args, dockerOptions+" "+kubeOptions).Match(via.lead); ok {
			return via, c.args[next:], true
		}
	}
	return carrier{}, nil, false
}

// command returns the line that is run, and the carrier's own options.
func (via carrier) command(args []shell.Word) (string, shell.Options) {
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
		if words[i] = w.Text; !via.joins {
			words[i] = shell.Quote(w.Text)
		}
	}
	return strings.Join(words, " "), opts
}

func (c call) checkThere(text string, via carrier, opts shell.Options) finding {
	for _, inv := range c.Analyze(text).Invocations {
		inner := c.of(inv)
		inner.depth++
		f := inner.check()
		if f.rule == nil && inner.depth < maxDepth && inner.readsScript() {
			f = inner.checkThere(inner.input(), via, opts)
		}
		for _, line := range Wrapped(inv) {
			if f.rule == nil && inner.depth < maxDepth {
				f = inner.checkThere(line, via, opts)
			}
		}
		if f.rule == nil && (!via.fresh || touchesMount(inv, opts)) {
			f = cmp.Or(c.damage(inv), c.leak(inv), inner.unlisted())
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
	return shell.IsShell(c.program) && hasNoScript && c.Stdin == nil && !shell.IsShell(c.Parent.Program)
}

// touchesMount reports whether a command in a new container may reach what is mounted there.
func touchesMount(inv *shell.Invocation, opts shell.Options) bool {
	return slices.ContainsFunc(opts.Values("-v", "--volume", "--mount"), func(mount shell.Word) bool {
		for point := range strings.FieldsFuncSeq(mount.Text, func(r rune) bool { return strings.ContainsRune(":,=", r) }) {
			if slices.ContainsFunc(inv.Args, func(w shell.Word) bool {
				return path.IsAbs(point) && strings.HasPrefix(w.Text, point) || opts.Has("-w", "--workdir") && !pattern.Fits("/*|-*", w.Text)
			}) {
				return true
			}
		}
		return false
	})
}

// damage checks what inv does to files that cannot be looked at from here.
func (c call) damage(inv *shell.Invocation) finding {
	for _, e := range inv.Effects() {
		switch {
		case e.Op == shell.Delete && (e.Recursive || e.Target.Glob) && !c.expendable(inv, e.Target):
			return finding{rule: elsewhere, does: "delete files where nothing can check what is lost"}
		case e.Op != shell.Delete && place.IsDisk(e.Target.Text):
			return finding{rule: elsewhere, does: "overwrite a disk"}
		}
		if f := c.fileLoss(inv, e); f.rule != nil {
			return f
		}
	}
	if opensSystem(inv) {
		return finding{rule: elsewhere, does: "change the mode or owner of a system folder and all in it"}
	}
	if surely, doubtful := place.WipesDisk(inv); surely || len(doubtful) > 0 {
		return finding{rule: elsewhere, does: "erase a disk"}
	}
	git, ok := inv.Git()
	if !ok {
		return finding{}
	}
	l := pattern.Parse(git.Args, "")
	switch {
	case discards(git.Subcommand, l):
		return finding{rule: elsewhere, does: "discard uncommitted work where nothing can check what is lost"}
	case git.Subcommand == "push" && !l.Has("-n|--dry-run"):
		return finding{rule: elsewhere, does: "push commits"}
	}
	return finding{}
}

// discards reports whether a git command throws uncommitted work away.
func discards(subcommand string, l pattern.Line) bool {
	switch subcommand {
	case "reset":
		return l.Has("--hard")
	case "clean":
		return l.Matches("-f|--force !-n|--dry-run")
	case "checkout", "restore":
		return l.Matches("... . !--staged")
	case "stash":
		return l.Matches("drop|clear")
	}
	return false
}

// expendable reports whether a path elsewhere is scratch, a cache or build output.
func (c call) expendable(inv *shell.Invocation, target shell.Word) bool {
	if _, mayBeEmpty := target.IfEmpty(); mayBeEmpty && target.Prefix() == "" {
		return false
	}
	name := c.pathThere(inv, target)
	first, _, _ := strings.Cut(name, "/")
	isScratch := inv.InTemp(target) || place.IsTemporary(name) || strings.HasPrefix(name, "tmp/")
	isOutput := place.InOutput(name, place.Anywhere) || place.OutputReach(first) >= place.UnlessDeployed
	return isScratch || isOutput || place.InSystemCache(name)
}
