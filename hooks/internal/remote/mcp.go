package remote

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
)

// The words of a tool's name, or of the action that it is given.
const (
	readingWords = `get list read search find fetch query describe show view lookup inspect count check status
		browse download preview plan diff explain validate resolve analyze info stat tree grep glob logs screenshot
		snapshot whoami ping think docs`
	writingWords = `create add update set put post patch write edit insert upsert send upload move rename run
		exec execute start stop restart cancel close approve assign save replace import install submit trigger apply`
	destructiveWords = `delete remove rm del drop destroy purge wipe truncate erase terminate prune flush
		flushall flushdb reset revoke uninstall unpublish teardown nuke rollback`
	externalWords = "merge push deploy redeploy publish promote"
	// minorNouns are what costs nothing to remove or reset.
	minorNouns = "label labels reaction assignee reviewer watcher breakpoint highlight filter zoom cells"
	// deployNouns make a noun of the external word before them, as in merge_request.
	deployNouns = "request requests key keys status log logs notification"
)

// Tool checks a call of an MCP tool by its name and arguments, since no frontend
// passes the server's hints on. It asks for what destroys or has an external
// effect and, if strict, for all that does not look read-only.
func Tool(name string, input hooks.Object, strict bool) []hooks.Verdict {
	words := toolWords(name)
	does, reads := effectOf(words)
	args := arguments(input)
	if does == "" && !args.searchesOnly(words) {
		does = args.does
	}
	switch {
	case does != "" && !args.dryRun:
		return []hooks.Verdict{mcpDestructive.Verdict("The tool %.100q would %s.", name, does)}
	case strict && (!reads || args.writes):
		return []hooks.Verdict{mcpWrite.Verdict(
			"The tool %.100q does not look read-only, and may change something outside this machine.",
			name)}
	}
	return nil
}

// LooksReadOnly reports whether the name of an MCP tool says that it only reads.
func LooksReadOnly(name string) bool {
	_, reads := effectOf(toolWords(name))
	return reads
}

// toolWords splits a tool's name into words. It drops the server's name, which says nothing about the call.
func toolWords(name string) []string {
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 {
		return nameWords(parts[2])
	}
	return nameWords(name)
}

// effectOf returns the harm that a name describes, or "", and whether it only reads. The first verb decides,
// and so does one after "and" or "or": get_merge_status reads, and find_and_delete does not.
func effectOf(words []string) (does string, reads bool) {
	expectsVerb, writes := true, false
	for i, word := range words {
		switch {
		case list.Has("and or then", word):
			expectsVerb = true
		case !expectsVerb, word == "drop" && anyListed("drag browser", words[:i]):
			// The word is a noun, or the drop of drag and drop.
		case list.Has(destructiveWords, word) && !anyListed(minorNouns, words[i+1:]):
			return "delete or reset something, judging by the word " + word, false
		case list.Has(externalWords, word) && !list.Has(deployNouns, at(words, i+1)):
			return word + " something, which other people will see", false
		case word == "apply" && anyListed("terraform kubectl migration manifest", words):
			return changesLive, false
		case list.Has(writingWords, word):
			expectsVerb, writes = list.Has("run exec execute trigger start", word), true
		case list.Has(readingWords, word):
			// Some of these are nouns too, as in snapshot_delete.
			expectsVerb, reads = list.Has("snapshot query view plan logs docs", word), true
		}
	}
	return "", reads && !writes
}

// toolArguments is what a tool's input says of the call.
type toolArguments struct {
	does           string
	inQuery        bool // does comes from a text that may be a search
	writes, dryRun bool
}

// searchesOnly reports whether a text such as "DROP TABLE" is only what the tool searches for.
func (a toolArguments) searchesOnly(words []string) bool {
	return a.inQuery && anyListed("search find docs documentation grep explain validate lint format", words)
}

func arguments(input hooks.Object) (a toolArguments) {
	a.object(input, 0)
	return a
}

func (a *toolArguments) object(input hooks.Object, depth int) {
	for _, key := range slices.Sorted(maps.Keys(input)) {
		name := strings.Join(nameWords(key), "")
		var nested hooks.Object
		var texts []string
		mayNest := depth < 2 && list.Has("params parameters args arguments input request options", name)
		switch {
		case name == "dryrun":
			a.dryRun = a.dryRun || depth == 0 && input.Bool(key)
		case mayNest && json.Unmarshal(input[key], &nested) == nil:
			a.object(nested, depth+1)
		case list.Has("statements sqlstatements queries", name) && json.Unmarshal(input[key], &texts) == nil:
			a.statements(strings.Join(texts, "\n;"))
		case list.Has("sql query statement sqlquery ddl cypher command", name):
			a.statements(input.String(key))
		case list.Has("method httpmethod action operation op verb", name):
			words := nameWords(input.String(key))
			if does, _ := effectOf(words); does != "" {
				a.does, a.inQuery = does, false
			}
			a.writes = a.writes || anyListed(writingWords, words)
		}
	}
}

func (a *toolArguments) statements(text string) {
	if f := firstWipe([]string{text}); f.rule != nil && a.does == "" {
		a.does, a.inQuery = f.does, true
	}
	tokens := tokenize(text, standardSQL)
	for i, t := range tokens {
		if i == 0 || tokens[i-1] == ";" {
			a.writes = a.writes || list.Has("INSERT UPDATE DELETE MERGE CREATE ALTER GRANT REVOKE MUTATION", t)
		}
	}
}
