package shell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/options"
)

// launcher describes a program that runs another on this machine, in an
// environment that it prepares. Unlike a wrapper it does work of its own, so it
// stays listed.
type launcher struct {
	names string
	// verbs lists the subcommands that launch; a verb of two words has a dot.
	// With "-" among them, or none, the command may also come at once.
	verbs       string
	short, long string // as in Syntax, before and after the verb
	skip        int    // operands before the command
	// line lists the options whose value is a shell line to run.
	line string
	// chdir reports that the command runs in the folder that [options.Chdir] selects.
	chdir bool
	// dashes reports that the command follows a "--", if there is one.
	dashes bool
	// packages reports that the command is a package, such as prisma@5.
	packages bool
}

const (
	nodeLong = "call: cwd: dir: filter: loglevel: package: prefix: registry: workspace:"
	uvLong   = "config-file: directory: env-file: extra: from: group: index: index-url: only-group: package: " +
		"project: python: spec: with: with-editable: with-requirements:"
)

// ownCommands are what pnpm, yarn and bun do themselves, though a program
// may have the name too.
const ownCommands = "add audit bin build cache config create dedupe deploy env fetch help i import info init install " +
	"link list ln ls npm outdated pack patch plugin prune publish rebuild remove rm root set start store test " +
	"un uninstall unlink up update upgrade version why workspaces"

var launchers = []launcher{
	{names: "npx pnpx bunx", short: "c:p:w:", long: nodeLong, line: "-c --call", packages: true},
	{names: "npm", verbs: "exec x", short: "c:C:w:", long: nodeLong, line: "-c --call", packages: true},
	{names: "pnpm", verbs: "exec dlx -", short: "C:F:", long: nodeLong, chdir: true, packages: true},
	{names: "yarn", verbs: "exec dlx run -", short: "p:", long: nodeLong, chdir: true, packages: true},
	{
		names: "bun", verbs: "x run -", short: "e:F:p:r:", long: nodeLong + " eval: print:",
		chdir: true, packages: true,
	},
	{names: "uv", verbs: "run tool.run", short: "p:w:", long: uvLong, chdir: true, packages: true},
	{names: "uvx", short: "p:w:", long: uvLong, chdir: true, packages: true},
	{names: "pipx", verbs: "run", long: uvLong, packages: true},
	{
		names: "poetry pipenv pdm hatch rye pixi", verbs: "run",
		short: "C:e:p:P:", long: "directory: env: environment: project:",
	},
	{names: "conda mamba micromamba", verbs: "run", short: "n:p:", long: "cwd: name: prefix:", chdir: true},
	{names: "bundle bundler composer rbenv pyenv asdf", verbs: "exec", long: "gemfile:"},
	{
		names: "mise", verbs: "exec x", short: "c:C:E:", long: "cd: command: env:",
		line: "-c --command", chdir: true, dashes: true,
	},
	{names: "direnv", verbs: "exec", skip: 1},
	{names: "dotenv dotenv-cli dotenvx", verbs: "run -", short: "c:e:f:v:", long: "env-file: file:", dashes: true},
	{
		names: "doppler op infisical", verbs: "run", short: "c:p:", long: "command: config: env: env-file: project:",
		line: "--command", dashes: true,
	},
	{names: "aws-vault", verbs: "exec", skip: 1, dashes: true},
	{names: "cross-env"},
	{
		names: "flock", short: "c:E:w:", long: "command: conflict-exit-code: timeout: wait:",
		skip: 1, line: "-c --command",
	},
}

// launch walks what inv runs, if it is a launcher.
func (w *walker) launch(inv *Invocation) {
	if LanguageOf(inv.Program) == Python {
		w.runLaunched(inv, pythonModule(inv.Args), nil)
		return
	}
	i := slices.IndexFunc(launchers, func(l launcher) bool { return list.Has(l.names, inv.Program) })
	if i < 0 {
		return
	}
	l := &launchers[i]
	opts, ok := l.parse(inv.Args)
	if !ok || opts.Has("-h", "--help", "--version") {
		return
	}
	if text, ok := opts.Value(strings.Fields(l.line)...); ok {
		w.runShell(inv, shellRun{text: &text})
		return
	}
	var dirs []Word
	if l.chdir {
		dirs = opts.Values(strings.Fields(options.Chdir(inv.Program))...)
	}
	w.runLaunched(inv, l.command(inv, opts.Operands), dirs)
}

