package secret

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// fetcher is a command that prints a secret.
type fetcher struct {
	program string
	// words must all be among the arguments, each in one of its spellings,
	// which "|" separates.
	words string
	// unless lists arguments that keep the secret from being printed.
	unless string
}

const kubeSecret = "secret|secrets|secret/*|secrets/*"

var fetchers = [...]fetcher{
	{"gh", "auth token", ""},
	{"gh", "auth status -t|--show-token", ""},
	{"glab", "auth status -t|--show-token", ""},
	{"glab", "variable get|export", ""},
	{"git", "credential fill", ""},
	{"gcloud", "auth print-access-token|print-identity-token", ""},
	{"gcloud", "secrets versions access", "--out-file*"},
	{"aws", "secretsmanager get-secret-value|batch-get-secret-value", ""},
	{"aws", "ssm get-parameter* --with-decryption", ""},
	{"aws", "configure get *secret_access_key|*session_token", ""},
	{"aws", "configure export-credentials", ""},
	{"aws", "sts get-session-token|assume-role*", ""},
	{"aws", "iam create-access-key", ""},
	{"aws", "ecr get-login-password", ""},
	{"az", "account get-access-token", ""},
	{"az", "keyvault secret show", ""},
	{"az", "keys list", ""},
	{"az", "credential show", ""},
	{"az", "show-connection-string", ""},
	{"aws", "get-authorization-token|generate-db-auth-token|get-token", ""},
	{"terraform", "output *password*|*secret*|*token*|*private_key*", ""},
	{"chamber", "read|export|env", "-o --output-file*"},
	{"convex", "env list", ""},
	{"dotenv", "list", ""},
	{"git", "config --get|get *token|*password", ""},
	{"bws", "secret get|list", ""},
	{"kubectl", "get " + kubeSecret + " *yaml|*json|*jsonpath*.data*|*template*.data*", ""},
	{"kubectl", "config view --raw|--flatten", ""},
	{"kubectl", "create token", ""},
	{"oc", "whoami -t|--show-token", ""},
	{"vault", "kv get", "metadata"},
	{"vault", "read", "sys/* sys/*/*"},
	{"vault", "print token", ""},
	{"op", "read", "-o --out-file*"},
	{"op", "item get --reveal|--otp|*json", ""},
	{"bw", "get password|item|totp|notes", ""},
	{"pass", "show", "-c --clip"},
	{"gopass", "show", "-c --clip"},
	{"secret-tool", "lookup", ""},
	{"security", "find-*-password -w|-g", ""},
	{"security", "dump-keychain -d", ""},
	{"sops", "-d|--decrypt|decrypt", "-i --in-place --output*"},
	{"ansible-vault", "view", ""},
	{"doppler", "secrets", "set delete upload notes --only-names"},
	{"heroku", "auth:token|config", ""},
	{"railway", "variables|variable|vars", "set --set* delete"},
	{"infisical", "export|secrets", "set delete folders --output-file*"},
	{"gpg", "--export-secret-*", "-o --output*"},
	{"gpg2", "--export-secret-*", "-o --output*"},
}

// fetchedBy returns the secret that inv prints, if it is one of the fetchers or looks like one.
func fetchedBy(inv *shell.Invocation) leak {
	given := func(patterns string) bool {
		return slices.ContainsFunc(inv.Args, func(w shell.Word) bool { return matches(patterns, w.Text) })
	}
	listed := false
	for _, f := range &fetchers {
		listed = listed || f.program == inv.Program
		missing := func(word string) bool { return !given(strings.ReplaceAll(word, "|", " ")) }
		if f.program != inv.Program || list.Any(f.words, missing) || given(f.unless+" --help -h help") {
			continue
		}
		if strings.HasPrefix(f.program, "gpg") {
			return leak{form: privateKey, what: "the GnuPG keyring", personal: true}
		}
		// A store of settings, or a name that looks secret, may as well give a plain value.
		certain := mentions(f.words, "token secret password credential") && !strings.Contains(f.words, "*")
		return leak{form: fetched, what: commandName(inv), guessed: !certain}
	}
	return vendorSecret(inv, listed)
}

// commandName formats a command for a message.
func commandName(inv *shell.Invocation) string {
	name := inv.Program
	for _, w := range inv.Args[:min(2, len(inv.Args))] {
		name += " " + w.Text
	}
	return name
}
