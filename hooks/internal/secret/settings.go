package secret

import (
	"iter"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/mask"
)

const (
	// secretHints are parts of the names of variables that often hold secrets.
	secretHints = `token secret key pass pwd_ cred auth api aws azure gcp google github gitlab gh_
		openai anthropic claude stripe slack twilio npm_ hf_ vault database db_ postgres
		mysql redis mongo dsn private smtp jwt`
	// plainEndings are the last words of names that hold no secret.
	plainEndings = `port host hostname debug env environment level tz region name registry current context url uri
		endpoint domain origin sock path dir mode driver version model profile bucket user username timeout enabled
		connection actions ref sha ttl`
	// addresses are the names of addresses that often have a password in them.
	addresses = `*database*ur[li]* *db_ur[li]* *postgres*ur[li]* pg*ur[li] *mysql*ur[li] *mongo*ur[li] *redis*ur[li]
		*amqp*ur[li] *rabbit*ur[li] *broker*ur[li] *smtp*ur[li] direct_url *hook*ur[li] *webhook *dsn *conn*str*`
	// otherSecretNames are further names of secrets in a settings file, which package mask does not know.
	otherSecretNames = `*salt *pepper *_seed *mnemonic *private* *_key_* *_keys *creds *_sk`
)

// setting is one line of a dotenv file, or of another with a name and a value a line.
type setting struct{ line, name, value string }

// settings yields the lines of a text that are not blank. One that sets nothing has no name.
func settings(text string) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		for line := range strings.Lines(text) {
			s := setting{line: strings.TrimSpace(line)}
			if at := strings.IndexAny(s.line, "=:"); at > 0 {
				s.name = strings.Trim(strings.TrimPrefix(strings.TrimLeft(s.line[:at], "# "), "export "), `"' `)
				s.value = strings.Trim(s.line[at+1:], `"', `)
			}
			if s.line != "" && !yield(s) {
				return
			}
		}
	}
}

// isSecret reports whether a setting has a value that its name or its look marks as a secret.
func (s setting) isSecret() bool {
	if s.name == "" {
		return mask.Text(s.line) != s.line
	}
	isHook := strings.Contains(strings.ToLower(s.name), "hook") && strings.Contains(s.value, "://")
	if s.value == "" {
		return false
	}
	return namesSecret(s.name) || isHook || mask.Text(s.value) != s.value
}

func namesSecret(name string) bool {
	return isSecretVariable(strings.ToUpper(name)) || isSecretVariable(name) ||
		matches(otherSecretNames, strings.ToLower(name))
}

// holdsSecret reports whether any line of a text is a secret.
func holdsSecret(text string) bool {
	for s := range settings(text) {
		if s.isSecret() {
			return true
		}
	}
	return false
}

// isSecretIn reports whether a setting is secret: by its value if text sets it, or else by its name alone.
func isSecretIn(text, name string) bool {
	listed := false
	for s := range settings(text) {
		if strings.EqualFold(s.name, name) {
			if s.isSecret() {
				return true
			}
			listed = true
		}
	}
	return !listed && matches(addresses, strings.ToLower(name))
}

// endsPlainly reports whether the last word of a name in lower case says that it is no secret.
func endsPlainly(name string) bool {
	return list.Has(plainEndings, name[strings.LastIndexByte(name, '_')+1:])
}