func (w *walker) runLaunched(inv *Invocation, argv, dirs []Word) {
	launched := &Invocation{Source: inv.Source, Assigns: slices.Clip(inv.Assigns)}
	for ; len(argv) > 0; argv = argv[1:] {
		assign, ok := asAssign(argv[0])
		if !ok {
			break
		}
		launched.Assigns = append(launched.Assigns, assign)
	}
	if len(argv) == 0 {
		return
	}
	w.spend(pieceCost * (len(argv) + len(inv.Assigns)))
	inner := w.child(inv)
	for _, dir := range dirs {
		inner.dirs = inner.enter(dir)
	}
	inner.execute(launched, argv)
}

// parse returns the launcher's options, with the command as the operands.
func (l *launcher) parse(args []Word) (opts Options, launches bool) {
	syntax := Syntax{Short: l.short, Long: l.long, InOrder: true}
	opts = syntax.Parse(args)
	advance := func(n int) {
		more := syntax.Parse(opts.Operands[min(n, len(opts.Operands)):])
		opts.List, opts.Operands = append(opts.List, more.List...), more.Operands
	}
	if l.names == "yarn" && len(opts.Operands) > 0 && opts.Operands[0].Is("workspace") {
		advance(2)
	}
	words := opts.Operands
	switch {
	case l.verbs == "": // the command comes first
	case len(words) == 0:
		return opts, false
	case list.Has(l.verbs, words[0].Text):
		advance(1)
	case len(words) > 1 && list.Has(l.verbs, words[0].Text+"."+words[1].Text):
		advance(2)
	case !list.Has(l.verbs, "-") || list.Has(ownCommands, words[0].Text):
		return opts, false
	}
	if i := slices.IndexFunc(args, func(w Word) bool { return w.Is("--") }); l.dashes && i >= 0 {
		opts.Operands = args[i+1:]
	} else if l.skip > 0 {
		advance(l.skip)
	}
	return opts, true
}

// command returns argv with the program that its first word stands for.
func (l *launcher) command(inv *Invocation, argv []Word) []Word {
	if len(argv) == 0 || !argv[0].Known {
		return argv
	}
	name := argv[0].Text
	isScript := strings.Contains(name, ".") && !strings.Contains(name, "@")
	switch {
	case strings.HasSuffix(name, ".py"), name == "-" && inv.Program == "uv":
		return slices.Concat([]Word{Literal("python")}, argv)
	case name == "-", inv.Program == "bun" && isScript: // bun runs it itself
		return nil
	case !l.packages:
		return argv
	}
	args := argv[1:]
	if inv.Program == "npm" { // npm takes the first "--" wherever it stands
		if i := slices.IndexFunc(args, func(w Word) bool { return w.Is("--") }); i >= 0 {
			args = slices.Concat(args[:i], args[i+1:])
		}
	}
	return slices.Concat([]Word{Literal(packageProgram(name))}, args)
}

// packageProgram takes the scope and the version off a package's name.
func packageProgram(name string) string {
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		scope, rest, _ := strings.Cut(scoped, "/")
		name = rest
		if rest == "cli" || strings.HasPrefix(rest, "cli@") {
			return scope
		}
	}
	if i := strings.IndexAny(name, "@=["); i > 0 && !strings.Contains(name, "/") {
		return name[:i]
	}
	return name
}

// pythonModule returns the module of `python -m` with its arguments.
func pythonModule(args []Word) []Word {
	for i := 0; i < len(args) && strings.HasPrefix(args[i].Prefix(), "-") && !args[i].Is("-", "--"); i++ {
		letters := args[i].Prefix()
		at := strings.IndexAny(letters, "cmWX")
		switch {
		case at < 0 || strings.HasPrefix(letters, "--"): // an option that takes no value
		case letters[at] == 'c':
			return nil
		case letters[at] == 'm' && at+1 == len(args[i].Text):
			return args[i+1:]
		case letters[at] == 'm':
			module, _ := args[i].CutPrefix(letters[:at+1])
			return slices.Concat([]Word{module}, args[i+1:])
		case at+1 == len(args[i].Text):
			i++
		}
	}
	return nil
}
