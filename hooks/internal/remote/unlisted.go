package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

const (
	// finalVerbs always destroy something. The other destroyingVerbs are also used for small things.
	finalVerbs = `destroy purge wipe drop truncate erase nuke obliterate expunge terminate decommission deprovision
		flushall flushdb dropdb deleteall`
	destroyingVerbs = finalVerbs + ` delete del remove rm rmr rb clear flush revoke reset prune empty teardown undeploy
		unpublish deregister unregister forget discard abandon`
	// disruptingVerbs are harmless, unless the line names a live system.
	disruptingVerbs = "rollback restore disable suspend deactivate uninstall cancel refund"
	// harmlessVerbs end the subcommand: what follows is a name, a topic or a text.
	harmlessVerbs = `help list ls get show view describe inspect search find grep query status info log logs tail
		cat diff explain docs doc man test lint check validate verify plan preview generate gen g make new create
		add init install build compile fmt format completion comment say ask open count is can no
		send capture attach switch checkout top template render wait`
	// disposableNouns name things that are made again, or that are only settings on this machine.
	disposableNouns = minorNouns + ` cache caches cached tmp temp log output outputs compiled optimize assets config
		configure alias plugin plugins extension extensions completion hook hooks dep deps dependency toolchain
		mcp skill skills telemetry password screen console cookies unused imports lock locks failed protection`
	// replacingVerbs put a new value in the place of one of the replacedNouns.
	replacingVerbs = "set put update upsert replace rotate overwrite edit modify change unset regenerate roll"
	replacedNouns  = "secret secrets dns record records recordset rrset"

	// maxSubcommand bounds the operands that may belong to a subcommand.
	maxSubcommand = 5
	// maxVerbWords tells a verb such as delete-all-rows from a longer name of a branch or a task.
	maxVerbWords = 3
)

// checkUnlisted guesses from the words of a command that no row describes.
func (c call) checkUnlisted() finding {
	isLocalTool := list.Has(localTools, c.program) || list.Has(redisClients, c.program)
	if c.program == "" || isEveryday(c.program) || isLocalTool {
		return finding{}
	}
	if _, interprets := c.Interpreter(); interprets && c.program == c.Program || shell.IsShell(c.Program) {
		return finding{}
	}
	l := pattern.Parse(c.args, "")
	words := c.subcommand(l)
	f := c.destroysByName(words)
	if f.rule == nil && anyListed(replacedNouns, words) && anyListed(replacingVerbs, words) {
		f = finding{rule: deploy, does: "replace a live secret or record, judging by its arguments"}
	}
	if f.rule == nil && anyListed(disruptingVerbs, words) && c.targetsLive() {
		f = finding{rule: deploy, does: changesLive + ", judging by its arguments"}
	}
	if f.rule == nil {
		f = c.destroysByOption()
	}
	if f.rule == nil {
		return finding{}
	}
	if c.isDryRun(l) || c.isKnownHarmless() || c.targetsLoopback("") {
		return finding{}
	}
	if anyListed("db database schema", words) && c.isThrowaway() {
		return finding{}
	}
	return f
}

// isDryRun reports a request for help, a dry run, or a run against an emulator.
func (c call) isDryRun(l pattern.Line) bool {
	if len(c.args) == 0 {
		return false
	}
	last := c.args[len(c.args)-1]
	return last.Is("-h", "help") || l.Has(pattern.DryRuns+"|--local|--dry|--noop|--preview|--check|--simulate|--plan")
}

// subcommand returns the words of the operands that say what is to be done.
func (c call) subcommand(l pattern.Line) (words []string) {
	if name := nameWords(c.program); len(name) > 1 && !c.isProjectScript() { // kafka-delete-records
		words = name
	}
	taken := 0
	for _, o := range l.Operands {
		option := ""
		if o.Index > 0 && o.Doubtful {
			option = c.args[o.Index-1].Text
		}
		isValue := o.Doubtful && taken > 0 && !list.Has("--action --operation --op --method -X", option)
		if isValue || !isPlainName(o.Text) {
			continue
		}
		parts := nameWords(o.Text)
		isHarmless := list.Has(harmlessVerbs, parts[0]) && !o.Doubtful && !c.isGroup(parts, taken)
		if isHarmless && taken == 0 { // all before it was the value of an option
			return nil
		}
		if isHarmless || taken == maxSubcommand {
			break
		}
		isLongName := len(parts) > maxVerbWords && !strings.Contains(o.Text, ":")
		if taken > 0 && isLongName && !hasShapes(c.program) {
			continue
		}
		words = append(words, parts...)
		if !o.Doubtful {
			taken++
		}
	}
	return words
}

