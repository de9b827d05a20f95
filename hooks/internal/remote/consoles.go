package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
)

// console is a program that runs code inside an application, with access to its database.
type console struct {
	programs string
	// subcommand is a pattern, as in a [shape].
	subcommand string
}

var consoles = []console{
	{"manage.py django-admin django flask", "shell|shell_plus"},
	{"rails", "runner|r|console|c"},
	{"artisan sail", "... tinker"},
	{"mix", "run|eval"},
	{"wp drush", "eval|php:eval"},
}

// The names are in upper case and without underscores, so that each covers all languages.
const (
	bulkCalls = `DELETEALL DESTROYALL DELETEMANY DROPALL DROPDATABASE DROPCOLLECTION DROPTABLE DROPTABLES DROPSCHEMA
		DROPIFEXISTS DROPALLTABLES TRUNCATE TRUNCATETABLES FLUSHALL FLUSHDB DELETEBYQUERY RECURSIVEDELETE BULKDELETE`
	// chainCalls delete all that the query before them finds.
	chainCalls = "DELETE DEL DESTROY FORCEDELETE DROP"
	queryWords = "OBJECTS QUERY WHERE FILTER FINDALL ALL TABLE COLLECTION DB KNEX"
	sqlCalls   = "EXECUTE EXEC QUERY RAW STATEMENT UNPREPARED TEXT $EXECUTERAWUNSAFE"
	// cloudLibraries reach a live service unless they are told otherwise.
	cloudLibraries = `boto3 botocore aws azure stripe firebase firestore supabase pinecone kubernetes twilio
		algoliasearch cloudflare bigquery gcloud cloud huggingface octokit`
	httpLibraries = "REQUESTS HTTPX AXIOS GOT KY FARADAY HTTPARTY"
)

// checkInlineCode checks code on the line for calls that delete an application's or a service's data.
func (c call) checkInlineCode() finding {
	text, inConsole := c.inlineCode()
	if text == "" {
		return finding{}
	}
	tokens := tokenize(text, programText)
	for i, t := range tokens {
		if !isQuoted(t) {
			tokens[i] = strings.ReplaceAll(t, "_", "")
		}
	}
	remote, local := hostsIn(tokens)
	onlyLocal := local && !remote
	if call := serviceDelete(tokens, remote); call != "" && !onlyLocal && !c.targetsLoopback("endpoint") {
		return finding{rule: destroy, does: "delete something in a live service, judging by the call " + call}
	}
	call := bulkDelete(tokens)
	if call == "" {
		return finding{}
	}
	isNarrow := anyListed("WHERE FILTER FIND FINDBY GET FIRST LAST", tokens)
	wipesApp := inConsole && !isNarrow && !c.isThrowaway()
	if wipesApp || c.targetsLive() || connectsElsewhere(tokens) {
		return finding{rule: wipe, does: "delete records in bulk, judging by the call " + call}
	}
	return finding{}
}

// inlineCode returns the code that is written on the command line, and whether a console runs it.
func (c call) inlineCode() (text string, inConsole bool) {
	if run, _ := c.Interpreter(); run.Code != nil {
		return run.Code.Text, false
	}
	inConsole = slices.ContainsFunc(consoles, func(row console) bool {
		return list.Has(row.programs, c.program) && pattern.Parse(c.args, "").Matches(row.subcommand)
	})
	if !inConsole && !list.Has("tsx ts-node iex elixir", c.program) {
		return "", false
	}
	texts := []string{c.input()}
	for _, w := range c.args {
		if _, value, _ := strings.Cut(w.Text, "="); strings.HasPrefix(w.Text, "-") {
			texts = append(texts, value)
		} else {
			texts = append(texts, w.Text)
		}
	}
	return strings.Join(texts, "\n;"), inConsole
}

func isQuoted(t token) bool { return len(t) > 1 && strings.ContainsAny(t[:1], "'\"`") }

func unquoted(t token) string { return strings.Trim(t, "'\"`") }

// isMethod reports whether the token at i follows ".", "::" or "->".
func isMethod(tokens []token, i int) bool { return list.Has(". : >", at(tokens, i-1)) }

// bulkDelete names the first call that deletes many records.
func bulkDelete(tokens []token) string {
	hasQuery := anyListed("PYMONGO MONGOCLIENT", tokens)
	for i, t := range tokens {
		hasQuery = hasQuery || list.Has(queryWords, t)
		deletes := list.Has(bulkCalls, t) || hasQuery && list.Has(chainCalls, t)
		truncates := t == "TRUNCATE" && at(tokens, i+1) == ":"  // {truncate: true}
		forcesSync := t == "FORCE" && at(tokens, i-3) == "SYNC" // sync({force: true})
		switch {
		case isMethod(tokens, i) && deletes, truncates, forcesSync:
			return strings.ToLower(t)
		case list.Has(sqlCalls, t):
			for _, argument := range tokens[i+1 : min(i+3, len(tokens))] {
				if _, destroys := SQL(unquoted(argument)); destroys && isQuoted(argument) {
					return strings.ToLower(t)
				}
			}
		}
	}
	return ""
}

// serviceDelete names the first call that deletes through a cloud's library, or over HTTP.
func serviceDelete(tokens []token, namesRemoteHost bool) string {
	usesCloud := false
	for i, t := range tokens {
		imports := anyListed("IMPORT FROM REQUIRE GOOGLE", tokens[max(i-2, 0):i]) || t == "BOTO3"
		isModule := at(tokens, i+1) == ":" && at(tokens, i+2) == ":" // as in Aws::S3, which needs no import on the line
		if (imports || isModule) && len(t) < 64 && anyListed(cloudLibraries, nameWords(strings.ToLower(t))) {
			usesCloud = true
		}
		isCall := isMethod(tokens, i) || at(tokens, i-1) == "NEW"
		isCall = isCall && (at(tokens, i+1) == "(" || at(tokens, i-2) == "&") // or Ruby's &:delete
		switch {
		case usesCloud && isCall && pattern.Fits("DEL|DELETE*|*DELETE|BEGINDELETE*|TERMINATE*|PURGE*|DESTROY*", t):
			return strings.ToLower(t)
		case namesRemoteHost && t == "DELETE" && list.Has(httpLibraries, at(tokens, i-2)),
			namesRemoteHost && at(tokens, i-2) == "METHOD" && strings.EqualFold(unquoted(t), "DELETE"):
			return "delete"
		}
	}
	return ""
}

// hostsIn reports which kinds of host the URLs in code name.
func hostsIn(tokens []token) (remote, local bool) {
	for _, t := range tokens {
		if isQuoted(t) && strings.Contains(t, "://") && !strings.Contains(t, " ") {
			host, _ := splitURL(unquoted(t))
			remote, local = remote || !isLocal(host), local || isLocal(host)
		}
	}
	return remote, local
}

// connectsElsewhere reports whether code names a database on another machine, or the variable of a live one.
func connectsElsewhere(tokens []token) bool {
	for i, t := range tokens {
		text := unquoted(t)
		host, _ := splitURL(text)
		isAddress := pattern.Fits("postgres*|mysql*|mongodb*|redis*", text) && strings.Contains(text, "://") ||
			at(tokens, i-2) == "HOST"
		isRemote := !isLocal(host) && strings.Contains(host, ".")
		if isQuoted(t) && isAddress && isRemote {
			return true
		}
		if pattern.Fits("PROD*URL|PROD*URI", text) {
			return true
		}
	}
	return false
}
