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
	// leads lists the patterns that may come before the name; "" is none.
	leads []string
	// many reports that each operand is a name.
	many bool
}

var runners = []runner{
	{programs: "npm", valued: nodeOptions + " -w", leads: []string{"run|run-script"}},
	{programs: "pnpm", valued: nodeOptions, leads: []string{"run|run-script", ""}},
	{programs: "yarn bun", valued: nodeOptions, leads: []string{"workspace * run", "workspace *", "run", ""}},
	{programs: "composer deno mise pdm pixi lerna", leads: []string{"run|run-script|task"}},
	{programs: "turbo nx", valued: nodeOptions, harmless: "--dry", leads: []string{"run", ""}},
	{programs: "make gmake", valued: "-C --directory -f --file -I -o -W", harmless: "-n|-q|--just-print|--recon", leads: []string{""}, many: true},
	{programs: "just task rake mage invoke inv poe", valued: "-f --justfile -d --dir -t", harmless: "-n|-l|-s|-T|--dry|--list|--show|--summary", leads: []string{""}},
}

// mildWords mark a script that prepares or tries what its name says.
const mildWords = "dry dryrun check test tests lint plan diff status preview validate verify local build notes prepare help list"

// script checks a project's script by its name, which is all that the line shows.
func (c call) script() finding {
	i := slices.IndexFunc(runners, func(r runner) bool { return list.Has(r.programs, c.program) })
	if i < 0 {
		return finding{}
	}
	r := runners[i]
	l := pattern.Parse(c.args, r.valued)
	if l.Has(pattern.DryRuns) || l.Has(r.harmless) || c.program == "pnpm" && l.Matches("deploy *") { // pnpm's own deploy copies a package
		return finding{}
	}
	for _, lead := range r.leads {
		next, ok := l.Match(lead)
		if !ok {
			continue
		}
		for _, o := range l.Operands {
			if o.Index < next || strings.ContainsAny(o.Text, "=.") {
				continue
			}
			if f := scriptNamed(o.Text); f.rule != nil || !r.many && (!o.Doubtful || list.Has("add install remove test", o.Text)) {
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
	if len(words) == 0 || anyListed(mildWords, words) && !slices.Contains(words, "and") {
		return finding{}
	}
	const byName = ", to go by the script's name"
	last := words[len(words)-1:]
	switch {
	case anyListed("db database schema migrate migration migrations prisma", words) && anyListed("reset drop wipe nuke fresh purge truncate destroy", words),
		anyListed("resetdb dropdb", words):
		return finding{rule: wipe, does: wipes + byName}
	case anyListed("destroy undeploy", words):
		return finding{rule: destroy, does: destroysLive + byName}
	case list.Has("deploy redeploy", words[0]), anyListed("deploy", last), anyListed("terraform tf infra", words) && anyListed("apply", last):
		return finding{rule: deploy, does: deploys + byName}
	case anyListed("publish", words), name == "release", words[0] == "release" && anyListed("major minor patch prod production", last),
		anyListed("docker image images", words) && anyListed("push", words):
		return finding{rule: publish, does: "publish a release" + byName}
	}
	return finding{}
}

// nameWords splits a name in snake, kebab or camel case into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
