package guards

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/policy"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	stageAll = hooks.Rule{
		ID: "stage.all", Decision: hooks.Deny, Routine: true,
		Summary: "git add with -A, -u, --all, --update or --no-ignore-removal",
	}
	stageEverything = hooks.Rule{
		ID: "stage.everything", Decision: hooks.Deny, Routine: true,
		Summary: "git add of ., :/, * or another name for the whole directory or repository",
	}
	stageSecret = hooks.Rule{
		ID: "stage.secret", Decision: hooks.Ask,
		Summary: "a git add that the preset allows, but that would stage an untracked credentials file",
	}
)

// gitAdd lists every long option, since git takes any unique prefix.
var gitAdd = shell.Syntax{
	Short: "U:",
	Long: "all chmod: dry-run edit force ignore-errors ignore-missing ignore-removal intent-to-add " +
		"inter-hunk-context: interactive no-all no-ignore-errors no-ignore-missing no-ignore-removal patch " +
		"pathspec-file-nul pathspec-from-file: refresh renormalize sparse unified: update verbose",
	Prefixes: true,
}

const stageByName = "See what changed with `git status --short`, " +
	"then stage each path by name, as in `git add src/main.go`."

func noBlindStage() hooks.Builtin {
	return hooks.Builtin{
		Name:      "no-blind-stage",
		Summary:   "Refuses a git add that stages more than the paths it names",
		Rules:     []hooks.Rule{stageAll, stageEverything, stageSecret},
		OnFailure: hooks.Pass,
		Run:       checkStaging,
	}
}

func checkStaging(call *hooks.Call) (answer hooks.Answer, err error) {
	script := call.Shell()
	for i, inv := range script.Invocations {
		git, ok := inv.Git()
		if !ok || git.Subcommand != "add" && git.Subcommand != "stage" {
			continue
		}
		opts := gitAdd.Parse(git.Args)
		looksForSecrets := false
		add := func(rule hooks.Rule, format string, args ...any) {
			v := policy.ExceptAt(call, rule.Verdict(format, args...), inv)
			answer.Add(v)
			looksForSecrets = looksForSecrets || needsSecretCheck(call.Table, rule, v)
		}
		for _, flag := range []string{"-A", "--all", "--no-ignore-removal", "-u", "--update"} {
			if opts.Has(flag) {
				add(stageAll, "`git %s %s` stages changes that it does not name. %s", git.Subcommand, flag, stageByName)
			}
		}
		if pathspec, ok := blindPathspec(opts.Operands, git.Dir); ok {
			add(stageEverything, "The pathspec %.80q makes `git %s` stage changes that it does not name. %s",
				pathspec.Text, git.Subcommand, stageByName)
		}
		if !looksForSecrets {
			continue
		}
		name, lookErr := newStaging(call, git.Dir, opts, script.Invocations[:i]).firstSecret()
		if name != "" {
			add(stageSecret, "`git %s` would stage %.200s, which holds credentials. "+
				"List it in .gitignore first, or stage the other paths by name.", git.Subcommand, name)
		}
		err = cmp.Or(err, lookErr)
	}
	return answer, errors.Join(script.Err, err)
}

// needsSecretCheck reports whether stage.secret applies to a command that got a rule's verdict. It does
// if an exception or the preset passes it. An override of that rule covers secrets too, unless
// stage.secret has its own.
func needsSecretCheck(table *hooks.Table, rule hooks.Rule, v hooks.Verdict) bool {
	byPreset := !v.ByRepository && table.Choose(rule).Preset != ""
	return v.Exception != "" || byPreset || table.Overrides(stageSecret.ID)
}

// blindPathspec returns a pathspec that takes in all of dir. With nothing but
// exclusions, git stages everything else.
func blindPathspec(pathspecs []shell.Word, dir string) (shell.Word, bool) {
	includes := slices.DeleteFunc(slices.Clone(pathspecs), func(w shell.Word) bool {
		_, excludes := cutMagic(w.Text)
		return excludes
	})
	if len(includes) == 0 && len(pathspecs) > 0 {
		return pathspecs[0], true
	}
	for _, pathspec := range includes {
		if pathspec.Known && pathspec.Text != "" && coversDir(pathspec.Text, dir) {
			return pathspec, true
		}
	}
	return shell.Word{}, false
}

// cutMagic takes :/, :! or :(top,glob) off a pathspec.
func cutMagic(pathspec string) (pattern string, excludes bool) {
	if long, ok := strings.CutPrefix(pathspec, ":("); ok {
		magic, pattern, _ := strings.Cut(long, ")")
		return pattern, slices.Contains(strings.Split(magic, ","), "exclude")
	}
	short, ok := strings.CutPrefix(pathspec, ":")
	if !ok {
		return pathspec, false
	}
	pattern = strings.TrimLeft(short, "/!^")
	return strings.TrimPrefix(pattern, ":"), strings.ContainsAny(short[:len(short)-len(pattern)], "!^")
}

// coversDir reports whether a pathspec names dir or a directory above it, or
// all that is in one of them.
func coversDir(pathspec, dir string) bool {
	pattern, _ := cutMagic(pathspec)
	name := path.Clean(pattern)
	for strings.Trim(path.Base(name), "*") == "" {
		name = path.Dir(name)
	}
	if path.IsAbs(name) {
		return dir != "" && strings.HasPrefix(dir+"/", strings.TrimSuffix(name, "/")+"/")
	}
	return name == "." || path.Base(name) == ".."
}
