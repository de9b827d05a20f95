package mask

import (
	"slices"
	"strings"
)

// maxName bounds the part of a word that is read as a name.
const maxName = 80

// IsSecretName reports whether a variable, key, header or flag names a secret.
func IsSecretName(name string) bool {
	name = name[max(0, len(name)-maxName):]
	name = name[strings.LastIndexByte(name, '.')+1:]
	parts := nameParts(name)
	if len(parts) == 0 || parts[0] == "no" {
		return false
	}
	shouted := name == strings.ToUpper(name)
	switch last := parts[len(parts)-1]; last {
	case "file", "path", "dir", "url", "uri", "name", "id", "type", "stdin", "env", "count", "limit", "length", "ttl", "helper":
		return false
	case "authorization", "cookie", "credential", "credentials", "pass":
		return true
	case "pwd", "pw", "pat":
		return len(parts) > 1
	case "auth":
		return shouted || name != last && name != "Auth"
	case "key":
		if shouted || slices.ContainsFunc(parts, isKeyKind) {
			return true
		}
	}
	return slices.ContainsFunc(parts, isSecretWord)
}

func isKeyKind(part string) bool {
	switch part {
	case "api", "access", "private", "auth", "account", "app", "client", "encryption", "signing", "license", "master", "subscription":
		return true
	}
	return false
}

func isSecretWord(part string) bool {
	part = strings.TrimRight(part, "0123456789")
	return slices.ContainsFunc(
		[]string{"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "bearer"},
		func(word string) bool { return strings.HasSuffix(part, word) })
}

// nameParts splits snake_case, kebab-case and camelCase into lower-case words.
func nameParts(name string) (parts []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlnum(name[i])
		if !separator && (i == 0 || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if i > start {
			parts = append(parts, strings.ToLower(name[start:i]))
		}
		if start = i; separator {
			start++
		}
	}
	return parts
}