// isGroup reports whether the first word is a group of commands that only looks like a harmless verb, as in
// `logs delete`.
func (c call) isGroup(parts []string, taken int) bool {
	isBareWord := len(parts) == 1 && list.Has("logs list", parts[0])
	return taken == 0 && isBareWord && len(c.args) > 2
}

// isPlainName tells a word, `noun:verb`, `noun.verb` and `verb-noun` from a path, a text or a value.
func isPlainName(text string) bool {
	if ending := strings.TrimPrefix(path.Ext(text), "."); list.Has(finalVerbs+" delete remove", ending) {
		text = strings.ReplaceAll(text, ".", ":") // no file has such an extension
	}
	isOther := func(r rune) bool {
		if r > 'z' || r == '$' {
			return true
		}
		return !isWordByte(byte(r)) && r != ':' && r != '-'
	}
	return len(nameWords(text)) > 0 && !strings.ContainsFunc(text, isOther)
}

// isProjectScript reports a program that the project itself has written or built.
func (c call) isProjectScript() bool {
	installed := pattern.Fits("/usr/*|/opt/*|/bin/*|node_modules/*|./node_modules/*|vendor/*|./vendor/*", c.Name.Text)
	isScript := c.program != c.Program // an interpreter runs it
	isLocalFile := strings.Contains(c.Name.Text, "/") && !installed
	return (isScript || isLocalFile) && !hasShapes(c.program)
}

func (c call) destroysByName(words []string) finding {
	at := slices.IndexFunc(words, func(word string) bool { return list.Has(destroyingVerbs, word) })
	if at < 0 {
		return finding{}
	}
	// The noun comes before the verb, or else after it. A word after both is a name.
	nouns := words[max(at-2, 0):at]
	if at == 0 || at+1 < len(words) && words[at+1] == "cache" {
		nouns = words[at+1 : min(at+3, len(words))]
	}
	isDisposable := anyListed(disposableNouns, nouns) || anyListed("view route event", nouns) && words[at] == "clear"
	// A project's own program is mostly run to try it out.
	isTrial := c.isProjectScript() && !list.Has(finalVerbs, words[at])
	undoesGenerator := c.program == "rails" && at == 0
	isMinor := (isDisposable || isTrial) && !c.targetsLive()
	if isMinor || undoesGenerator {
		return finding{}
	}
	return finding{rule: destroy, does: "delete or reset something, judging by the word " + words[at]}
}

func (c call) destroysByOption() finding {
	for _, w := range c.args {
		name, value, _ := strings.Cut(w.Text, "=")
		if !strings.HasPrefix(name, "--") || list.Has("false 0", value) {
			continue
		}
		words := nameWords(name)
		if list.Has("--action --operation --op", name) {
			words = nameWords(value)
		}
		sweeps := anyListed("replace overwrite remove reset clear flush", words) &&
			anyListed("all everything data db database", words)
		isPositive := len(words) > 0 && words[0] != "no"
		deletes := isPositive && (words[0] == "delete" || anyListed(finalVerbs, words))
		rebuildsLive := name == "--full-refresh" && c.targetsLive()
		destroys := sweeps || deletes || rebuildsLive
		if destroys && !anyListed(disposableNouns+" branch source after on", words) {
			return finding{rule: destroy, does: "delete or replace data, judging by the option " + name}
		}
	}
	return finding{}
}

// isKnownHarmless reports whether a row of the tables knows the command to be harmless.
func (c call) isKnownHarmless() bool {
	for _, t := range slices.Concat(toolTables()...) {
		if !list.Has(t.programs, c.program) {
			continue
		}
		l, ok := t.read(c)
		if !ok || slices.ContainsFunc(t.shapes, func(s shape) bool { return l.Matches(s.pattern) }) {
			return true
		}
	}
	_, _, executes := c.executor()
	_, _, queries := c.client()
	return executes || queries && !hasShapes(c.program)
}
