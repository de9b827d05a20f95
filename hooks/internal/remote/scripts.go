package remote

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
)

// runner is a program that runs a project's scripts by name.
type runner struct {
	programs, valued, harmless string
	// subcommands lists the patterns that may come before the script's name. "" means that none is needed.
	subcommands []string
	// many is set if every operand is a script's name.
	many bool
}

var runners = []runner{
	{programs: "npm", valued: nodeOptions + " -w", subcommands: []string{"run|run-script"}},
	{programs: "pnpm", valued: nodeOptions, subcommands: []string{"run|run-script", ""}},
	{programs: "yarn bun", valued: nodeOptions, subcommands: []string{"workspace * run", "workspace *", "run", ""}},
	{programs: "composer deno mise pdm pixi lerna", subcommands: []string{"run|run-script|task"}},
	{programs: "turbo nx", valued: nodeOptions, harmless: "--dry", subcommands: []string{"run", ""}},
	{
		programs: "make gmake", valued: "-C --directory -f --file -I -o -W", harmless: "-n|-q|--just-print|--recon",
		subcommands: []string{""}, many: true,
	},
	{
		programs: "just task rake mage invoke inv poe", valued: "-f --justfile -d --dir -t",
		harmless: "-n|-l|-s|-T|--dry|--list|--show|--summary", subcommands: []string{""},
	},
}

// harmlessWords mark a script that prepares or tries what its name says.
const harmlessWords = `dry dryrun check test tests lint plan diff status preview validate verify local build
	notes prepare help list`

// checkScript checks a project's script by its name, which is all that the line shows.
func (c call) checkScript() finding {
	i := slices.IndexFunc(runners, func(r runner) bool { return list.Has(r.programs, c.program) })
	if i < 0 {
		return finding{}
	}
	r := runners[i]
	l := pattern.Parse(c.args, r.valued)
	copiesPackage := c.program == "pnpm" && l.Matches("deploy *") // pnpm's own command, not a script
	if copiesPackage || l.Has(pattern.DryRuns) || l.Has(r.harmless) {
		return finding{}
	}
	for _, subcommand := range r.subcommands {
		next, ok := l.Match(subcommand)
		if !ok {
			continue
		}
		for _, o := range l.Operands {
			if o.Index < next || strings.ContainsAny(o.Text, "=.") {
				continue
			}
			f := scriptNamed(o.Text)
			// A word after an option may be that option's value, and then the name is still to come.
			isName := !o.Doubtful || list.Has("add install remove test", o.Text)
			if f.rule != nil || isName && !r.many {
				if f.rule == wipe && c.isThrowaway() {
					return finding{}
				}
				return f
			}
		}
		break
	}
	return finding{}
}

func scriptNamed(name string) finding {
	words := nameWords(name)
	if len(words) == 0 || anyListed(harmlessWords, words) && !slices.Contains(words, "and") {
		return finding{}
	}
	const byName = ", judging by the script's name"
	last := words[len(words)-1:]
	resetsDatabase := anyListed("db database schema migrate migration migrations prisma", words) &&
		anyListed("reset drop wipe nuke fresh purge truncate destroy", words)
	appliesInfra := anyListed("terraform tf infra", words) && anyListed("apply", last)
	releases := name == "release" || words[0] == "release" && anyListed("major minor patch prod production", last)
	pushesImage := anyListed("docker image images", words) && anyListed("push", words)
	switch {
	case resetsDatabase, anyListed("resetdb dropdb", words):
		return finding{rule: wipe, does: wipes + byName}
	case anyListed("destroy undeploy", words):
		return finding{rule: destroy, does: destroysLive + byName}
	case list.Has("deploy redeploy", words[0]), anyListed("deploy", last), appliesInfra:
		return finding{rule: deploy, does: deploys + byName}
	case anyListed("publish", words), releases, pushesImage:
		return finding{rule: publish, does: "publish a release" + byName}
	}
	return finding{}
}

// nameWords splits a name in snake, kebab or camel case into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && startsWord(runes, i) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// startsWord reports whether the capital at i starts a word, as the S of getStatus and of HTTPServer does.
func startsWord(runes []rune, i int) bool {
	return !unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])
}
