package remote

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// bodyOptions are those of curl and wget that give what is sent.
const bodyOptions = "-d --data --data-raw --data-binary --data-urlencode --json -F --form --post-data --body-data"

// checkPost checks what a POST, PUT or PATCH to another machine says in its path and its body.
func (c call) checkPost(method, address string) finding {
	_, route := splitURL(address)
	segments := strings.Split(strings.Trim(route, "/"), "/")
	// The verb comes last, or before an id.
	for _, segment := range segments[max(len(segments)-2, 0):] {
		if word := destroyingWord(segment); word != "" && !anyListed("cache password", nameWords(route)) {
			return finding{rule: destroy, does: "delete something on the server, judging by the word " + word}
		}
	}
	if method != "POST" && anyListed("dns secrets rrsets", nameWords(route)) {
		return finding{rule: deploy, does: "replace a live secret or record"}
	}
	_, query, _ := strings.Cut(address, "?")
	// A search may ask for the records whose action is "delete".
	isSearch := anyListed("search msearch count", nameWords(segments[len(segments)-1]))
	for _, body := range append(c.bodies(), query) {
		for _, field := range fieldsOf(body) {
			if isSearch && field.isAction() {
				continue
			}
			if f := field.check(); f.rule != nil {
				return f
			}
		}
	}
	return finding{}
}

// destroyingWord returns the destructive verb in a name such as volumeDelete, or "".
func destroyingWord(name string) string {
	words := nameWords(name)
	if len(words) == 0 || list.Has(harmlessVerbs, words[0]) || anyListed(disposableNouns, words) {
		return ""
	}
	if at := slices.IndexFunc(words, func(word string) bool { return list.Has(destroyingVerbs, word) }); at >= 0 {
		return words[at]
	}
	return ""
}

// bodies returns the texts that an HTTP client sends.
func (c call) bodies() (texts []string) {
	var given []shell.Word
	switch c.program {
	case "curl":
		given = curlSyntax.Parse(c.args).Values(strings.Fields(bodyOptions)...)
	case "wget":
		given = wgetSyntax.Parse(c.args).Values(strings.Fields(bodyOptions)...)
	default:
		given = httpieSyntax.Parse(c.args).Operands[2:]
	}
	for _, w := range given {
		if file, ok := w.CutPrefix("@"); ok {
			texts = append(texts, c.texts([]shell.Word{file})...)
		} else {
			texts = append(texts, w.Text)
		}
	}
	return append(texts, c.input())
}

// field is a named text in a request. A body that has no fields is one without a name.
type field struct{ name, text string }

func fieldsOf(body string) (fields []field) {
	var value any
	if json.Unmarshal([]byte(body), &value) == nil {
		// As in {"delete": {...}}, a body's only key may say what to do.
		if object, _ := value.(map[string]any); len(object) == 1 {
			for key, inner := range object {
				switch inner.(type) {
				case map[string]any, []any:
					fields = append(fields, field{"action", key})
				}
			}
		}
		return append(fields, jsonFields("", value)...)
	}
	if name := outermostElement(body); name != "" { // so may that
		fields = append(fields, field{"action", name})
	}
	for pair := range strings.SplitSeq(body, "&") {
		name, text, ok := strings.Cut(pair, "=")
		if decoded, err := url.QueryUnescape(text); err == nil {
			text = decoded
		}
		if ok {
			fields = append(fields, field{name, text})
		}
	}
	return append(fields, field{text: body})
}

// outermostElement returns the name of the first element of an XML text, or "".
func outermostElement(body string) string {
	for strings.HasPrefix(body, "<?") || strings.HasPrefix(body, "<!") {
		_, body, _ = strings.Cut(body, ">")
		body = strings.TrimSpace(body)
	}
	element, isXML := strings.CutPrefix(body, "<")
	end := strings.IndexAny(element, " \t\r\n/>")
	if !isXML || end < 0 {
		return ""
	}
	return element[:end]
}

func jsonFields(name string, value any) (fields []field) {
	switch value := value.(type) {
	case string:
		return []field{{name, value}}
	case []any:
		for _, item := range value {
			fields = append(fields, jsonFields(name, item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, jsonFields(key, value[key])...)
		}
	}
	return fields
}

// isAction reports whether the field names what the server is to do.
func (f field) isAction() bool {
	name := strings.Join(nameWords(f.name), "")
	return list.Has("action op operation method command cmd", name) && isPlainName(strings.ReplaceAll(f.text, ".", ":"))
}

func (f field) check() finding {
	name := strings.Join(nameWords(f.name), "")
	switch {
	case f.isAction():
		if word := destroyingWord(f.text); word != "" {
			return finding{rule: destroy, does: "delete something on the server, judging by the word " + word}
		}
	case name == "", list.Has("query q sql stmt statement statements command", name):
		if mutation := destroyingMutation(f.text); mutation != "" {
			return finding{rule: destroy, does: "delete something on the server, judging by the mutation " + mutation}
		}
		return firstWipe([]string{f.text})
	}
	return finding{}
}

// destroyingMutation returns the first field with a destructive name that a GraphQL mutation calls, or "".
// The shell may fill in any part of the text, so it need not parse.
func destroyingMutation(text string) string {
	_, selection, ok := strings.Cut(text, "mutation")
	if !ok {
		return ""
	}
	calls := strings.Split(selection, "(")
	for _, before := range calls[:len(calls)-1] {
		before = strings.TrimSpace(before)
		if name := before[strings.LastIndexAny(before, " \n\t{}:,")+1:]; destroyingWord(name) != "" {
			return name
		}
	}
	return ""
}
