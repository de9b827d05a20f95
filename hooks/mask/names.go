package mask

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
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
	isUpperCase := name == strings.ToUpper(name)
	switch last := parts[len(parts)-1]; last {
	case "file", "path", "dir", "url", "uri", "name", "id", "type", "stdin", "env",
		"count", "limit", "length", "ttl", "helper":
		return false
	case "authorization", "cookie", "credential", "credentials", "pass":
		return true
	case "pwd", "pw", "pat":
		return len(parts) > 1
	case "auth":
		return isUpperCase || name != last && name != "Auth"
	case "key":
		if isUpperCase || slices.ContainsFunc(parts, isKeyKind) {
			return true
		}
	}
	return slices.ContainsFunc(parts, isSecretWord)
}

func isKeyKind(part string) bool {
	switch part {
	case "api", "access", "private", "auth", "account", "app", "client",
		"encryption", "signing", "license", "master", "subscription":
		return true
	}
	return false
}

func isSecretWord(part string) bool {
	part = strings.TrimRight(part, "0123456789")
	const words = "password passwd passphrase secret token apikey accesskey secretkey privatekey bearer"
	return list.Any(words, func(word string) bool { return strings.HasSuffix(part, word) })
}

// nameParts splits snake_case, kebab-case and camelCase into lower-case words.
func nameParts(name string) (parts []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlnum(name[i])
		if !separator && !startsCamelWord(name, i) {
			continue
		}
		if i > start {
			parts = append(parts, strings.ToLower(name[start:i]))
		}
		start = i
		if separator {
			start++
		}
	}
	return parts
}

func startsCamelWord(name string, i int) bool { return i > 0 && isUpper(name[i]) && isLower(name[i-1]) }
