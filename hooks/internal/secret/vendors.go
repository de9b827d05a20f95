package secret

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// The words by which the command of any vendor says that it prints a secret.
const (
	secretNouns  = "secret secrets credential credentials creds token tokens password passwords apikey api-key api-keys"
	settingNouns = "variable variables var vars env envs env-vars"
	showingVerbs = "get download export show reveal view read print access decrypt dump"
	// showingFlags follow one of the nouns, and revealingFlags need none.
	showingFlags   = "--kv --plain --decrypt --with-values --show-values --values"
	revealingFlags = "--reveal --show-secret* --show-sensitive --show-password* --show-token*"
	// hidingFlags keep the values off the screen.
	hidingFlags = "--help --out-file* --output-file* --only-names --names-only --set --clip --copy"
	// runners take the name of a project's script, or mean something else by "env".
	runners = "npm pnpm yarn bun make just conda mamba micromamba hatch"
	// noVendors take files or text as their operands.
	noVendors = "man tldr which type mkdir touch ls rm cp mv find git go cargo pytest"
)

// vendorSecret returns the secret that a program seems to print, going by its subcommand.
func vendorSecret(inv *shell.Invocation, listed bool) leak {
	given := func(flags string) bool {
		return slices.ContainsFunc(inv.Args, func(w shell.Word) bool { return matches(flags, w.Text) })
	}
	words := subcommand(inv.Args)
	if len(words) == 0 || inv.Program == "" || list.Has(noVendors, inv.Program) {
		return leak{}
	}
	listed = listed || list.Has(runners, inv.Program)
	looksLikeFetcher := !listed && (showsSecrets(words, given(showingFlags)) || given(revealingFlags))
	if !looksLikeFetcher && !getsSecretSetting(words) {
		return leak{}
	}
	if given(hidingFlags) || words[0] == "help" || inv.Args[len(inv.Args)-1].Is("-h") {
		return leak{}
	}
	return leak{form: fetched, what: commandName(inv), guessed: true}
}

// subcommand returns the first operands, with env:get as two.
func subcommand(args []shell.Word) (words []string) {
	const most = 6
	for _, w := range args {
		if len(words) >= most || w.Is("--") {
			break
		}
		if noun, verb, ok := strings.Cut(w.Text, ":"); ok && list.Has(showingVerbs+" list token", verb) {
			words = append(words, noun, verb)
		} else if !strings.HasPrefix(w.Text, "-") {
			words = append(words, w.Text)
		}
	}
	return words
}

// getsSecretSetting recognises `config get oauth_token`.
func getsSecretSetting(words []string) bool {
	if len(words) < 3 || words[0] != "config" || words[1] != "get" {
		return false
	}
	return slices.ContainsFunc(words[2:], isSecretSetting)
}

func isSecretSetting(name string) bool { return isSecretVariable(name) || isSecretIn("", name) }

// showsSecrets recognises `secrets get`, `variables --kv`, `auth token` and `print-access-token`.
func showsSecrets(words []string, flagged bool) bool {
	for i, word := range words[:min(len(words), 4)] {
		next, names := "", []string(nil)
		if i+1 < len(words) {
			next, names = words[i+1], words[i+2:]
		}
		verb, _, _ := strings.Cut(word, "-")
		object := word[strings.LastIndexByte(word, '-')+1:]
		switch {
		case list.Has(settingNouns, word) && next == "get" && len(names) > 0:
			return slices.ContainsFunc(names, isSecretSetting)
		case list.Has("token tokens api-key api-keys", word) && next == "create",
			word == "api-keys" && i > 0 && !list.Has("list ls describe update delete revoke", next):
			return true
		case list.Has(secretNouns, word) || list.Has(settingNouns, word):
			lists := next == "" || list.Has("list ls", next)
			if list.Has(showingVerbs, next) || flagged && lists {
				return true
			}
		case word == "auth" && next == "token" && len(names) == 0,
			list.Has(showingVerbs, verb) && list.Has("token password secret", object),
			strings.HasSuffix(word, "connection-string"):
			return true
		}
	}
	return false
}
