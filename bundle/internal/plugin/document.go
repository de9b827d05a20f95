package plugin

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hookharness/harness/bundle/handlers"
	"github.com/hookharness/harness/stamp/bom"
)

// Document is Markdown with front matter.
type Document struct {
	// fields has the text of each key of the front matter, from the key on.
	// Claude Code takes front matter that is not quite YAML, so each is parsed alone.
	fields map[string]string
	Body   string
}

// ParseDocument splits a file into its front matter and its body. It never fails.
func ParseDocument(data []byte) Document {
	text := strings.ReplaceAll(string(bom.Trim(data)), "\r\n", "\n")
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) != "---" {
		return Document{Body: text}
	}
	fields, key, margin := map[string]string{}, "", ""
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		if strings.TrimRight(line, " \t\n") == "---" {
			return Document{fields: fields, Body: rest}
		}
		if key == "" { // all keys may be indented alike
			margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		line = strings.TrimPrefix(line, margin)
		if name, ok := keyOf(line); ok {
			key = name
			fields[key] = ""
		}
		fields[key] += line
	}
	return Document{Body: text}
}

// keyOf returns the key that a line starts, if it starts one.
func keyOf(line string) (string, bool) {
	name, _, hasColon := strings.Cut(line, ":")
	name = strings.Trim(strings.TrimRight(name, " "), `"'`)
	isName := name != "" && name[0] != '-' && strings.Trim(name, alphanumeric+"-_") == ""
	return name, hasColon && isName
}

// Line returns a value of any shape on one line, without its outer quotes and brackets.
func (d Document) Line(key string) string {
	_, written, _ := strings.Cut(d.fields[key], ":")
	var words []string
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") {
			words = append(words, strings.Fields(strings.TrimPrefix(line, "- "))...)
		}
	}
	return strings.Trim(strings.ReplaceAll(strings.Join(words, " "), `", "`, ", "), `"'[]{}|> `)
}

// Has reports whether the front matter has a key.
func (d Document) Has(key string) bool { return d.fields[key] != "" }

// value returns the value of a key, or nil if it is absent or not valid YAML.
func (d Document) value(key string) any {
	var parsed map[string]any
	if yaml.Unmarshal([]byte(d.fields[key]), &parsed) != nil {
		return nil
	}
	return parsed[key]
}

// Text returns the value of a key. One that is not a YAML scalar, such as
// "[file] [line]" or a sentence with a colon, is taken as it was written.
func (d Document) Text(key string) string {
	if !d.Has(key) {
		return ""
	}
	switch value := d.value(key).(type) {
	case string, bool, int, float64:
		return strings.TrimSpace(fmt.Sprint(value))
	}
	_, written, _ := strings.Cut(d.fields[key], ":")
	return strings.Join(strings.Fields(written), " ")
}

// Handlers returns the hooks in the front matter, which start when the page is used.
func (d Document) Handlers() []handlers.Handler {
	if !d.Has("hooks") {
		return nil
	}
	var events Entry
	data, err := json.Marshal(d.value("hooks"))
	if err != nil || json.Unmarshal(data, &events) != nil {
		return nil
	}
	found, _ := handlers.Read("hooks", events)
	return found
}
